"""Review sheets: one self-contained HTML page with each suspect's line, its glyph and its seven neighbours."""

import base64
from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np
from jinja2 import Environment, PackageLoader

from .alignment import NONE
from .auditing import Audit
from .findings import Suspect
from .levelling import HEIGHT, X_HEIGHT
from .report import CAUTION, summary, table_rows
from .spans import Spans

_CONTEXT = 11 * X_HEIGHT  # shown on each side of a suspect
_GLYPH_MARGIN = X_HEIGHT // 2


def review_sheets(audit: Audit, top: int) -> str:
    environment = Environment(
        loader=PackageLoader(__package__, "."), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    sheets = [_sheet(audit, suspect) for suspect in audit.suspects[:top]]
    return environment.get_template("sheets.html").render(
        table=table_rows(audit),
        caution=CAUTION,
        summary=summary(audit),
        notes=audit.notes,
        sheets=sheets,
        height=HEIGHT,
        slanted=max(map(len, audit.classes)) > 3,
    )


def _sheet(audit: Audit, suspect: Suspect) -> dict[str, Any]:
    spans = audit.glyphs.cut_lines[suspect.line.image]
    places = list(_places(spans, suspect.line.steps))
    left, right = places[suspect.step]
    start, end = max(0, left - _CONTEXT), min(spans.line.owner.shape[1], right + _CONTEXT)
    labels = [
        {"x": (low + high) // 2 - start, "text": suspect.line.text.tokens[token].text, "suspect": step == suspect.step}
        for step, ((token, _), (low, high)) in enumerate(zip(suspect.line.steps, places, strict=True))
        if token != NONE and not suspect.line.text.tokens[token].cleartext and start < (low + high) // 2 < end
    ]
    neighbours = [] if suspect.glyph is None else audit.votes.neighbours[suspect.glyph]
    return {
        "suspect": suspect,
        "line": _data_url(255 - spans.line.level.darkness[:, start:end]),
        "width": end - start,
        "box": (left - start - 1, right - left + 2),
        "labels": labels,
        "glyph": None if suspect.glyph is None else _glyph(audit, suspect.glyph),
        "neighbours": [_glyph(audit, glyph) for glyph in neighbours if glyph != NONE],
    }


def _places(spans: Spans, steps: np.ndarray) -> Iterator[tuple[int, int]]:
    """The columns of each step. A token without ink stands just after the ink before it."""
    right = X_HEIGHT
    for _, span in steps:
        left, right = (right + 1, right + 1) if span == NONE else spans.boxes[span, ::2].tolist()
        yield left, right


def _glyph(audit: Audit, glyph: int) -> dict[str, Any]:
    """The glyph's own ink in black, among its surroundings in grey."""
    image, span, label = audit.glyphs.lines[glyph], audit.glyphs.spans[glyph], audit.glyphs.labels[glyph]
    spans = audit.glyphs.cut_lines[image]
    left, right = spans.boxes[span, ::2]
    darkness = np.maximum(spans.darkness(span), spans.line.level.darkness // 5)
    return {
        "image": _data_url(255 - darkness[:, max(0, left - _GLYPH_MARGIN) : right + _GLYPH_MARGIN]),
        "label": None if label == NONE else audit.classes[label],
        "line": next(line.text.name for line in audit.lines if line.image == image),
    }


def _data_url(gray: np.ndarray) -> str:
    # Sixteen greys look the same, and take half the room.
    return "data:image/png;base64," + base64.b64encode(cv2.imencode(".png", gray // 16 * 17)[1].tobytes()).decode()
