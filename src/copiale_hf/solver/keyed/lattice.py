"""Every way to take the next few symbols as a code: as they stand, with a small change, or as one the key lacks."""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...ciphers import Key, Symbol, Transcription, split_marks
from .beam import CLEARTEXT, WORD_GAP, Lattice
from .codebook import Codebook
from .costs import DEAREST_CODE, INSERT_OR_DROP, caution, makes_a_code, meant_mark, reading_costs
from .habits import Habits
from .key_gaps import KeyGaps
from .units import shows_word_breaks

ACROSS_GAP_COST = 3.0
UNSHOWN_BREAK_COST = 4.0
FORBIDDEN = 100.0

Alignment = tuple[int | None, ...]
"""For each symbol of a code, its offset in the transcription, or None if it is supplied."""


class Matcher:
    def __init__(self, transcription: Transcription, key: Key, codebook: Codebook) -> None:
        self.codebook = codebook
        self.undivided = transcription.division == "characters"
        # Symbols that differ only in their place are of one sort, and cost the same.
        sorts: dict[tuple, int] = {}
        self.sort_at = np.array([sorts.setdefault(symbol[:5], len(sorts)) for symbol in transcription.symbols])
        firsts = np.unique(self.sort_at, return_index=True)[1]
        self.sorts = [_renamed(transcription.symbols[first], key) for first in firsts]
        self.costs = {
            repair: reading_costs(self.sorts, codebook.names, repair, self.undivided) for repair in (False, True)
        }
        self.caution = caution(codebook.names)
        self.name_ids = {name: index for index, name in enumerate(codebook.names)}
        self.marks = {mark for name in codebook.names for mark in split_marks(name)[1]}
        self.open_names = [self._open_name(sort) for sort in self.sorts]
        self.gaps = KeyGaps(codebook)
        self.before = np.array([WORD_GAP * symbol.break_before for symbol in transcription.symbols])
        self.before[[run.start for run in transcription.runs(across_pages=True)]] = CLEARTEXT
        self.opens_line = np.diff([0, *(symbol.line for symbol in transcription.symbols)]) > 0
        self.shows_word_breaks = shows_word_breaks(transcription, key)

    def lattice(self, start: int, stop: int, repair: bool, habits: Habits) -> tuple[Lattice, np.ndarray]:
        """The lattice for these symbols, and for each edge its number among its code's `alignments`."""
        before = self.before[start:stop]
        crossing = np.cumsum(np.select([before == CLEARTEXT, before == WORD_GAP], [FORBIDDEN, ACROSS_GAP_COST]))
        columns = []
        for code, variant, length, costs in self._edges(self.sort_at[start:stop], repair, habits):
            if code != self.codebook.open:
                costs = np.where(costs <= DEAREST_CODE, costs * self.caution, np.inf)
            if length > 1:
                costs = costs + crossing[length - 1 :] - crossing[: len(costs)]
            at = np.flatnonzero(costs < FORBIDDEN)
            columns.append((at, costs[at], np.full(len(at), length), np.full(len(at), code), np.full(len(at), variant)))
        starts, costs, lengths, codes, variants = map(np.concatenate, zip(*columns, strict=True))
        order = np.argsort(starts * FORBIDDEN + costs, kind="stable")
        unshown = UNSHOWN_BREAK_COST if self.shows_word_breaks else habits.bare_break
        lattice = Lattice(
            np.concatenate([[0], np.cumsum(np.bincount(starts, minlength=stop - start))]),
            lengths[order],
            codes[order],
            costs[order].astype(np.float64),
            before,
            np.where(self.opens_line[start:stop], habits.bare_break, unshown),
        )
        return lattice, variants[order]

    def open_code(self, start: int, end: int) -> str:
        return self.codebook.joint.join(self.open_names[sort] for sort in self.sort_at[start:end])

    def cost(self, position: int, name: str) -> float:
        """What repair pays to read one symbol as this one."""
        return float(self.costs[True][self.sort_at[position], self.name_ids[name]])

    def _edges(self, sorts: np.ndarray, repair: bool, habits: Habits) -> Iterator[tuple[int, int, int, np.ndarray]]:
        """Code, variant, symbols taken, and the cost at each position from which they fit."""
        by_name = self.costs[repair].T[:, sorts]
        for code, spelling in enumerate(self.codebook.spellings):
            rows = [by_name[self.name_ids[name]] for name in spelling]
            for variant, (length, offsets) in enumerate(alignments(len(spelling))[: None if repair else 1]):
                if (count := len(sorts) - max(length, 1) + 1) > 0:
                    costs = np.full(count, INSERT_OR_DROP if variant else 0.0, np.float32)
                    for row, offset in zip(rows, offsets, strict=True):
                        costs += 0 if offset is None else row[offset : offset + count]
                    yield code, variant, length, costs
        if repair:
            yield self.codebook.dropped, 0, 1, np.full(len(sorts), INSERT_OR_DROP)
        for length in self.gaps.lengths:
            if length <= len(sorts):
                windows = sliding_window_view(sorts, length)
                numbers = np.zeros(len(windows), np.int64)
                for column in windows.T:
                    _, firsts, numbers = np.unique(numbers * len(self.sorts) + column, True, True)
                distinct = [tuple(self.open_names[sort] for sort in window) for window in windows[firsts].tolist()]
                costs = np.array([self.gaps.cost(names, repair, habits) for names in distinct])
                yield self.codebook.open, 0, length, costs[numbers]

    def _open_name(self, symbol: Symbol) -> str:
        if not self.undivided:
            return symbol.name
        marks = (meant_mark(mark, self.marks) for mark in symbol.marks if makes_a_code(mark, self.marks))
        return symbol.text + "".join(marks)


def alignments(size: int) -> list[tuple[int, Alignment]]:
    """The symbols taken and their use, for a code of this size: as it stands, with one supplied, with one dropped."""
    offsets = range(size)
    supplied = [(size - 1, tuple(None if at == gap else at - (at > gap) for at in offsets)) for gap in offsets]
    dropped = [(size + 1, tuple(at + (at >= extra) for at in offsets)) for extra in range(1, size)]
    return [(size, tuple(offsets)), *supplied, *dropped]


def _renamed(symbol: Symbol, key: Key) -> Symbol:
    if key.canonical(symbol.name) == symbol.name:
        return symbol
    text, marks = split_marks(key.canonical(symbol.name))
    return symbol._replace(text=text, marks=marks, alternatives=tuple(map(key.canonical, symbol.alternatives)))
