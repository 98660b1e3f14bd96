"""Adding, moving and dropping a key's codes, each change judged by dividing the whole text again."""

import numpy as np

from .annealing import Effort
from .estimation import estimate, soften
from .problem import Candidate
from .tables import lane_letters

MOST_ADDITIONS = 12
MOST_ROUNDS = 4


def revise_inventory(candidate: Candidate, effort: Effort) -> Candidate:
    problem = candidate.problem
    is_polyphonic = problem.design.name == "polyphonic"
    for _ in range(MOST_ROUNDS):
        before = candidate.score
        candidate = _drop_codes(_add_codes(candidate, effort), effort)
        if not is_polyphonic:
            candidate = problem.score(candidate.codes, candidate.units, candidate.tokens, problem.units.everything)
            candidate = problem.divide(candidate.codes, candidate.units, candidate.counts)
        if candidate.score < before + 2 or effort.halted:
            break
    return candidate


def _add_codes(candidate: Candidate, effort: Effort) -> Candidate:
    """Try the assignments that a softened key makes most use of, each beside the letter's codes and in their place."""
    problem = candidate.problem
    is_polyphonic = problem.design.name == "polyphonic"
    letters = lane_letters(problem.model)
    wanted = estimate(problem, soften(candidate, 0.1), effort, order=3, batches=0, passes=3).letters[:, : len(letters)]
    wanted[~problem.is_open] = 0
    for code, unit in zip(candidate.codes[candidate.counts > 0], candidate.units[candidate.counts > 0], strict=True):
        wanted[code, letters == unit if is_polyphonic else slice(None)] = 0
    urgency = wanted / np.sqrt(problem.table.counts[:, None] + 1.0)
    for index in np.argsort(-urgency, axis=None, kind="stable")[:MOST_ADDITIONS]:
        code, lane = np.unravel_index(index, wanted.shape)
        if wanted[code, lane] < 0.5 or effort.halted:
            break
        beside = (candidate.codes != code) | is_polyphonic
        instead = beside & ((candidate.units != letters[lane]) | ~problem.is_open[candidate.codes])
        trials = [
            problem.divide(
                np.append(candidate.codes[kept], code),
                np.append(candidate.units[kept], letters[lane]),
                np.append(candidate.counts[kept], 2 * wanted[code, lane]),
            )
            for kept in ([beside, instead] if is_polyphonic else [beside])
        ]
        candidate = max([candidate, *trials], key=lambda trial: trial.score)
    return candidate


def _drop_codes(candidate: Candidate, effort: Effort) -> Candidate:
    """Try the key without each of its rarer entries, the rarest first."""
    problem = candidate.problem
    rarest = np.argsort(candidate.counts, kind="stable")
    rarest = rarest[candidate.counts[rarest] < 0.03 * candidate.counts.sum()]
    for code, unit in zip(candidate.codes[rarest], candidate.units[rarest], strict=True):
        if code not in problem.locks and not effort.halted:
            kept = (candidate.codes != code) | (candidate.units != unit)
            trial = problem.divide(candidate.codes[kept], candidate.units[kept], candidate.counts[kept])
            candidate = trial if trial.score >= candidate.score else candidate
    return candidate
