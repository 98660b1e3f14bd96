"""One attempt at a problem: from a random key, or from a key that another hypothesis found."""

from collections.abc import Mapping

import numpy as np

from ...ciphers import Entry
from .annealing import Effort, anneal, scrambled
from .estimation import estimate, harden, random_soft_key, soften
from .hints import apply_hints
from .inventory import revise_inventory
from .problem import Candidate, Problem
from .stream import Stream

PROMISING_FIT = 0.08
"""Below this a key is noise, and the costly last steps are spared."""
EXTRAS_COST = 4.0
"""What a substitution must gain before it is believed to have any units besides letters."""
TOKENS_SWEPT = 200_000
"""At level 0; three times as many at each level above."""


def restart(problem: Problem, effort: Effort) -> Candidate:
    if problem.design.name == "polyphonic":
        key = estimate(problem, random_soft_key(problem, effort.rng), effort, order=2, batches=60, passes=0)
        return _finish(harden(problem, estimate(problem, key, effort, order=3, batches=30 + 20 * effort.level)), effort)
    if not problem.design.is_substitution:
        return _finish(_divide_and_solve(problem, effort), effort)
    # Sampling knows only letters. Estimation finds frequent nulls too, but needs a long text.
    if effort.level and problem.stream.length > 12 * problem.stream.distinct and effort.rng.random() < 0.35:
        found = _divide_and_solve(problem, effort)
        return adopt(problem, found.entries, effort)
    start = scrambled(_substitution(problem, {}), effort.rng)
    sweeps = TOKENS_SWEPT * 3**effort.level // np.clip(problem.stream.length, 200, 1500)
    order = 4 if effort.level < 2 else 5
    candidate, pinned = _with_hints(anneal(start, effort, sweeps, order), effort)
    if problem.evenness > 1:
        # Where codes are rare, the highest order alone places the last letters best.
        exact = anneal(candidate, effort, 30 * 2**effort.level, order, (1.6, 1.0), pinned, blended=False)
        candidate = max(candidate, exact, key=_score)
    return _finish(candidate, effort, pinned)


def adopt(problem: Problem, entries: Mapping[str, Entry], effort: Effort) -> Candidate:
    """Start from a key for another language, or for a part of the text."""
    candidate = read_with(problem, entries)
    if problem.design.name != "polyphonic":
        warmed = anneal(candidate, effort, 30, heat=(0.6, 0.4))
        candidate = max(candidate, warmed, key=lambda each: each.score)
    return _finish(candidate, effort)


def extend_to(stream: Stream, candidate: Candidate) -> Candidate:
    """The key that was found in the first part of `stream`, completed on the whole."""
    if stream is candidate.problem.stream:
        return candidate
    problem = candidate.problem.with_stream(stream)
    whole = read_with(problem, candidate.entries)
    if problem.design.name == "polyphonic" or candidate.fit < PROMISING_FIT:
        return whole
    return problem.score(whole.codes, whole.units, whole.tokens, problem.units.everything)


def read_with(problem: Problem, entries: Mapping[str, Entry]) -> Candidate:
    """The reading through a key, without any search."""
    numbers = problem.table.numbers
    units = {numbers[code]: problem.units.of(entry) for code, entry in entries.items() if code in numbers}
    if problem.design.is_substitution:
        return _substitution(problem, units)
    pairs = np.array([(code, unit) for code, each in (units | problem.locks).items() for unit in each])
    first = problem.divide(pairs[:, 0], pairs[:, 1], problem.table.counts[pairs[:, 0]])
    return problem.divide(first.codes, first.units, first.counts)


def _substitution(problem: Problem, units: dict[int, list[int]]) -> Candidate:
    """An entry for each symbol; those without a unit take the commonest letter."""
    units = units | problem.locks
    commonest = [1 + int(problem.model.dense(1)[1:].argmax())]
    codes = np.arange(len(problem.stream.names))
    return problem.score(codes, np.array([units.get(code, commonest)[0] for code in codes]), problem.table.symbols)


def _divide_and_solve(problem: Problem, effort: Effort) -> Candidate:
    """Estimation finds most code boundaries even when its letters are wrong, and sampling then finds the letters."""
    key, batches = random_soft_key(problem, effort.rng), 60 + 40 * effort.level
    key = estimate(problem, key, effort, order=2, batches=batches, pair_weight=effort.rng.uniform(0.4, 0.7))
    candidate = harden(problem, key, order=2)
    for turn in range(2 + effort.level):
        sweeps = 80 * 2**effort.level
        fresh = anneal(scrambled(candidate, effort.rng), effort, sweeps)
        candidate, _ = _with_hints(max(fresh, anneal(candidate, effort, 10, heat=(0.5, 0.4)), key=_score), effort)
        softened = estimate(problem, soften(candidate, 0.1), effort, order=3, batches=8)
        candidate = max(candidate, harden(problem, softened), key=_score)
        if effort.halted or (turn and candidate.fit > 2 * PROMISING_FIT):
            break
    return candidate


def _with_hints(candidate: Candidate, effort: Effort) -> tuple[Candidate, np.ndarray]:
    """Interlinear plaintext is tried only while the cipher does not read by itself."""
    reads = candidate.gain > candidate.key_cost and candidate.fit > 2 * PROMISING_FIT
    return apply_hints(candidate, effort, [hint for hint in candidate.problem.hints if hint.is_crib or not reads])


def _finish(candidate: Candidate, effort: Effort, pinned: np.ndarray | None = None) -> Candidate:
    problem = candidate.problem
    hopeless = candidate.fit < PROMISING_FIT or candidate.score < effort.bar - 0.08 * candidate.counts.sum()
    if not problem.design.is_substitution:
        return candidate if hopeless else revise_inventory(candidate, effort)
    hopeless |= candidate.gain < 0.8 * candidate.key_cost or effort.halted
    if hopeless and problem.design.name != "simple":
        return candidate
    extended = problem.score(candidate.codes, candidate.units, candidate.tokens, problem.units.everything, pinned)
    return extended if extended.score > candidate.score + EXTRAS_COST else candidate


def _score(candidate: Candidate) -> float:
    return candidate.score
