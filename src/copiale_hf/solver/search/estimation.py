"""Learning the division and the key together, by expectation-maximisation over soft assignments."""

from typing import NamedTuple

import numpy as np

from ..kernels.forward_backward import count_expected_uses
from ..kernels.lanes import WIDTH
from .annealing import Effort
from .candidate import Candidate
from .problem import Problem
from .tables import lane_letters, lane_prior, markov_chain

BATCH_SYMBOLS = 600
STARTS = 4
STEP = 0.7
"""The weight of a batch against all before it. The noise of small batches shakes a key out of local optima."""
STRAY_RATE = 2e-4
"""Any symbol may be a slip of the pen, so that every fragment has some reading."""


class SoftKey(NamedTuple):
    """Expected uses of each code."""

    letters: np.ndarray
    """(codes, WIDTH), by lane."""
    nulls: np.ndarray
    likelihood: float = 0.0


def estimate_afresh(problem: Problem, effort: Effort) -> SoftKey:
    """Half of all starts exchange vowels and consonants for good, so several race with bigrams and the best goes on."""
    pair_weight = effort.rng.uniform(0.55, 0.8)
    starts = (_random_soft_key(problem, effort.rng) for _ in range(STARTS + 2 * effort.level))
    keys = (estimate(problem, start, effort, order=2, batches=60, pair_weight=pair_weight) for start in starts)
    best = max(keys, key=lambda key: key.likelihood)
    return estimate(problem, best, effort, order=3, batches=60 + 40 * effort.level, pair_weight=pair_weight)


def _random_soft_key(problem: Problem, rng: np.random.Generator) -> SoftKey:
    counts = problem.table.counts
    shares = rng.gamma(2, 0.25, (len(counts), WIDTH)) * 10 ** np.maximum(lane_prior(problem.model), -20)
    return SoftKey(counts[:, None] * shares, counts * (problem.table.lengths == 1) * 0.03)


def soften(candidate: Candidate, doubt: float) -> SoftKey:
    """The candidate's uses, with a share `doubt` of each code's occurrences spread over all letters."""
    problem = candidate.problem
    letters = doubt * problem.table.counts[:, None] * np.ones(WIDTH) / WIDTH
    nulls = doubt * problem.table.counts * (problem.table.lengths == 1) / WIDTH
    lanes = _lanes(problem)[candidate.units]
    np.add.at(letters, (candidate.codes[lanes >= 0], lanes[lanes >= 0]), candidate.counts[lanes >= 0])
    np.add.at(nulls, candidate.codes[lanes < 0], candidate.counts[lanes < 0])
    return SoftKey(letters, nulls)


def estimate(
    problem: Problem, key: SoftKey, effort: Effort, order: int, batches: int, passes: int = 1, pair_weight: float = 0.7
) -> SoftKey:
    """Improve the key on random batches, and then on the whole text.

    Where lengths vary, any pair fits a little better than its two symbols do. `pair_weight` handicaps pairs, so that
    only those survive which fit much better.
    """
    table = problem.table
    allowed, may_be_null = _allowed(problem)
    chain, stray_rates = markov_chain(problem.model, order), STRAY_RATE * (table.lengths == 1)
    parts = max(len(table.symbols) // BATCH_SYMBOLS, 1)
    spans = effort.rng.permutation(table.spans)
    handicaps = np.where(table.lengths > min(problem.design.lengths), pair_weight, 1.0)[:, None]
    letters, nulls, likelihood = key
    for turn in range(batches + passes):
        if effort.halted:
            break
        null_rates = nulls * may_be_null / (nulls.sum() + letters.sum() + 1) + stray_rates
        emissions = (letters + 0.02) * allowed
        emissions *= handicaps * max(1 - null_rates.sum(), 0.05) / (emissions.sum(axis=0) + 1e-9)
        seen = np.zeros(letters.shape, np.float32), np.zeros(len(nulls), np.float32)
        likelihood = count_expected_uses(
            table.at,
            spans[turn % parts :: parts].copy() if turn < batches else spans,
            *chain,
            emissions.astype(np.float32),
            null_rates.astype(np.float32),
            *seen,
        )
        step, scale = (STEP, STEP * parts) if turn < batches else (1, 1)
        letters, nulls = (1 - step) * letters + scale * seen[0], (1 - step) * nulls + scale * seen[1]
    return SoftKey(letters * allowed, nulls * may_be_null, likelihood)


def harden(problem: Problem, key: SoftKey) -> Candidate:
    """The reading through the assignments that the soft key favours."""
    letters = lane_letters(problem.model)
    uses = np.column_stack([key.letters[:, : len(letters)], key.nulls])
    uses[list(problem.locks), :] = 0
    if problem.design.name == "polyphonic":
        chosen = (uses >= 0.5 * uses.max(axis=0)) & (uses > 0.5)
        chosen[:, -1] = uses[:, -1] > 0.4 * uses.sum(axis=1)
        chosen[np.arange(len(uses)), uses.argmax(axis=1)] |= uses.sum(axis=1) > 2
        codes, columns = np.nonzero(chosen)
        counts = uses[codes, columns]
    else:
        totals, is_variable = uses.sum(axis=1), len(problem.design.lengths) > 1
        # Where codes overlap, a real one accounts for a fair share of the places where its symbols stand.
        least = np.maximum(2.5, 0.06 * problem.table.counts) if is_variable else 0.6
        codes = np.flatnonzero(totals >= np.where(problem.is_open, least, 0.1 * problem.table.counts + 1))
        columns, counts = uses[codes].argmax(axis=1), totals[codes]
    units = np.append(letters, problem.units.null)[columns]
    locks = np.array([(code, unit) for code, units in problem.locks.items() for unit in units])
    lock_counts = key.letters[locks[:, 0]].sum(axis=1) + key.nulls[locks[:, 0]]
    return problem.divide(np.append(codes, locks[:, 0]), np.append(units, locks[:, 1]), np.append(counts, lock_counts))


def _lanes(problem: Problem) -> np.ndarray:
    """The lane of each unit; -1 for those that the estimation can only pass over, like nulls."""
    lanes = np.full(len(problem.units.texts), -1)
    lanes[lane_letters(problem.model)] = np.arange(len(lane_letters(problem.model)))
    return lanes


def _allowed(problem: Problem) -> tuple[np.ndarray, np.ndarray]:
    allowed = np.outer(
        problem.is_open & (problem.table.counts > 0), np.arange(WIDTH) < len(lane_letters(problem.model))
    )
    may_be_null = problem.table.lengths == 1
    lanes = _lanes(problem)
    for code, units in problem.locks.items():
        allowed[code, lanes[units][lanes[units] >= 0]] = True
        may_be_null[code] = (lanes[units] < 0).any()
    return allowed, may_be_null
