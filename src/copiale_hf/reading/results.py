"""What is read from a page. All boxes are left, top, right and bottom, in the page's pixels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..ciphers import SPACE, Key
from ..imaging.sources import PageSource
from ..imaging.strips import Strip
from .line_reading import Box, Flag, LineReading, Symbol

Decipher = Callable[[Sequence[Symbol]], str | None]
DOUBTFUL_BELOW = 0.8
FLAG_MEANINGS = {"blank": "no writing found", "foreign": "not in the script that the model reads"}


@dataclass(frozen=True, kw_only=True)
class Line(LineReading):
    number: int
    strip: Strip
    crop_boxes: tuple[Box, ...]
    """The symbols' boxes in the line's crop."""

    @classmethod
    def placed(cls, reading: LineReading, number: int, strip: Strip) -> Line:
        crop_boxes = tuple(symbol.box for symbol in reading.symbols or ())
        symbols = reading.symbols and tuple(
            replace(symbol, box=box) for symbol, box in zip(reading.symbols, strip.page_boxes(crop_boxes), strict=True)
        )
        confidence = float(reading.confidence)
        return cls(
            symbols, reading.plaintext, confidence, reading.flag, number=number, strip=strip, crop_boxes=crop_boxes
        )

    @property
    def box(self) -> Box:
        return self.strip.box

    @property
    def spaced_tokens(self) -> list[str]:
        """The tokens, with SPACE at each visible word gap."""
        tokens = [token for symbol in self.symbols or () for token in [SPACE] * symbol.gap_before + [symbol.token]]
        return tokens[1:] if tokens[:1] == [SPACE] else tokens

    def with_symbol(self, index: int, token: str | None, decipher: Decipher) -> Line:
        """The line with one symbol replaced, or removed for None, and deciphered again."""
        symbols, boxes = list(self.symbols or ()), list(self.crop_boxes)
        if token is None:
            del symbols[index], boxes[index]
        else:
            old = symbols[index]
            symbols[index] = Symbol(token, 1.0, old.box, (), old.gap_before)
        return self._with_symbols(symbols, boxes, decipher)

    def with_split(self, index: int, decipher: Decipher) -> Line:
        """The line with one symbol's ink shared between it and a doubtful copy, in place of one that was missed."""
        symbols, boxes = list(self.symbols or ()), list(self.crop_boxes)
        left, top, right, bottom = boxes[index]
        middle = (left + right) // 2
        halves = [(left, top, middle, bottom), (middle, top, right, bottom)]
        first, second = self.strip.page_boxes(halves)
        symbols[index : index + 1] = replace(symbols[index], box=first), Symbol(symbols[index].token, 0.0, second)
        boxes[index : index + 1] = halves
        return self._with_symbols(symbols, boxes, decipher)

    def _with_symbols(self, symbols: list[Symbol], boxes: list[Box], decipher: Decipher) -> Line:
        line = replace(self, symbols=tuple(symbols), crop_boxes=tuple(boxes))
        return line if self.flag else replace(line, plaintext=decipher(symbols))


@dataclass(frozen=True)
class Page:
    source: PageSource
    size: tuple[int, int]
    """Width and height."""
    lines: tuple[Line, ...]
    key: Key | None = None

    @property
    def flag(self) -> Flag | None:
        flags = {line.flag for line in self.lines}
        return None if None in flags else "foreign" if "foreign" in flags else "blank"

    @property
    def is_one_line(self) -> bool:
        return len(self.lines) == 1

    @property
    def notices(self) -> list[str]:
        """A message for each thing that is flagged."""
        if self.flag:
            return [f"{self.source}: {FLAG_MEANINGS[self.flag]}"]
        return [f"{self.source}, line {line.number}: {FLAG_MEANINGS[line.flag]}" for line in self.lines if line.flag]

    def crops(self) -> list[np.ndarray]:
        """Each line's straightened grey image. Results keep no pixels, so the page is loaded again."""
        image = self.source.load()
        return [line.strip.cut(image) for line in self.lines]

    def export(self) -> list[dict[str, Any]]:
        """An object a line, as JSON can hold it."""
        return [
            {
                "file": self.source.file,
                "page": self.source.number,
                "line": line.number,
                "box": list(line.box),
                "transcription": line.transcription,
                "plaintext": line.plaintext,
                "confidence": round(line.confidence, 4),
                "flag": line.flag,
                "symbols": None if line.symbols is None else [_export(symbol) for symbol in line.symbols],
            }
            for line in self.lines
        ]


def with_page_verdict(lines: list[Line]) -> tuple[Line, ...]:
    """Flag what only the whole page gives away: its number, and chance readings of a foreign script."""
    numbers = {column[0].number for column in _columns(lines) if _opens_with_a_number(column)}
    lines = [_as_foreign(line) if line.number in numbers else line for line in lines]
    foreign, known = (sum(line.strip.width for line in lines if line.flag == flag) for flag in ("foreign", None))
    return tuple(map(_as_foreign, lines) if foreign > known else lines)


def _columns(lines: list[Line]) -> list[list[Line]]:
    """A column, or a page of an open book, begins where the reading goes back up."""
    columns: list[list[Line]] = []
    for line in lines:
        if not columns or line.strip.tops.mean() + line.strip.height < columns[-1][-1].strip.tops.mean():
            columns.append([])
        columns[-1].append(line)
    return columns


def _opens_with_a_number(column: list[Line]) -> bool:
    first, longest = column[0], max((line.strip for line in column), key=lambda strip: strip.width)
    if len(column) < 4 or first.strip.width >= 0.15 * longest.width:
        return False
    # Digits pass for cipher symbols. At the left or in the middle, a clear word may be text or a heading.
    is_word = len(first.symbols or first.plaintext or "") > 3 and first.confidence >= 0.9
    return not is_word or first.strip.xs[0] > longest.xs[0] + 0.75 * longest.width


def _as_foreign(line: Line) -> Line:
    return replace(line, flag=line.flag or "foreign", plaintext=line.plaintext and "")


def _export(symbol: Symbol) -> dict[str, Any]:
    return {
        "token": symbol.token,
        "confidence": round(float(symbol.confidence), 4),
        "box": list(symbol.box),
        "alternatives": [[token, round(float(chance), 4)] for token, chance in symbol.alternatives],
        "gap_before": bool(symbol.gap_before),
    }
