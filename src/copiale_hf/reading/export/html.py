"""One self-contained HTML page, with no scripts: each line's image over its symbols and plaintext."""

import base64
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
lazy import jinja2

from ..results import DOUBTFUL_BELOW, FLAG_MEANINGS, Line, Page

FOOT = "</body>\n</html>\n"
_MOST_HEIGHT, _MOST_WIDTH = 128, 4000


def head() -> str:
    return str(_macros().head(DOUBTFUL_BELOW))


def body(page: Page) -> str:
    crops = page.crops() if page.lines else []
    lines = [_view(line, crop, page) for line, crop in zip(page.lines, crops, strict=True)]
    return str(_macros().section(page, lines, FLAG_MEANINGS, DOUBTFUL_BELOW))


@cache
def _macros() -> Any:
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return environment.get_template("reading.html.j2").module


def _view(line: Line, crop: np.ndarray, page: Page) -> dict[str, Any]:
    height, width = crop.shape
    scale = min(1, _MOST_HEIGHT / height, _MOST_WIDTH / width)
    small = cv2.resize(
        crop, (max(1, round(width * scale)), max(1, round(height * scale))), interpolation=cv2.INTER_AREA
    )
    symbols = () if line.flag else line.symbols or ()
    pieces = page.key.pieces(symbol.token for symbol in symbols) if page.key else [""] * len(symbols)
    shares = [np.divide(box, (width, height, width, height)).clip(0, 1) * 100 for box in line.crop_boxes]
    return {
        "line": line,
        "jpeg": base64.b64encode(cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()).decode(),
        # Lines keep their relative lengths, so that a short one is not blown up.
        "width": 100 * width / max(10 * height, *(other.strip.width for other in page.lines)),
        # A learnt decrypter, or a key whose codes span symbols, gives a text that is not made of these pieces.
        "is_literal": bool(line.plaintext) and "".join(pieces).split() == str(line.plaintext).split(),
        "symbols": list(zip(symbols, pieces, shares, strict=False)),
    }
