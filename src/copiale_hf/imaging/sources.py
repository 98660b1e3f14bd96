"""From what a user names (files, folders, layout XML, images in memory) to the pages to be read."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from ..errors import InputError
from ..files import StrPath
from .faint import with_faint_lines
from .grayscale import to_gray
from .layout_lines import cut_layout, find_image
from .layout_xml import Layout, NotLayoutError, read_layouts
from .opening import IMAGE_SUFFIXES, StoredPage, check_size, open_pages, page_name
from .segmentation import LayoutMode, find_lines
from .strips import PageLine

MIN_SIDE = 8
Input = StrPath | Image.Image | np.ndarray


@dataclass(frozen=True, eq=False)
class PageSource:
    file: str
    number: int
    count: int
    """How many pages the file has."""
    image: StoredPage | np.ndarray
    layout: Layout | None = None

    def __str__(self) -> str:
        return page_name(self.file, self.number, self.count)

    @property
    def paths(self) -> list[Path]:
        """The files that it is read from."""
        return [part.path for part in (self.layout, self.image) if isinstance(part, Layout | StoredPage)]

    def load(self) -> np.ndarray:
        image = self.image.load() if isinstance(self.image, StoredPage) else self.image
        if min(image.shape) < MIN_SIDE:
            size = f"{image.shape[1]} x {image.shape[0]}"
            raise InputError(f"{self}: {size} pixels is too small to read; each side needs at least {MIN_SIDE}")
        return image

    def lines(self, image: np.ndarray, mode: LayoutMode) -> list[PageLine]:
        # A file that marks no lines yet, as archives hand them out, leaves them to be found.
        if self.layout and self.layout.lines:
            return cut_layout(self.layout, image)
        return with_faint_lines(image, find_lines(image, mode))


def list_sources(inputs: Input | Iterable[Input], output: Path | None = None) -> list[PageSource | InputError]:
    """Each page in order, or the error of the input in its place. Folders are searched, except for `output`."""
    if isinstance(inputs, str | os.PathLike | Image.Image | np.ndarray):
        inputs = [inputs]
    found: list[PageSource | InputError] = []
    for number, item in enumerate(inputs, 1):
        if isinstance(item, str | os.PathLike) and os.path.isdir(item):  # noqa: PTH112 (never raises)
            found += _folder_sources(Path(item), output)
        else:
            found += _sources(item, f"image {number}")
    return _with_layouts_for_images(found)


def _sources(item: Input, name: str) -> list[PageSource | InputError]:
    try:
        if not isinstance(item, str | os.PathLike):
            return [PageSource(name, 1, 1, _in_memory(item, name))]
        # A name need not be valid Unicode, but every output format must be.
        file = os.fsencode(item).decode(errors="replace")
        if Path(item).suffix.lower() != ".xml":
            return [PageSource(file, page.number, page.count, page) for page in open_pages(item)]
        layouts = read_layouts(item)
        return [PageSource(file, n, len(layouts), find_image(layout), layout) for n, layout in enumerate(layouts, 1)]
    except InputError as error:
        return [error]


def _in_memory(image: Image.Image | np.ndarray, name: str) -> np.ndarray:
    if not isinstance(image, Image.Image | np.ndarray):
        raise InputError(f"{name}: expected a path, a Pillow image or an array, not {type(image).__name__}")
    try:
        gray = to_gray(image)
    except (TypeError, ValueError, OSError) as error:
        raise InputError(f"{name}: not a usable image ({error})") from error
    check_size(gray.shape[1], gray.shape[0], name)
    return gray


def _folder_sources(folder: Path, output: Path | None) -> list[PageSource | InputError]:
    found, described = [], set()
    for path in _walk(folder, output and output.resolve()):
        for source in _sources(path, ""):
            if isinstance(source, PageSource) and source.layout:
                # Exports often describe each image twice, in PAGE and in ALTO.
                if _identity(source) in described:
                    continue
                described.add(_identity(source))
            if not isinstance(source, NotLayoutError):
                found.append(source)
    return found or [InputError(f"{folder}: holds no images, PDFs or PAGE or ALTO files")]


def _walk(folder: Path, output: Path | None) -> Iterator[Path]:
    """Files in natural order, so that page 10 follows page 9."""
    suffixes = IMAGE_SUFFIXES if folder.resolve() == output else IMAGE_SUFFIXES | {".xml"}
    try:
        entries = sorted(folder.iterdir(), key=_natural)
    except OSError:
        yield folder  # Opening it gives the message.
        return
    for path in entries:
        if path.name.startswith("."):
            continue
        if path.is_dir():
            if not path.is_symlink() and path.resolve() != output:
                yield from _walk(path, output)
        elif path.suffix.lower() in suffixes:
            yield path


def _natural(path: Path) -> tuple[list[int | str], str]:
    parts = re.split(r"([0-9]+)", path.stem.casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)], path.name


def _identity(source: PageSource | InputError) -> tuple[Path, int] | None:
    stored = getattr(source, "image", None)
    return (stored.path.resolve(), stored.number) if isinstance(stored, StoredPage) else None


def _with_layouts_for_images(found: list[PageSource | InputError]) -> list[PageSource | InputError]:
    """An image that comes with its XML is read once, in its own place, by the XML's lines."""
    layouts = {_identity(source): source for source in found if getattr(source, "layout", None)}
    if not layouts:
        return found
    replacements = [None if getattr(source, "layout", None) else layouts.get(_identity(source)) for source in found]
    moved = set(replacements)
    return [layout or source for source, layout in zip(found, replacements, strict=True) if source not in moved]
