"""Adding, moving and dropping a key's codes, each change judged by dividing the whole text again."""

import numpy as np

from .annealing import Effort
from .candidate import Candidate
from .estimation import estimate, soften
from .tables import lane_letters

MOST_ADDITIONS, TRIES_FOR_A_MISSING_LETTER = 12, 4
MOST_ROUNDS = 4
PAIR_TOLL = 0.6
"""What each use of a pair must gain where its digits could be read singly. A true pair gains about 2; one that only
fits the text's habits, such as a vowel with the null after it, far less."""
CLEAR_LOSS = 4.0
"""A change that loses this much to a key that reads is not tried again."""

Entries = set[tuple[int, int]]


def revise_inventory(candidate: Candidate, effort: Effort) -> Candidate:
    problem = candidate.problem
    is_polyphonic = problem.design.name == "polyphonic"
    useless: Entries = set()
    needed: Entries = set()
    for _ in range(MOST_ROUNDS):
        before = _merit(candidate)
        candidate = _drop_codes(_add_codes(candidate, effort, useless), effort, needed)
        if is_polyphonic:
            candidate = _find_nulls(candidate)
        else:
            candidate = problem.score(candidate.codes, candidate.units, candidate.tokens, problem.units.everything)
            candidate = problem.divide(candidate.codes, candidate.units, candidate.counts)
        if _merit(candidate) < before + 2 or effort.halted:
            break
    return candidate


def _merit(candidate: Candidate) -> float:
    problem = candidate.problem
    is_longer = problem.table.lengths[candidate.codes] > min(problem.design.lengths)
    return candidate.score - PAIR_TOLL * candidate.counts[is_longer].sum()


def _loses_clearly(trial: Candidate, candidate: Candidate, loss: float = CLEAR_LOSS) -> bool:
    return candidate.reads and _merit(trial) < _merit(candidate) - loss


def _with_entry(candidate: Candidate, kept: np.ndarray, code: int, unit: int, count: float) -> Candidate:
    """The reading through the `kept` entries and one more."""
    return candidate.problem.divide(
        np.append(candidate.codes[kept], code),
        np.append(candidate.units[kept], unit),
        np.append(candidate.counts[kept], count),
    )


def _add_codes(candidate: Candidate, effort: Effort, useless: Entries) -> Candidate:
    """A polyphone's new letter is tried beside its old code and in its place; any other code as a group too."""
    problem = candidate.problem
    is_polyphonic = problem.design.name == "polyphonic"
    for code, letter, count in _proposals(candidate, effort):
        if effort.halted:
            break
        if (code, letter) in useless:
            continue
        beside = (candidate.codes != code) | is_polyphonic
        instead = beside & ((candidate.units != letter) | ~problem.is_open[candidate.codes])
        trials = [
            _with_entry(candidate, kept, code, letter, 2 * count)
            for kept in ([beside, instead] if is_polyphonic else [beside])
        ]
        trial = trials[0]
        if not is_polyphonic and trial.counts[trial.codes == code].sum() >= 3:
            trial = problem.score(trial.codes, trial.units, trial.tokens, problem.units.everything, trial.codes != code)
            if trial.units[trial.codes == code] != letter:
                trials.append(problem.divide(trial.codes, trial.units, trial.counts))
        if all(_loses_clearly(trial, candidate) for trial in trials):
            useless.add((code, letter))
        candidate = max([candidate, *trials], key=_merit)
    return candidate


def _proposals(candidate: Candidate, effort: Effort) -> list[tuple[int, int, float]]:
    """(code, letter, expected uses) that a softened key makes most use of, and the best for each letter it lacks."""
    problem, used = candidate.problem, candidate.counts > 0
    letters = lane_letters(problem.model)
    wanted = estimate(problem, soften(candidate, 0.1), effort, order=3, batches=0, passes=3).letters[:, : len(letters)]
    wanted[~problem.is_open] = 0
    for code, unit in zip(candidate.codes[used], candidate.units[used], strict=True):
        wanted[code, letters == unit if problem.design.name == "polyphonic" else slice(None)] = 0
    urgency = wanted / np.sqrt(problem.table.counts[:, None] + 1.0)
    ranked = np.argsort(-urgency, axis=None, kind="stable")[:MOST_ADDITIONS]
    pairs = [divmod(index, len(letters)) for index in ranked.tolist()]
    for lane in np.flatnonzero(~np.isin(letters, candidate.units[used])).tolist():
        pairs += [(code, lane) for code in np.argsort(-urgency[:, lane])[:TRIES_FOR_A_MISSING_LETTER].tolist()]
    return [
        (code, letters[lane], wanted[code, lane]) for code, lane in dict.fromkeys(pairs) if wanted[code, lane] > 0.3
    ]


def _find_nulls(candidate: Candidate) -> Candidate:
    """A null can pass for a polyphone whose letters all have other digits, and no change of one entry undoes that."""
    problem = candidate.problem
    for code in set(candidate.codes.tolist()) - set(problem.locks):
        kept = candidate.codes != code
        if np.isin(candidate.units[~kept], candidate.units[kept]).all():
            trial = _with_entry(candidate, kept, code, problem.units.null, candidate.counts[~kept].sum())
            candidate = max(candidate, trial, key=_merit)
    return candidate


def _drop_codes(candidate: Candidate, effort: Effort, needed: Entries) -> Candidate:
    """Try the key without each of its rarer entries, the rarest first."""
    problem = candidate.problem
    rarest = np.argsort(candidate.counts, kind="stable")
    rarest = rarest[candidate.counts[rarest] < 0.03 * candidate.counts.sum()]
    for code, unit in zip(candidate.codes[rarest], candidate.units[rarest], strict=True):
        if code not in problem.locks and (code, unit) not in needed and not effort.halted:
            kept = (candidate.codes != code) | (candidate.units != unit)
            trial = problem.divide(candidate.codes[kept], candidate.units[kept], candidate.counts[kept])
            if _loses_clearly(trial, candidate, 5 * CLEAR_LOSS):
                needed.add((code, unit))
            candidate = trial if _merit(trial) >= _merit(candidate) else candidate
    return candidate
