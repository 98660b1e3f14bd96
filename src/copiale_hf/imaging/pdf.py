"""PDF pages as grey images, at the resolution of the scan that they hold."""

import math
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium

from ..errors import InputError
from .opening import check_size

DRAWING_DPI = 300
MAX_DRAWING_PIXELS = 25_000_000
_PDFIUM = threading.Lock()  # PDFium is not thread-safe, even across documents.
_LOCKED = (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)


def count_pdf_pages(path: Path) -> int:
    with _opened(path, str(path)) as document:
        return len(document)


def render_pdf_page(path: Path, index: int, name: str) -> np.ndarray:
    # The document is opened anew for each page, because PDFium keeps what it has parsed until it is closed.
    with _opened(path, name) as document:
        page = document[index]
        scale = _pixels_per_point(page, name)
        width, height = (round(side * scale) for side in page.get_size())
        check_size(width, height, name)
        # The renderer rounds sizes up, and one pixel too many would blur the whole scan.
        exact = min(max(width, 1) / page.get_width(), max(height, 1) / page.get_height()) * (1 - 1e-7)
        bitmap = page.render(scale=exact, force_bitmap_format=pdfium.raw.FPDFBitmap_Gray, draw_annots=False)
        return bitmap.to_numpy().copy()


def _pixels_per_point(page: pdfium.PdfPage, name: str) -> float:
    page_area = page.get_width() * page.get_height()
    scales = []
    for image in page.get_objects(filter=[pdfium.raw.FPDF_PAGEOBJ_IMAGE]):
        width, height = image.get_px_size()
        check_size(width, height, name)
        area = _area_on_page(image)
        if area > page_area / 20:
            scales.append(math.sqrt(width * height / area))
    drawing = min(DRAWING_DPI / 72, math.sqrt(MAX_DRAWING_PIXELS / page_area))
    return max(scales, default=drawing)


def _area_on_page(item: pdfium.PdfObject) -> float:
    a, b, c, d, _, _ = item.get_matrix().get()
    return abs(a * d - b * c) * (_area_on_page(item.container) if item.container else 1)


@contextmanager
def _opened(path: Path, name: str) -> Iterator[pdfium.PdfDocument]:
    try:
        with _PDFIUM, path.open("rb") as file, closing(pdfium.PdfDocument(file)) as document:
            yield document
    except pdfium.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise InputError(f"{name}: the PDF is locked with a password; save an unlocked copy") from error
        raise InputError(f"{name}: the PDF is broken or has no pages") from error
