"""Finding a letter for each code of a text that is already divided."""

from dataclasses import dataclass

import numpy as np

from ..kernels.gibbs import sample_letters
from .candidate import Candidate
from .tables import lane_letters, lane_prior, sampling_tables

FEWEST_SAMPLED, SAMPLED_FOR_A_CODE = 1000, 25
"""More text than this makes a sweep slower and no better."""
BASE_HEAT, HEAT_FOR_A_USE = 0.3, 0.235
"""A key forms at a temperature that grows with the mean number of uses of a code."""
HOPELESS_FIT = -0.1


@dataclass(frozen=True)
class Effort:
    """One restart's means."""

    rng: np.random.Generator
    level: int
    """From 0; each level is longer."""
    halt: np.ndarray
    """One flag, set by another thread when the search must end."""
    bar: float = -np.inf
    """The best score so far."""

    @property
    def halted(self) -> bool:
        return bool(self.halt[0])


def anneal(
    start: Candidate,
    effort: Effort,
    sweeps: int,
    order: int = 4,
    heat: tuple[float, float] = (1.3, 0.9),
    pinned: np.ndarray | None = None,
    blended: bool = True,
) -> Candidate:
    """Sample letters from `start` on, cooling over `heat` and then quenching. Other units and `pinned` entries stay."""
    problem, units = start.problem, start.units.copy()
    letters = lane_letters(problem.model)
    cut, entries = len(letters), len(units)
    lane_of = np.full(len(problem.units.texts), cut, np.int32)
    lane_of[letters] = np.arange(cut)
    lanes = np.append(lane_of[units], np.int32(cut))

    text = np.where(start.tokens >= 0, start.tokens, entries)
    text = text[np.append(units != problem.units.null, True)[text]]
    size = max(FEWEST_SAMPLED, SAMPLED_FOR_A_CODE * int(np.count_nonzero(start.counts)))
    offset = effort.rng.integers(max(len(text) - size, 0) + 1)
    text = np.pad(text[offset : offset + size], order - 1, constant_values=entries).astype(np.int32)
    counts = np.bincount(text)[:entries]
    is_free = (counts > 0) & (lanes[:entries] != cut) & problem.is_open[start.codes]
    free = np.flatnonzero(is_free if pinned is None else is_free & ~pinned)

    uses = counts.sum() / max(int(np.count_nonzero(counts)), 1)
    forming = BASE_HEAT + HEAT_FOR_A_USE * uses
    hottest = forming * heat[0] * np.clip(np.cbrt(uses / 6), 1, 1.6)  # common codes freeze first
    quench = np.geomspace(forming * heat[1], 0.4, int(np.clip(sweeps // 12, 8, 100)))
    for temperatures in (np.linspace(hottest, forming * heat[1], sweeps), quench):
        sharing = np.zeros(len(temperatures))
        if problem.design.name == "simple":
            sharing += 2 * forming if temperatures is not quench else np.geomspace(2, 8, len(quench)) * forming
        sample_letters(
            sampling_tables(problem.model, order, blended),
            cut + 1,
            text,
            lanes,
            free,
            lane_prior(problem.model),
            problem.evenness,
            problem.log_gamma,
            temperatures,
            sharing,
            effort.rng.random((len(temperatures), len(free)), np.float32),
            effort.halt if temperatures is not quench and blended else np.zeros(1, bool),
        )
    units[free] = letters[lanes[free]]
    sampled = problem.score(start.codes, units, start.tokens)
    if sampled.fit < HOPELESS_FIT:
        return sampled
    return problem.score(start.codes, units, start.tokens, problem.units.letters, pinned)


def scrambled(candidate: Candidate, rng: np.random.Generator) -> Candidate:
    """The same division, with a random letter for each open code that is not a null."""
    problem = candidate.problem
    keeps = ~problem.is_open[candidate.codes] | (candidate.units == problem.units.null)
    units = np.where(keeps, candidate.units, rng.choice(lane_letters(problem.model), len(keeps)))
    return problem.score(candidate.codes, units, candidate.tokens)
