"""Line images with their transcriptions, as leaves."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from ..errors import InputError
from .material import Leaf, TextLine, Warn, check_limits
from .tokens import line_tokens, parse_glyphs

Row = dict[str, Any]

_LINE_NUMBER = re.compile(r"[-_/. ]+(?:l|line)?[-_]?\d+$", re.IGNORECASE)
_MARKUP = re.compile(r"[?<>/]|^[\^_]")


def leaves_of_lines(
    rows: Sequence[Row],
    open_image: Callable[[Row], np.ndarray],
    name: str,
    symbols: str = "auto",
    keep_marks: bool = True,
    warn: Warn = print,
) -> list[Leaf]:
    """Rows have `id` and `transcription`. One whose image cannot be opened is reported and left out."""
    texts = [row["transcription"] or "" for row in rows]
    transcription = parse_glyphs("\n".join(texts), name, symbols, _vocabulary(texts) if symbols != "characters" else ())
    for warning in transcription.warnings:
        warn(warning)
    tokens = {line.number: line_tokens(line, keep_marks) for line in transcription.lines}
    lines = [TextLine(row["id"], tokens.get(number, [])) for number, row in enumerate(rows, 1)]
    check_limits([[line] for line in lines], name)
    leaves = []
    for row, line in zip(rows, lines, strict=True):
        if not line.tokens:
            warn(f"{line.name}: not checked, as it has no transcription")
            continue
        try:
            leaves.append(Leaf(_folio(row), [open_image(row)], [line]))
        except InputError as error:
            warn(error)
    return leaves


def _vocabulary(texts: Sequence[str]) -> set[str]:
    """Labels that are tokens with spaces between are taken as written, even `.` or `#`."""
    words = " ".join(texts).split()
    return {word for word in words if not _MARKUP.search(word)} if 2 * len(set(words)) < len(words) else set()


def _folio(row: Mapping[str, Any]) -> str:
    """The `folio` or `page` column; else the id without its line number, as in `70r-12`."""
    columns = {column.lower(): value for column, value in row.items() if value is not None}
    folio, numbered = _LINE_NUMBER.subn("", row["id"])
    return str(columns.get("folio", columns.get("page", folio if numbered else "")))
