"""Placing cribs and interlinear plaintext in a divided text."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from .annealing import Effort, anneal
from .candidate import Candidate
from .stream import Hint

CRIB_PLACES, GLOSS_PLACES = 6, 2
SWEEPS = 150


def apply_hints(candidate: Candidate, effort: Effort, hints: list[Hint]) -> tuple[Candidate, np.ndarray]:
    """Fix each hint where it does most good, if anywhere. Returns the entries that it fixed too."""
    problem = candidate.problem
    pinned = np.zeros(len(candidate.codes), bool)
    for hint in hints:
        if hint.text in candidate.reading:
            continue
        letters = problem.model.encode(hint.text)
        trials = [(candidate, pinned)]
        tries = CRIB_PLACES * 2**effort.level if hint.is_crib else GLOSS_PLACES
        for entries in _places(candidate, pinned, hint, letters, effort.rng)[:tries]:
            if effort.halted:
                break
            units, pins = candidate.units.copy(), pinned.copy()
            units[entries], pins[entries] = letters, True
            start = problem.score(candidate.codes, units, candidate.tokens)
            trials.append((anneal(start, effort, SWEEPS, pinned=pins), pins))
        candidate, pinned = max(trials, key=lambda trial: trial[0].score)
    return candidate, pinned


def _places(
    candidate: Candidate, pinned: np.ndarray, hint: Hint, letters: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """The runs of entries that could spell the hint, in a random order that favours the likely ones."""
    problem = candidate.problem
    tokens = candidate.tokens
    tokens = tokens[int(max(hint.start - 0.002, 0) * len(tokens)) : int((hint.stop + 0.002) * len(tokens)) + 1]
    tokens = tokens[(tokens >= 0) & (candidate.units[tokens] != problem.units.null)]
    if len(tokens) < len(letters):
        return np.empty((0, len(letters)), np.int32)
    runs = sliding_window_view(tokens, len(letters))
    agrees = candidate.units[runs] == letters
    fits = (agrees | (problem.is_open[candidate.codes] & ~pinned)[runs]).all(axis=1)
    rarity = problem.units.costs[letters]
    weights = 0.5 * agrees.sum(axis=1)
    for place in range(1, len(letters)):
        repeats = runs[:, :place] == runs[:, place, None]
        fits &= ~(repeats & (letters[:place] != letters[place])).any(axis=1)
        weights += repeats.any(axis=1) * rarity[place]
    # A code cannot be much commoner than its letter.
    weights -= np.maximum(candidate.counts[runs] / candidate.counts.sum() * 10**rarity - 2, 0).sum(axis=1) / 2
    ranked = np.argsort(-(weights * np.log(10) + 2 * rng.gumbel(size=len(runs))))
    return runs[ranked[fits[ranked]]]
