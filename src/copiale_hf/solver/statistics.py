"""Frequencies of symbols and pairs, and tests of how undivided digits might fall into codes."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from .search.chance import chance_score
from .search.stream import GAP, Stream

COMMONEST_PAIRS = 40
TESTED_SYMBOLS = 12_000
_FIRST_CHARACTER = 0x100


@dataclass(frozen=True)
class DivisionTest:
    test: str
    finding: str
    saving: float
    """log10 probability gained for each symbol by dividing in this way, once the list of codes is paid for."""


@dataclass(frozen=True)
class Statistics:
    length: int
    symbols: dict[str, int]
    """Commonest first."""
    pairs: dict[str, int]
    """The commonest, as two symbols and a space between them."""
    coincidence: float
    """The chance that two symbols drawn from the cipher are the same."""
    divisions: tuple[DivisionTest, ...]
    """Empty unless the cipher is undivided digits."""


def describe(stream: Stream) -> Statistics:
    symbols, names = stream.symbols[stream.symbols != GAP], stream.names
    counts = stream.counts
    first, second = symbols[:-1].astype(np.int64), symbols[1:]
    pairs, pair_counts = np.unique((first * len(names) + second)[(first > 0) & (second > 0)], return_counts=True)
    commonest = np.argsort(-pair_counts, kind="stable")[:COMMONEST_PAIRS]
    return Statistics(
        stream.length,
        {names[symbol]: int(counts[symbol]) for symbol in np.argsort(-counts, kind="stable")[: stream.distinct]},
        {" ".join(names[symbol] for symbol in divmod(pairs[at], len(names))): int(pair_counts[at]) for at in commonest},
        float((counts * (counts - 1)).sum() / max(stream.length * (stream.length - 1), 1)),
        _Divisions(stream.part(0, TESTED_SYMBOLS)).tests() if stream.is_digits and stream.division != "tokens" else (),
    )


class _Divisions:
    """Works on text with a character for each digit, marks aside, and a space between fragments."""

    def __init__(self, stream: Stream) -> None:
        digits = sorted({name[0] for name in stream.names[1:]})
        self.digit_of = {chr(_FIRST_CHARACTER + number): digit for number, digit in enumerate(digits)}
        characters = ["", *(chr(_FIRST_CHARACTER + digits.index(name[0])) for name in stream.names[1:]), " "]
        self.text = "".join(characters[symbol] for symbol in stream.symbols.tolist())
        self.length = stream.length
        self.undivided = self._score(self.text.replace(" ", ""))

    def tests(self) -> tuple[DivisionTest, ...]:
        return self._separator(), self._pairs("even", "."), self._pairs("odd", r"(?<=\S)."), self._prefixes()

    def _score(self, codes: Iterable[str]) -> float:
        counts = Counter(codes)
        return chance_score(np.array(list(counts.values()))) - sum(map(len, counts))

    def _saving(self, pattern: str) -> float:
        return (self._score(re.findall(pattern, self.text)) - self.undivided) / self.length

    def _separator(self) -> DivisionTest:
        """The digit that best serves as a break, with pairs between the breaks."""
        saving, best = max((self._saving(rf"[^ {digit}]{{2}}|\S"), digit) for digit in self.digit_of)
        lengths = np.array([len(segment) for segment in self.text.replace(best, " ").split()] or [0])
        finding = (
            f"{self.digit_of[best]} gives {len(lengths)} segments, mean {lengths.mean():.1f}, longest {lengths.max()}; "
            f"{np.mean(lengths == 1):.0%} have one digit and {np.mean(lengths % 2 == 0):.0%} an even number"
        )
        return DivisionTest("separator digit", finding, saving)

    def _pairs(self, parity: str, first: str) -> DivisionTest:
        pattern = rf"(?=\S){first}\S|\S"
        distinct = {code for code in re.findall(pattern, self.text) if len(code) == 2}
        return DivisionTest(f"pairs at {parity} positions", f"{len(distinct)} distinct pairs", self._saving(pattern))

    def _prefixes(self) -> DivisionTest:
        """The digits that, taken as the start of a pair wherever they can be, save most."""
        prefixes, saving = "", -np.inf
        while others := [digit for digit in self.digit_of if digit not in prefixes]:
            more, digit = max((self._saving(rf"[{prefixes}{digit}]\S|\S"), digit) for digit in others)
            if more <= saving:
                break
            prefixes, saving = prefixes + digit, more
        codes = set(re.findall(rf"[{prefixes}]\S|\S", self.text))
        finding = f"{', '.join(sorted(map(self.digit_of.__getitem__, prefixes)))} give {len(codes)} distinct codes"
        return DivisionTest("prefix digits", finding, saving)
