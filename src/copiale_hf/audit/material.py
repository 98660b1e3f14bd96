"""What an audit is given: images of lines, and the lines that were transcribed from them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..errors import InputError, LimitError

MAX_SYMBOLS = 100_000
MAX_LINE_SYMBOLS = 400
MAX_PAGE_LINES = 300
MAX_CLASSES = 1000

Warn = Callable[[str | InputError], object]
"""Takes remarks, and the errors of files that are left out."""


@dataclass(frozen=True)
class Token:
    """One position of a transcription, or one stretch of cleartext."""

    text: str
    label: str | None  # the class that the glyph should belong to; None if nothing is claimed about its shape
    cleartext: bool = False


@dataclass(frozen=True)
class TextLine:
    name: str
    tokens: Sequence[Token]


@dataclass(frozen=True)
class Leaf:
    """A page, or a single line: grey line images and transcribed lines in reading order, not yet paired."""

    folio: str
    images: Sequence[np.ndarray]
    lines: Sequence[TextLine]


def check_limits(pages: Sequence[Sequence[TextLine]], name: str) -> None:
    """Refuse a transcription that is too large, before any image is opened."""
    lines = [line for page in pages for line in page]
    for page in pages:
        if len(page) > MAX_PAGE_LINES:
            raise LimitError(f"{page[0].name}: its page has more than the limit of {MAX_PAGE_LINES} lines")
    for line in lines:
        if len(line.tokens) > MAX_LINE_SYMBOLS:
            raise LimitError(f"{line.name}: more than the limit of {MAX_LINE_SYMBOLS} symbols in a line")
    if sum(len(line.tokens) for line in lines) > MAX_SYMBOLS:
        raise LimitError(f"{name}: more than the limit of {MAX_SYMBOLS:,} symbols in one audit")
    if len({token.label for line in lines for token in line.tokens} - {None}) > MAX_CLASSES:
        raise LimitError(f"{name}: more than the limit of {MAX_CLASSES:,} different symbols")
