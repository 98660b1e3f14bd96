"""Transcriptions as one array of symbol numbers."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...ciphers import SPACE, Transcription, split_marks
from ..kernels.automaton import CUT

GAP = 0
"""The number of the symbol that stands for a known word break."""
MOST_DIGITS = 13
"""A cipher that is written almost wholly with this many symbols or fewer has too few for one a letter."""
REPEATED_STRETCH = 14
PUNCTUATION = frozenset(".,;:!?")


class Hint(NamedTuple):
    """Plaintext that stands somewhere between two shares of the cipher's length."""

    text: str
    start: float = 0.0
    stop: float = 1.0
    is_crib: bool = True
    """A crib is the user's; anything else is interlinear plaintext, which is often misspelt."""


@dataclass(frozen=True, eq=False)
class Stream:
    symbols: np.ndarray
    """Indices into `names`, with CUT wherever the text is interrupted or unreadable."""
    names: tuple[str, ...]
    division: str
    hints: tuple[Hint, ...] = ()

    @classmethod
    def of(cls, transcriptions: Sequence[Transcription], cribs: Sequence[str] = ()) -> Stream:
        numbers = {SPACE: GAP}
        symbols: list[int] = []
        glosses: list[Hint] = []
        for transcription in transcriptions:
            places = []
            for run in transcription.runs():
                for symbol in transcription.symbols[run.start : run.stop]:
                    if symbol.break_before and symbols and symbols[-1] != CUT:
                        symbols.append(GAP)
                    places.append(len(symbols))
                    if not symbol.unreadable:
                        symbols.append(numbers.setdefault(symbol.name, len(numbers)))
                    elif symbols and symbols[-1] != CUT:
                        symbols.append(CUT)
                symbols += [CUT] if symbols and symbols[-1] != CUT else []
            glosses += _glosses(transcription, [*places, len(symbols)])
        size = max(len(symbols), 1)
        hints = [gloss._replace(start=gloss.start / size, stop=gloss.stop / size) for gloss in glosses]
        division = "tokens" if any(each.division == "tokens" for each in transcriptions) else "characters"
        return cls(np.array(symbols, np.int32), tuple(numbers), division, (*map(Hint, cribs), *hints))

    @cached_property
    def counts(self) -> np.ndarray:
        """Uses of each symbol, with none for the gap."""
        return np.bincount(self.symbols[self.symbols > GAP], minlength=len(self.names))

    @property
    def length(self) -> int:
        return int(self.counts.sum())

    @property
    def distinct(self) -> int:
        return int(np.count_nonzero(self.counts))

    @cached_property
    def fragments(self) -> np.ndarray:
        return fragments_of(self.symbols)

    @cached_property
    def novel_share(self) -> float:
        """The share of the text that does not repeat an earlier stretch. A repetition proves nothing more."""
        symbols = self.symbols[self.symbols > GAP]
        if len(symbols) <= REPEATED_STRETCH:
            return 1.0
        windows = np.ascontiguousarray(sliding_window_view(symbols, REPEATED_STRETCH))
        distinct = len(np.unique(windows.view(f"V{windows.itemsize * REPEATED_STRETCH}")))
        return (distinct + REPEATED_STRETCH - 1) / len(symbols)

    @cached_property
    def has_gaps(self) -> bool:
        return bool((self.symbols == GAP).any())

    @property
    def is_digits(self) -> bool:
        """Whether a letter must take several symbols, or a symbol several letters."""
        bare: dict[str, int] = {}
        for name, count in zip(self.names, self.counts.tolist(), strict=True):
            digit = name[0] if self.division == "characters" else name
            bare[digit] = bare.get(digit, 0) + count
        return self.length > 4 * MOST_DIGITS and sum(sorted(bare.values())[-MOST_DIGITS:]) >= 0.985 * self.length

    @property
    def is_mostly_numerals(self) -> bool:
        """Whether it could be undivided digits with other signs among them."""
        numerals = self.counts[[name[0].isdigit() for name in self.names]].sum()
        return self.division == "characters" and bool(numerals > 0.6 * self.length > 4 * MOST_DIGITS)

    @cached_property
    def marked(self) -> np.ndarray:
        """The symbols that bear a mark."""
        return np.flatnonzero([bool(split_marks(name)[1]) for name in self.names])

    @property
    def punctuation(self) -> list[str]:
        """Signs that stand for themselves: those that end words, in a cipher of letters with its spaces kept."""
        letters = self.counts[[name.isalpha() for name in self.names]].sum()
        signs = [number for number, name in enumerate(self.names) if name in PUNCTUATION]
        if not self.has_gaps or letters < 0.97 * (self.length - self.counts[signs].sum()):
            return []
        last_of_words = self.symbols[:-1][(self.symbols[1:] <= GAP) & (self.symbols[:-1] > GAP)]
        endings = np.bincount(last_of_words, minlength=len(self.names))
        return [self.names[sign] for sign in signs if endings[sign] >= 0.7 * self.counts[sign]]

    def part(self, start: int, stop: int) -> Stream:
        symbols = self.symbols[start:stop]
        if len(symbols) == len(self.symbols):
            return self
        scale, shift = len(self.symbols) / len(symbols), start / len(symbols)
        hints = [
            hint if hint.is_crib else hint._replace(start=hint.start * scale - shift, stop=hint.stop * scale - shift)
            for hint in self.hints
        ]
        return replace(self, symbols=symbols, hints=tuple(hint for hint in hints if hint.start < 1 and hint.stop > 0))


def fragments_of(symbols: np.ndarray) -> np.ndarray:
    """(start, end) of each stretch between cuts."""
    return np.flatnonzero(np.diff(symbols != CUT, prepend=False, append=False)).reshape(-1, 2)


def _glosses(transcription: Transcription, places: list[int]) -> list[Hint]:
    """Interlinear plaintext belongs to the cipher of its own line, or of the line of cipher before or after."""
    lines = [symbol.line for symbol in transcription.symbols]
    glosses = []
    for passage in transcription.passages:
        if passage.kind == "plaintext":
            first, after = bisect_left(lines, passage.line), bisect_left(lines, passage.line + 1)
            start = bisect_left(lines, lines[first - 1]) if first else 0
            stop = bisect_left(lines, lines[after] + 1) if after < len(lines) else after
            glosses.append(Hint(passage.text, places[start], places[stop], is_crib=False))
    return glosses
