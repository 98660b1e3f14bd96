"""One attempt at a problem: from a random key, or from a key that another hypothesis found."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ...ciphers import Entry
from .annealing import Effort, anneal, scrambled
from .candidate import PROMISING_FIT, Candidate
from .estimation import estimate, estimate_afresh, harden, soften
from .hints import apply_hints
from .inventory import revise_inventory
from .problem import Problem
from .syllables import with_syllables

EXTRAS_COST = 7.0
"""What a substitution must gain before it is believed to have any units besides letters."""
TOKENS_SWEPT = 200_000
"""At level 0; three times as many at each level above."""


def restart(problem: Problem, effort: Effort) -> Candidate:
    if problem.design.name == "polyphonic":
        return _finish(harden(problem, estimate_afresh(problem, effort)), effort)
    if not problem.design.is_substitution:
        return _finish(_with_syllables(_divide_and_solve(problem, effort), effort), effort)
    # Sampling knows only letters. Estimation finds frequent nulls too, but needs a long text.
    if effort.level and problem.stream.length > 12 * problem.stream.distinct and effort.rng.random() < 0.35:
        found = _divide_and_solve(problem, effort)
        return _finish(read_with(problem, found.entries), effort)
    order = 4 if effort.level < 2 or problem.evenness == 1 else 5
    candidate, pinned = _with_hints(_sample_afresh(_substitution(problem, {}), effort, order), effort)
    if problem.evenness > 1:
        # Where codes are rare, the highest order alone places the last letters best.
        exact = anneal(candidate, effort, 30 * 2**effort.level, order, (1.6, 1.0), pinned, blended=False)
        candidate = max(candidate, exact, key=_score)
    return _finish(_with_syllables(candidate, effort, pinned), effort, pinned)


def adopt(problem: Problem, entries: Mapping[str, Entry], effort: Effort) -> Candidate:
    """Start from a key that was found under another hypothesis."""
    candidate = read_with(problem, entries)
    if problem.spaced:
        breaks = {code: Entry.of(" ") for code, entry in entries.items() if entry.kind == "null"}
        candidate = max(candidate, read_with(problem, {**entries, **breaks}), key=_score)
    if _is_far_behind(candidate, effort, 0.25):
        return candidate
    if problem.design.name != "polyphonic":
        candidate = max(candidate, anneal(candidate, effort, 30, heat=(0.6, 0.4)), key=_score)
    return _finish(candidate, effort)


def read_with(problem: Problem, entries: Mapping[str, Entry]) -> Candidate:
    """The reading through a key, without any search."""
    numbers = problem.table.numbers
    units = {numbers[code]: problem.units.of(entry) for code, entry in entries.items() if code in numbers}
    if problem.design.is_substitution:
        return _substitution(problem, units)
    units = {code: each if problem.is_open[code] else [problem.units.null] for code, each in units.items()}
    pairs = np.array([(code, unit) for code, each in (units | problem.locks).items() for unit in each])
    first = problem.divide(pairs[:, 0], pairs[:, 1], problem.table.counts[pairs[:, 0]])
    return problem.divide(first.codes, first.units, first.counts)


def _substitution(problem: Problem, units: dict[int, list[int]]) -> Candidate:
    """An entry for each symbol; those without a unit take the commonest letter."""
    units = units | problem.locks
    commonest = [1 + int(problem.model.dense(1)[1:].argmax())]
    codes = np.arange(len(problem.stream.names))
    return problem.score(
        codes, np.array([units.get(code, commonest)[0] for code in codes.tolist()]), problem.table.symbols
    )


def _sample_afresh(start: Candidate, effort: Effort, order: int = 4) -> Candidate:
    """Where codes are common, a run soon settles on a key for good, so several short runs beat a long one."""
    runs = 1 if start.problem.evenness > 1 else 3 * 2**effort.level
    sweeps = TOKENS_SWEPT * 3**effort.level // np.clip(start.counts.sum(), 200, 1500) // runs * min(runs, 2)
    found = []
    for _ in range(runs):
        found.append(anneal(scrambled(start, effort.rng), effort, sweeps, order))
        if effort.halted or found[-1].reads:
            break
    return max(found, key=_score)


def _divide_and_solve(problem: Problem, effort: Effort) -> Candidate:
    """Estimation finds most code boundaries even when its letters are wrong, and sampling then finds the letters."""
    candidate = harden(problem, estimate_afresh(problem, effort))
    for _ in range(1 + effort.level):
        trials = [candidate, anneal(candidate, effort, 10, heat=(0.5, 0.4))]
        if not trials[1].reads:
            trials.append(_sample_afresh(candidate, replace(effort, level=effort.level // 2)))
        candidate, _ = _with_hints(max(trials, key=_score), effort)
        if effort.halted or len(trials) == 2:
            break
        softened = estimate(problem, soften(candidate, 0.1), effort, order=3, batches=20)
        candidate = max(candidate, harden(problem, softened), key=_score)
    return candidate


def _with_hints(candidate: Candidate, effort: Effort) -> tuple[Candidate, np.ndarray]:
    """Interlinear plaintext is tried only while the cipher does not read by itself."""
    hints = [hint for hint in candidate.problem.hints if hint.is_crib or not candidate.reads]
    return apply_hints(candidate, effort, hints)


def _with_syllables(candidate: Candidate, effort: Effort, pinned: np.ndarray | None = None) -> Candidate:
    is_needless = not effort.level or effort.halted or candidate.reads
    return candidate if is_needless else with_syllables(candidate, effort, pinned)


def _finish(candidate: Candidate, effort: Effort, pinned: np.ndarray | None = None) -> Candidate:
    problem = candidate.problem
    hopeless = candidate.fit < PROMISING_FIT or _is_far_behind(candidate, effort, 0.1)
    if not problem.design.is_substitution:
        return candidate if hopeless else revise_inventory(candidate, effort)
    hopeless |= candidate.gain < 0.8 * candidate.key_cost or effort.halted
    if hopeless and problem.design.name != "simple":
        return candidate
    extended = problem.score(candidate.codes, candidate.units, candidate.tokens, problem.units.everything, pinned)
    return extended if extended.score > candidate.score + EXTRAS_COST else candidate


def _is_far_behind(candidate: Candidate, effort: Effort, margin_for_a_code: float) -> bool:
    return bool(candidate.score < effort.bar - margin_for_a_code * candidate.counts.sum())


def _score(candidate: Candidate) -> float:
    return candidate.score
