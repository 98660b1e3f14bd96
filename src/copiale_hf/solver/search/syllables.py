"""Keys in which many codes are syllables. Single letters never read there, but bring the key near enough to climb."""

import numpy as np

from .annealing import Effort
from .candidate import PROMISING_FIT, Candidate

USES_FOR_A_SYLLABLE = 10
"""With fewer uses of the mean code, syllables fit anything."""
MARKED_SHARE = 0.03
SHAKES, SHAKEN_SHARE = 6, 0.3


def with_syllables(candidate: Candidate, effort: Effort, pinned: np.ndarray | None = None) -> Candidate:
    units = candidate.problem.units
    codes = np.count_nonzero(candidate.counts)
    if not 2 * len(units.letters) < codes < candidate.counts.sum() / USES_FOR_A_SYLLABLE:
        return candidate
    candidate = _climb(candidate, pinned)
    if len(candidate.problem.design.lengths) > 1 and candidate.fit > 0:
        candidate = max([candidate, *_with_marked_pairs(candidate)], key=lambda each: each.score)
    for _ in range(SHAKES):
        if effort.halted or candidate.fit < PROMISING_FIT or candidate.reads:
            break
        candidate = max(candidate, _shaken(candidate, effort, pinned), key=lambda each: each.score)
    return candidate


def _climb(candidate: Candidate, pinned: np.ndarray | None = None) -> Candidate:
    """Nulls and unknown words are no options: they would take every code that does not fit yet."""
    problem = candidate.problem
    kept = (candidate.units == problem.units.null) | (False if pinned is None else pinned)
    return problem.score(candidate.codes, candidate.units, candidate.tokens, problem.units.syllables, kept)


def _shaken(candidate: Candidate, effort: Effort, pinned: np.ndarray | None) -> Candidate:
    """Forget some entries at once, so that wrong ones which support each other can all change."""
    problem = candidate.problem
    forgotten = (effort.rng.random(len(candidate.units)) < SHAKEN_SHARE) & problem.is_open[candidate.codes]
    forgotten &= (candidate.units != problem.units.null) & (True if pinned is None else ~pinned)
    units = np.where(forgotten, problem.units.open, candidate.units)
    return _climb(_climb(problem.score(candidate.codes, units, candidate.tokens), ~forgotten), pinned)


def _with_marked_pairs(candidate: Candidate) -> list[Candidate]:
    """The key in which every marked digit begins a pair, and the one in which it ends one."""
    problem, table = candidate.problem, candidate.problem.table
    is_marked = np.isin(table.symbols, problem.stream.marked)
    if is_marked.mean() < MARKED_SHARE:
        return []
    sides = table.at[is_marked, 1], table.at[np.roll(is_marked, -1), 1]
    is_replaced = np.isin(candidate.codes, np.concatenate([problem.stream.marked, *sides]))
    kept = ~(is_replaced & problem.is_open[candidate.codes])
    trials = []
    for side in sides:
        pairs = np.unique(side[side >= 0])
        pairs = pairs[(table.counts[pairs] > 1) & problem.is_open[pairs]]
        trial = problem.divide(
            np.append(candidate.codes[kept], pairs),
            np.append(candidate.units[kept], np.full(len(pairs), problem.units.open)),
            np.append(candidate.counts[kept], 10 * table.counts[pairs]),
        )
        for _ in range(2):
            trial = _climb(trial)
            trial = problem.divide(trial.codes, trial.units, trial.counts)
        trials.append(trial)
    return trials
