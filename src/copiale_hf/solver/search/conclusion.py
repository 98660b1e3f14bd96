"""From the best candidate of a search to the key that is reported."""

import numpy as np

from .candidate import PROMISING_FIT, Candidate
from .restart import read_with
from .stream import Stream

LEAST_SUPPORT = 3.0
GROUP_TOLL, WORD_TOLL = 0.3, 1.0
"""What a guess must gain over "unknown" in all, and for each use. Any short word fits where another word stands."""
RARE_USES = 3


def conclude(stream: Stream, candidate: Candidate) -> Candidate:
    """The key that was found in `stream` or its first part, completed on the whole and without its weak guesses."""
    if stream is not candidate.problem.stream:
        problem = candidate.problem.with_stream(stream)
        may_extend = candidate.fit >= PROMISING_FIT and problem.design.name != "polyphonic"
        candidate = read_with(problem, candidate.entries)
        if may_extend:
            candidate = problem.score(candidate.codes, candidate.units, candidate.tokens, problem.units.everything)
    return _withdraw_guesses(candidate) if candidate.fit >= PROMISING_FIT else candidate


def _withdraw_guesses(candidate: Candidate) -> Candidate:
    """Leave open the groups, and the rare letters among digits, that fit their places hardly better than anything."""
    problem, units = candidate.problem, candidate.problem.units
    is_group = candidate.units > units.repeat
    is_rare = (candidate.units < units.null) & (candidate.counts <= RARE_USES) & (max(problem.design.lengths) > 1)
    tolls = np.where(units.is_word[candidate.units], WORD_TOLL, GROUP_TOLL) * is_group
    for entry in np.flatnonzero((is_group | is_rare) & (candidate.counts > 0) & problem.is_open[candidate.codes]):
        others = np.arange(len(candidate.units)) != entry
        trial = problem.score(candidate.codes, np.where(others, candidate.units, units.open), candidate.tokens)
        support = candidate.likelihood + candidate.hint_bonus - trial.likelihood - trial.hint_bonus
        if support < LEAST_SUPPORT + tolls[entry] * candidate.counts[entry]:
            if problem.design.is_substitution:
                trial = problem.score(trial.codes, trial.units, trial.tokens, units.letters, others)
            candidate = trial
    return candidate
