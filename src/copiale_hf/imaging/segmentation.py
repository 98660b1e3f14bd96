"""Cutting a page into its text lines, and telling a page from a single line."""

from itertools import pairwise
from typing import Literal

import cv2
import numpy as np

from .blocks import find_blocks
from .ink import Ink, find_ink
from .strips import PageLine, Strip
from .tracing import Trace, trace_lines

LayoutMode = Literal["auto", "line", "page"]
_FLAT, _TOO_FLAT_FOR_TWO = 6, 20  # Width over height.
_MARGIN = 0.4
_DEBRIS = 2**16 - 1


def find_lines(image: np.ndarray, layout: LayoutMode = "page") -> list[PageLine]:
    """The lines of a grey image in reading order, straightened, and cleared of their neighbours' strokes.

    An image that is one line, as `layout` says or as "auto" finds, is returned whole, unless "auto" finds
    wide margins around it.
    """
    whole = [PageLine(image, Strip.whole(image))]
    if layout == "line" or (layout == "auto" and _is_plainly_one_line(image)):
        return whole
    ink = find_ink(image)
    if ink is None:
        return whole if layout == "auto" and image.shape[1] > 4 * image.shape[0] else []
    traces = _without_scraps([trace for block in find_blocks(ink) for trace in trace_lines(ink, block)], ink)
    if layout == "auto" and traces and _fill_the_height(traces, ink):
        return whole
    owners = _owners(traces, ink)
    return [_cut(image, ink, trace, owners, number) for number, trace in enumerate(traces, 1)]


def _is_plainly_one_line(image: np.ndarray) -> bool:
    """A shortcut for folders of line crops: an image too flat for two lines, or flat with one broad hump of ink."""
    height, width = image.shape
    if not _FLAT * height <= width <= _TOO_FLAT_FOR_TWO * height:
        return width > _TOO_FLAT_FOR_TWO * height
    sample = image[:: max(1, height // 48), :: max(1, width // 600)]
    # Changes along the rows mark strokes, whatever the paper's shade and the ink's polarity.
    inked = np.diff(sample.astype(np.float32), axis=1) ** 2
    humps = cv2.GaussianBlur(cv2.resize(inked, (3, 32), interpolation=cv2.INTER_AREA), (1, 9), 0)
    high = humps > 0.6 * humps.max(axis=0)
    written = humps.max(axis=0) > 0.2 * humps.max()
    single = (np.diff(high.astype(int), axis=0, prepend=0) == 1).sum(axis=0) == 1
    middles = np.arange(0.5, 32) @ high / high.sum(axis=0).clip(1)
    clear = (high.sum(axis=0) >= 5) & ~high[:3].any(axis=0) & ~high[-2:].any(axis=0)
    # Off the middle, it leaves room for a short second line.
    return bool(written.any() and (single & clear)[written].all() and 13 < middles[written].mean() < 21.5)


def _without_scraps(traces: list[Trace], ink: Ink) -> list[Trace]:
    """Drop the strokes of neighbouring lines that were cut through when a single line was cropped."""
    if not 1 < len(traces) <= 3:
        return traces
    main = max(traces, key=lambda trace: ink.areas[trace.bodies].sum())

    def is_scrap(trace: Trace) -> bool:
        weight = ink.areas[trace.bodies].sum() / ink.areas[main.bodies].sum()
        distance = abs(trace.height_against(main.ridge)) / main.glyph_size
        stunted = trace.glyph_size < 0.6 * main.glyph_size
        length = trace.right - trace.left
        scattered = weight / length < 0.5 / (main.right - main.left)
        if distance < 1.4:
            return weight < 0.4 and (scattered or length < 3 * trace.unit or distance < 1.1)
        return distance < 3 and scattered and stunted

    rest = [trace for trace in traces if trace is main or not is_scrap(trace)]
    return rest if len(rest) == 1 else traces


def _fill_the_height(traces: list[Trace], ink: Ink) -> bool:
    """Whether the traces are one line, perhaps in pieces, with so little around it that it needs no cutting out."""
    in_a_row = all(before.right < after.left for before, after in pairwise(traces))
    height, width = ink.paper.shape
    return in_a_row and height < (6.5 if width >= _FLAT * height else 4.5) * traces[0].unit


def _owners(traces: list[Trace], ink: Ink) -> np.ndarray:
    """For each pixel on or next to a glyph that belongs to just one line, that line's number; for borders, _DEBRIS."""
    claims, owner = np.zeros(len(ink.areas), int), np.zeros(len(ink.areas), np.uint16)
    for number, trace in enumerate(traces, 1):
        claims[trace.bodies] += 1
        owner[trace.bodies] = number
    owners = np.zeros(ink.paper.shape, np.uint16)
    xs, ys = ink.points.T
    own = np.where(ink.is_stray, _DEBRIS, owner * (claims == 1))[ink.blots]
    owners[ink.rules[:, 1], ink.rules[:, 0]] = _DEBRIS
    owners[ys, xs] = own
    cv2.dilate(owners, np.ones((5, 5), np.uint8), owners)
    owners[ys, xs] = own
    return owners


def _cut(page: np.ndarray, ink: Ink, trace: Trace, owners: np.ndarray, number: int) -> PageLine:
    unit, step = trace.unit, ink.step
    left, right = trace.left - _MARGIN * unit, trace.right + _MARGIN * unit
    xs = np.unique(np.rint(np.linspace(left, right, 2 + int((right - left) / (5 * unit))) * step).astype(int))
    above, below = trace.above + 0.08 * unit, trace.below + 0.08 * unit
    tops = (trace.ridge.at(xs / step) - above) * step
    size = page.shape[1], page.shape[0]
    strip = Strip(trace.angle, xs, tops, round((above + below) * step), (above + 0.35 * unit) * step, size)
    crop = strip.cut(page)
    owned = strip.cut(owners, 1 / step, labels=True)
    intruding = ((owned > 0) & (owned != number)).view(np.uint8)
    # Between the line's ends, a rule may be part of its glyphs.
    margin = max(1, round(_MARGIN * unit))
    intruding[:, margin:-margin] &= owned[:, margin:-margin] != _DEBRIS
    if intruding.any():
        # Paper is never quite 0, so the cover is its own mask.
        cover = strip.cut(ink.paper, 1 / step).clip(1) * intruding
        cover = cv2.resize(cover, crop.shape[::-1], interpolation=cv2.INTER_NEAREST)
        cv2.copyTo(cover, cover, crop)
    return PageLine(crop, strip)
