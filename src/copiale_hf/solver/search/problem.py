"""A cipher under one hypothesis about its design and language, and the scoring of keys for it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...ciphers import SPACE, Entry
from ...language import NgramModel, load_language
from ..kernels.automaton import SKIP
from ..kernels.beam import divide
from ..kernels.polish import polish
from .candidate import SKIP_COST, Candidate
from .chance import chance_score, homophone_score
from .codes import CodeTable
from .stream import GAP, Hint, Stream
from .tables import Automaton, automaton, full_order, log_gamma
from .units import Units, common_groups

BEAM_WIDTH, BEAM_MARGIN = 16, 6.0
FORBIDDEN = 1000.0
MOST_GLOSSES = 8
DOUBTED_BELOW = 1e-8


class Design(NamedTuple):
    name: str
    lengths: tuple[int, ...] = (1,)
    """Of the codes for letters, in symbols."""

    @property
    def is_substitution(self) -> bool:
        return self.name in ("simple", "homophonic")


@dataclass(frozen=True, eq=False)
class Problem:
    stream: Stream
    design: Design
    language: str
    spaced: bool
    known: Mapping[str, Entry]
    ignores_gaps: bool = False
    """Whether a spaced model passes over the transcription's word gaps, which may be accidents of the pen."""

    @property
    def form(self) -> tuple[Design, bool, bool]:
        """The hypothesis, without its language."""
        return self.design, self.spaced, self.ignores_gaps

    @property
    def heeds_gaps(self) -> bool:
        return self.spaced and self.stream.has_gaps and not self.ignores_gaps

    @property
    def starts_cold(self) -> bool:
        """In digits, a null does the work of an unknown word break; a key found in that way is tried with spaces."""
        return self.design.is_substitution or not self.spaced or self.heeds_gaps

    @cached_property
    def model(self) -> NgramModel:
        return load_language(self.language, self.spaced)

    @cached_property
    def automaton(self) -> Automaton:
        return automaton(self.model, full_order(self.model))

    @cached_property
    def units(self) -> Units:
        return Units(self.model, common_groups(load_language(self.language, True)), self.known.values())

    @cached_property
    def table(self) -> CodeTable:
        return CodeTable(self.stream, self.design.lengths, self.known, with_gaps=self.heeds_gaps)

    @cached_property
    def locks(self) -> dict[int, list[int]]:
        """The units of the codes that are known."""
        known = {**self.known, SPACE: Entry.of(" ")}
        return {self.table.numbers[code]: self.units.of(known[code]) for code in known if code in self.table.numbers}

    @cached_property
    def is_open(self) -> np.ndarray:
        """For each code: whether the search may give it a letter."""
        is_open = np.isin(self.table.lengths, self.design.lengths)
        is_open[list(self.locks)] = False
        return is_open

    @cached_property
    def hints(self) -> list[Hint]:
        """The cribs and the longest interlinear passages, in the model's spelling."""
        hints = [hint._replace(text=self.model.normalize(hint.text)) for hint in self.stream.hints]
        glosses = sorted((hint for hint in hints if not hint.is_crib), key=lambda hint: -len(hint.text))
        return [hint for hint in [hint for hint in hints if hint.is_crib] + glosses[:MOST_GLOSSES] if hint.text]

    @cached_property
    def evenness(self) -> int:
        """A scribe spreads homophones evenly, which matters only where each is rare."""
        return 8 if self.stream.length < 12 * self.stream.distinct else 1

    @cached_property
    def log_gamma(self) -> np.ndarray:
        return log_gamma(2 * len(self.stream.symbols) + self.evenness * (len(self.table.names) + 64) + 256)

    @cached_property
    def letter_entropy(self) -> float:
        scores = self.model.dense(1)
        return max(float(-(10**scores * scores).sum()), 0.1)

    @cached_property
    def gap_cost(self) -> float:
        """Word gaps that are passed over are paid for as if they fell by chance."""
        gaps = len(self.stream.symbols) - len(self.table.symbols)
        return -chance_score(np.array([gaps, self.stream.length])) if gaps else 0.0

    @cached_property
    def chance_score(self) -> float:
        singles = self.table.counts[: len(self.stream.names)]
        return chance_score(singles[singles > 0]) - self.gap_cost

    @cached_property
    def _costs(self) -> tuple[np.ndarray, np.ndarray]:
        """Of giving a code each unit, and of giving a unit a second code."""
        costs, sharing = self.units.costs.copy(), np.zeros(len(self.units.costs))
        if self.design.name == "simple":
            letters = len(self.units.letters)
            choices = np.arange(letters, 0, -1)[: self.stream.distinct]
            costs[self.units.letters], sharing[1 : self.units.null] = np.log10(choices).mean(), FORBIDDEN
        return costs, sharing

    def with_stream(self, stream: Stream) -> Problem:
        return replace(self, stream=stream)

    def divide(self, codes: np.ndarray, units: np.ndarray, counts: np.ndarray) -> Candidate:
        """The best reading through these entries, whose `counts` weigh the choice among them."""
        by_code = np.argsort(codes, kind="stable")
        codes, units, counts = codes[by_code], units[by_code].astype(np.int32), counts[by_code] + 0.5
        occasions = np.maximum(np.bincount(units, counts)[units], self.units.rates[units] * counts.sum())
        tokens = np.empty(len(self.table.at), np.int32)
        _, begin = divide(
            *self.automaton,
            self.units.spellings,
            self.table.at,
            np.searchsorted(codes, np.arange(len(self.table.names) + 1)),
            units,
            np.log10(counts / occasions),
            SKIP_COST,
            BEAM_WIDTH,
            BEAM_MARGIN,
            tokens,
        )
        return self.score(codes, units, tokens[begin:])

    def score(
        self,
        codes: np.ndarray,
        units: np.ndarray,
        tokens: np.ndarray,
        options: np.ndarray | None = None,
        pinned: np.ndarray | None = None,
    ) -> Candidate:
        """The candidate for this reading; with `options`, after each entry not `pinned` has taken the best of them."""
        counts = np.bincount(tokens[tokens >= 0], minlength=len(codes))
        used = counts > 0
        units = units.astype(np.int32)
        is_free = used & self.is_open[codes] & (True if pinned is None else ~pinned) & (options is not None)
        likelihood, _ = self._polish(tokens, units, counts, is_free, self.units.letters if options is None else options)
        likelihood += homophone_score(counts[used], self.evenness)
        likelihood -= SKIP_COST * int(np.count_nonzero(tokens == SKIP)) + self.gap_cost
        # Naming a code takes about one digit a symbol.
        naming_cost = 0.0 if self.design.is_substitution else float(self.table.lengths[codes[used]].sum())
        key_cost = float(self._costs[0][units[used]].sum()) + naming_cost
        candidate = Candidate(self, codes, units, tokens, counts, likelihood, key_cost, naming_cost)
        if not self.hints:
            return candidate
        bonus = sum(self._bonus(hint) for hint in self.hints if hint.text in candidate.reading)
        return replace(candidate, hint_bonus=bonus)

    def confidence(self, candidate: Candidate) -> np.ndarray:
        """The probability of each entry's unit, given the division and the rest of the key."""
        is_free = (candidate.counts > 0) & self.is_open[candidate.codes]
        reading = candidate.tokens, candidate.units.copy(), candidate.counts
        return self._polish(*reading, is_free, self.units.everything, may_change=False)[1]

    def second_opinions(self, candidate: Candidate) -> dict[str, str]:
        """The known letters that the rest of the key speaks strongly against, each with the letter that it prefers."""
        is_known = (candidate.counts > 0) & ~self.is_open[candidate.codes] & (candidate.units < self.units.null)
        is_known &= (candidate.codes != GAP) & (np.bincount(candidate.codes)[candidate.codes] == 1)
        if not is_known.any():
            return {}
        units = candidate.units.copy()
        reading = candidate.tokens, units, candidate.counts
        is_doubted = self._polish(*reading, is_known, self.units.letters, may_change=False)[1] < DOUBTED_BELOW
        self._polish(*reading, is_doubted, self.units.letters)
        changed = np.flatnonzero(units != candidate.units)
        return {self.table.names[candidate.codes[entry]]: self.units.texts[units[entry]] for entry in changed}

    def _polish(
        self,
        tokens: np.ndarray,
        units: np.ndarray,
        counts: np.ndarray,
        is_free: np.ndarray,
        options: np.ndarray,
        may_change: bool = True,
    ) -> tuple[float, np.ndarray]:
        free, confidence = np.flatnonzero(is_free), np.ones(len(units))
        costs, sharing = self._costs
        likelihood = polish(
            *self.automaton,
            self.units.spellings,
            costs,
            self.units.rates * counts.sum(),
            sharing,
            self.evenness,
            self.log_gamma,
            tokens,
            units,
            free[np.argsort(-counts[free], kind="stable")],
            options,
            may_change,
            confidence,
        )
        return float(likelihood), confidence

    def _bonus(self, hint: Hint) -> float:
        """Text that is known to be there need not be paid for; interlinear text is trusted half as far."""
        return len(hint.text) * self.letter_entropy * (1.0 if hint.is_crib else 0.5)
