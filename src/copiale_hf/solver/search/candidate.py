"""A key that a search has reached, with its reading and its scores."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ...ciphers import Entry
from ..kernels.automaton import SKIP
from .chance import chance_score

if TYPE_CHECKING:
    from .problem import Problem

SKIP_COST = 3.0
PROMISING_FIT = 0.08
"""Below this a key is noise, and the costly last steps are spared."""


@dataclass(frozen=True, eq=False)
class Candidate:
    """A key, as entries of a code and a unit, with its reading of the cipher."""

    problem: Problem
    codes: np.ndarray
    units: np.ndarray
    tokens: np.ndarray
    """The cipher as a run of entries, CUTs and SKIPs."""
    counts: np.ndarray
    likelihood: float
    """Of the cipher, given the key."""
    key_cost: float
    naming_cost: float
    """The part of `key_cost` that says which runs of symbols are codes."""
    hint_bonus: float = 0.0

    @property
    def score(self) -> float:
        return self.likelihood - self.key_cost + self.hint_bonus

    @cached_property
    def chance_of_codes(self) -> float:
        """log10 probability of the cipher if the key's codes fell at random."""
        skips = np.count_nonzero(self.tokens == SKIP)
        return float(chance_score(self.counts[self.counts > 0]) - SKIP_COST * skips - self.problem.gap_cost)

    @property
    def gain(self) -> float:
        """How much likelier the key makes the cipher than the frequencies of its symbols or codes do."""
        return self.likelihood - max(self.chance_of_codes, self.problem.chance_score)

    @property
    def fit(self) -> float:
        """The gain for each code, as a share of a letter's entropy. Real text gives 0.2 to 0.4."""
        # A polyphone hides about half of what the language could tell.
        visible = 0.5 if self.problem.design.name == "polyphonic" else 1.0
        return self.gain / max(int(self.counts.sum()), 1) / (visible * self.problem.letter_entropy)

    @property
    def reads(self) -> bool:
        """Whether the key is right in the main."""
        return self.fit > 2 * PROMISING_FIT and self.gain > 1.5 * self.key_cost

    @cached_property
    def uses(self) -> dict[str, int]:
        counts = np.bincount(self.codes, self.counts)
        return {self.problem.table.names[code]: int(counts[code]) for code in np.flatnonzero(counts)}

    @cached_property
    def entries(self) -> dict[str, Entry]:
        """The codes that the reading uses, a polyphone's commonest letter first."""
        units_of: dict[int, list[int]] = {}
        for entry in np.argsort(-self.counts, kind="stable")[: np.count_nonzero(self.counts)]:
            units_of.setdefault(self.codes[entry], []).append(self.units[entry])
        return {self.problem.table.names[code]: self.problem.units.entry(units) for code, units in units_of.items()}

    @cached_property
    def reading(self) -> str:
        """The plaintext in the model's spelling, without the unknown words."""
        units = self.problem.units
        pieces = [""]
        for unit in self.units[self.tokens[self.tokens >= 0]].tolist():
            if unit != units.null and unit != units.open:
                pieces.append(pieces[-1][-1:] if unit == units.repeat else units.texts[unit])
        return "".join(pieces)
