"""The codes that a design could find in a cipher, and where each occurs."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...ciphers import split_code
from ..kernels.automaton import CUT
from .stream import GAP, Stream, fragments_of

LONGEST_SPAN = 120
LONGEST_KNOWN_CODE = 8


class CodeTable:
    """Single symbols keep their numbers; longer codes follow."""

    def __init__(self, stream: Stream, lengths: tuple[int, ...], known: Iterable[str], with_gaps: bool) -> None:
        self.symbols = stream.symbols if with_gaps else stream.symbols[stream.symbols != GAP]
        self.names = list(stream.names)
        code_lengths = [1] * len(self.names)
        joint = "" if stream.division == "characters" else " "
        parts_of = {code: split_code(code, stream.division) for code in known}
        longer = {len(parts) for parts in parts_of.values() if len(parts) <= LONGEST_KNOWN_CODE} | set(lengths)
        self.at = np.full((len(self.symbols), max(longer)), CUT, np.int32)
        """The code of each length that starts at each position."""
        self.at[:, 0] = self.symbols
        for length in sorted(length for length in longer if 1 < length <= len(self.symbols)):
            windows = sliding_window_view(self.symbols, length)
            starts = np.flatnonzero(windows.min(axis=1) > GAP)
            rows = np.ascontiguousarray(windows[starts]).view(f"V{4 * length}").ravel()
            _, firsts, inverse = np.unique(rows, return_index=True, return_inverse=True)
            numbers = np.full(len(firsts), CUT)
            for index, window in enumerate(windows[starts[firsts]].tolist()):
                name = joint.join(stream.names[symbol] for symbol in window)
                if length in lengths or name in parts_of:
                    numbers[index] = len(self.names)
                    self.names.append(name)
                    code_lengths.append(length)
            self.at[starts, length - 1] = numbers[inverse]
        self.lengths = np.array(code_lengths)
        self.counts = np.bincount(self.at[self.at >= 0], minlength=len(self.names))
        self.numbers = {name: number for number, name in enumerate(self.names)}

    @cached_property
    def spans(self) -> np.ndarray:
        """(start, end) of the fragments, with the long ones cut up."""
        edges = fragments_of(self.symbols).tolist()
        spans = [(at, min(at + LONGEST_SPAN, end)) for start, end in edges for at in range(start, end, LONGEST_SPAN)]
        return np.array(spans, np.int64).reshape(-1, 2)
