"""Cutting the lines that a PAGE or ALTO file marks out of its image."""

import os
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from typing import Any
from urllib.parse import unquote

import cv2
import numpy as np

from ..errors import InputError
from ..files import StrPath
from .layout_xml import Layout, LayoutLine, read_layouts
from .opening import IMAGE_SUFFIXES, StoredPage, open_pages
from .strips import PageLine, Strip, axes

# The lines' crops may overlap, but a file whose lines cover its page many times over would exhaust the memory.
_MAX_COVERAGE = 20


def find_image(layout: Layout) -> StoredPage:
    """The page that the file describes: where it says, else beside it or in the folder above, as exports have it."""
    written = layout.image_name.replace("\\", "/").removeprefix("file://")
    name = PureWindowsPath(written).name
    folder = layout.path.parent
    names = [name, unquote(name), *(layout.path.stem + suffix for suffix in sorted(IMAGE_SUFFIXES))]
    nearby = (place / candidate for candidate in names for place in (folder, folder / ".."))
    path = next((path for path in (folder / written, *nearby, Path(written)) if os.path.isfile(path)), None)  # noqa: PTH113
    if path is None:
        raise InputError(f"{layout.path}: its image {name or '(not named)'} is missing; put it beside this file")
    pages = open_pages(path)
    if len(pages) > 1 and not 1 <= layout.image_page <= len(pages):
        raise InputError(f"{layout.path}: describes page {layout.image_page}, but {name} has {len(pages)} pages")
    return pages[layout.image_page - 1 if len(pages) > 1 else 0]


def cut_layout(layout: Layout, page: np.ndarray) -> list[PageLine]:
    """A crop for each of the layout's lines. The image may be a larger or smaller copy of the one described."""
    size = page.shape[1], page.shape[0]
    scale = np.divide(size, layout.size) if all(layout.size) else np.ones(2)
    if not 0.97 < scale[0] / scale[1] < 1.03 or scale[0] < 0:
        described = "{:g} x {:g}".format(*layout.size)
        raise InputError(f"{layout.path}: describes a page of {described}, but its image is {size[0]} x {size[1]}")
    pitch = _pitch(layout.lines) * scale[1]
    strips = []
    for number, line in enumerate(layout.lines, 1):
        if len(line.polygon) < 2 and len(line.baseline) < 2:
            raise InputError(f"{layout.path}: line {line.id or number} has neither an outline nor a baseline")
        polygon, baseline = ((points * scale).clip(0, size) for points in (line.polygon, line.baseline))
        strips.append(_strip(polygon, baseline, pitch, size))
    if sum(strip.width * strip.height for strip in strips) > _MAX_COVERAGE * page.size:
        raise InputError(f"{layout.path}: its lines cover the page more than {_MAX_COVERAGE} times over")
    return [PageLine(strip.cut(page), strip) for strip in strips]


def labelled_lines(path: StrPath) -> Iterator[dict[str, Any]]:
    """Dataset rows (id, image, transcription, plaintext) for the lines of a PAGE or ALTO file that have text."""
    number = 0
    for layout in read_layouts(path):
        for line, cut in zip(layout.lines, cut_layout(layout, find_image(layout).load()), strict=True):
            number += 1
            if line.transcription or line.plaintext:
                yield {
                    "id": f"{layout.path.stem}-{number}",
                    "image": cut.image,
                    "transcription": line.transcription,
                    "plaintext": line.plaintext,
                }


def _pitch(lines: list[LayoutLine]) -> float:
    """The distance between baselines, which sizes the lines that have no outline."""
    baselines = [line.baseline for line in lines if len(line.baseline) > 1]
    longest = max((np.ptp(baseline[:, 0]) for baseline in baselines), default=0)
    steps = np.abs(np.diff([baseline[:, 1].mean() for baseline in baselines]))
    steps = steps[steps > longest / 200]
    return float(np.median(steps)) if len(steps) else longest / 10


def _strip(polygon: np.ndarray, baseline: np.ndarray, pitch: float, size: tuple[int, int]) -> Strip:
    if len(baseline) > 1:
        angle = float(np.arctan2(*(baseline[-1] - baseline[0])[::-1]))
    else:
        angle = float(np.radians((cv2.minAreaRect(polygon.astype(np.float32))[2] + 45) % 90 - 45))
        baseline = polygon[:1]
    polygon, baseline = polygon @ axes(angle).T, baseline @ axes(angle).T
    baseline = baseline[np.argsort(baseline[:, 0])]
    reach = np.concatenate([polygon[:, 0], baseline[:, 0]])
    left = round(reach.min())
    right = max(round(reach.max()), left + 1)
    xs = np.unique(np.rint([left, *baseline[:, 0], right]).astype(int))
    course = np.interp(xs, *baseline.T)
    offsets = polygon[:, 1] - np.interp(polygon[:, 0], *baseline.T)
    above, below = (-offsets.min(), offsets.max()) if len(polygon) > 1 else (0.8 * pitch, 0.45 * pitch)
    height = max(1, round(above + below))
    return Strip(angle, xs, course - above, height, above if len(baseline) > 1 else 0.65 * height, size)
