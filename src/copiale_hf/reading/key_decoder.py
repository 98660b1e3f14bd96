"""Choosing symbols by their ink and by what the key makes of them."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..ciphers import Key
from ..language import NgramModel
from .beam_search import APART, LETTERS, NULL, REPEAT, WORD_BREAK, Lexicon, search

LANGUAGE_WEIGHT = 0.8
SYMBOL_BONUS = 0.3
RARITY_WEIGHT = 0.35
"""The recogniser trains on rare symbols more often than a manuscript has them; this takes that back."""
DOUBLED_LETTERS = 0.03

Path = tuple[np.ndarray, np.ndarray]
"""Classes, and the frame of each."""


def greedy(log_probs: np.ndarray) -> Path:
    """The likeliest class of each frame, with repeats merged at their peak and blanks dropped."""
    best = log_probs.argmax(1)
    runs = np.cumsum(np.diff(best, prepend=-1) != 0)
    order = np.lexsort((-log_probs[np.arange(len(best)), best], runs))
    peaks = order[np.diff(runs[order], prepend=0) != 0]
    frames = peaks[best[peaks] != 0]
    return best[frames], frames


class KeyDecoder:
    def __init__(self, tokens: Sequence[str], key: Key, language: NgramModel) -> None:
        """`tokens` names the recogniser's classes."""
        entries = [key.entry(token) for token in tokens]
        readings = [
            language.encode(entry.readings[0]) if entry.kind == "letter" else np.zeros(0, int) for entry in entries
        ]
        letters = np.full((len(tokens), max(1, *map(len, readings))), -1, np.int64)
        for row, reading in zip(letters, readings, strict=True):
            row[: len(reading)] = reading
        special = {"space": WORD_BREAK, "logogram": APART, "mark": APART} if language.spaced else {}
        if not language.profile.collapse_doubles:
            special["repeat"] = REPEAT
        kinds = [LETTERS if len(r) else special.get(e.kind, NULL) for e, r in zip(entries, readings, strict=True)]
        self.lexicon = Lexicon(
            np.array(kinds),
            letters,
            _priors([entry.count for entry in entries]),
            _expected(readings, [entry.count for entry in entries], language),
            float(np.log10(DOUBLED_LETTERS)),
            *language.automaton(),
        )

    def __call__(self, log_probs: np.ndarray) -> Path:
        classes, frames, gain = search(log_probs, self.lexicon, LANGUAGE_WEIGHT)
        # Even its best reading is no likelier than chance: this is not the language, so let the ink alone speak.
        return (classes, frames) if gain >= 0 else greedy(log_probs)


def _priors(counts: list[int]) -> np.ndarray:
    weights = np.array(counts) + 1.0
    return SYMBOL_BONUS + RARITY_WEIGHT * np.log(np.minimum(weights / weights.mean(), 1))


def _expected(readings: list[np.ndarray], counts: list[int], language: NgramModel) -> np.ndarray:
    """log10 of how often each class's plaintext is written as one symbol: by the key's counts, if it has them."""
    units = [tuple(reading.tolist()) or (0,) for reading in readings]
    if not any(counts):
        return np.array([language.log_probabilities(np.array(unit)).sum() for unit in units])
    uses: Counter[tuple[int, ...]] = Counter()
    for unit, count in zip(units, counts, strict=True):
        uses[unit] += count + 1
    return np.log10([uses[unit] / uses.total() for unit in units])
