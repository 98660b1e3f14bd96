"""Opening images, multi-page TIFF and PDF as 8-bit grey, one page at a time."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image, UnidentifiedImageError

from ..errors import InputError, LimitError
from ..files import StrPath
from .grayscale import to_gray
lazy from .pdf import count_pdf_pages, render_pdf_page

MAX_PIXELS = 100_000_000
# Pillow knows more, among them EPS, for which it would run Ghostscript on the user's file.
FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "GIF", "WEBP", "JPEG2000", "PPM", "AVIF")
IMAGE_SUFFIXES = frozenset(
    {".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".gif", ".webp", ".jp2", ".pbm", ".pgm", ".ppm", ".avif", ".pdf"}
)
_WARNING_FILTERS = threading.Lock()
_NEW_SUBFILE_TYPE, _THUMBNAIL_OR_MASK = 254, 0b101


@dataclass(frozen=True)
class StoredPage:
    """A page of a file, which takes no memory until it is loaded."""

    path: Path
    number: int = 1
    count: int = 1
    frame: int = 0
    in_pdf: bool = False

    def __str__(self) -> str:
        return page_name(str(self.path), self.number, self.count)

    def load(self) -> np.ndarray:
        if self.in_pdf:
            return render_pdf_page(self.path, self.frame, str(self))
        with _opened(self.path, str(self)) as image:
            if self.frame:
                image.seek(self.frame)
            return _decode(image, str(self))


def page_name(file: str, number: int, count: int) -> str:
    return f"{file}, page {number}" if count > 1 else file


def check_size(width: int, height: int, name: str) -> None:
    if width * height > MAX_PIXELS:
        raise LimitError(f"{name}: {width} x {height} pixels is past the limit of {MAX_PIXELS:,} pixels")


def open_pages(path: StrPath) -> list[StoredPage]:
    """The pages of an image, TIFF or PDF file. Only its headers are read."""
    path = Path(path)
    in_pdf = _is_pdf(path)
    if in_pdf:
        frames = list(range(count_pdf_pages(path)))
    else:
        with _opened(path, str(path)) as image, _without_warnings():
            frames = _page_frames(image)
    return [StoredPage(path, number, len(frames), frame, in_pdf) for number, frame in enumerate(frames, 1)]


def open_image(path: StrPath) -> np.ndarray:
    """The one image in a file."""
    pages = open_pages(path)
    if len(pages) > 1:
        raise InputError(f"{path}: holds {len(pages)} pages where one image is expected")
    return pages[0].load()


def decode_image(data: bytes, name: str) -> np.ndarray:
    """An image file's bytes, as a dataset holds them."""
    with _opened(BytesIO(data), name) as image:
        return _decode(image, name)


def _decode(image: Image.Image, name: str) -> np.ndarray:
    check_size(*image.size, name)
    image.draft("L", None)  # Spares a JPEG's colour channels.
    return to_gray(image)


def _is_pdf(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            start = file.read(1024)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    if not start:
        raise InputError(f"{path}: the file is empty")
    return start.startswith(b"%PDF-") or (path.suffix.lower() == ".pdf" and b"%PDF-" in start)


def _page_frames(image: Image.Image) -> list[int]:
    # The further frames of other formats are animation, or a camera's previews.
    if image.format != "TIFF":
        return [0]
    frames = []
    for frame in range(image.n_frames):  # type: ignore[attr-defined]
        image.seek(frame)
        if not image.tag_v2.get(_NEW_SUBFILE_TYPE, 0) & _THUMBNAIL_OR_MASK:  # type: ignore[attr-defined]
            frames.append(frame)
    return frames or [0]


@contextmanager
def _without_warnings() -> Iterator[None]:
    """Pillow warns of damaged headers and of sizes below our limit. The filters are shared by all threads."""
    with _WARNING_FILTERS, warnings.catch_warnings(action="ignore"):
        yield


@contextmanager
def _opened(file: Path | BytesIO, name: str) -> Iterator[Image.Image]:
    try:
        with _without_warnings():
            image = Image.open(file, formats=FORMATS)
        with image:
            yield image
    except InputError:
        raise
    except Image.DecompressionBombError as error:
        raise LimitError(f"{name}: the image is past the limit of {MAX_PIXELS:,} pixels") from error
    except UnidentifiedImageError as error:
        raise InputError(f"{name}: not an image or a PDF, or its header is damaged") from error
    except Exception as error:  # Pillow's decoders raise nearly every kind of error on a damaged file.
        raise InputError(f"{name}: the image is truncated or damaged ({error})") from error
