"""N-gram counts as a trie of sorted arrays, whose size does not depend on the alphabet's."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

# Up to this many possible n-grams, tallying into a table beats sorting.
_TALLY_CELLS = 20_000_000


@dataclass(frozen=True)
class Level:
    """The n-grams of one length, sorted by context and then by last symbol."""

    context: np.ndarray  # index of the n-gram without its last symbol, in the level below
    symbol: np.ndarray
    count: np.ndarray  # occurrences, each as heavy as its text
    weight: np.ndarray | None = None  # of the heaviest text with the n-gram; None if all texts weigh 1

    def __len__(self) -> int:
        return len(self.symbol)

    def keys(self, alphabet_size: int) -> np.ndarray:
        return self.context * alphabet_size + self.symbol


def count_ngrams(symbols: np.ndarray, weights: np.ndarray, alphabet_size: int, order: int) -> list[Level]:
    """Levels 1 to `order`. The text is read as a ring, so every n-gram has one before and one after it."""
    levels: list[Level] = []
    ngram_at = np.zeros(len(symbols), np.int64)
    heavy = np.flatnonzero(weights > 1)
    for length in range(order):
        key_at = ngram_at * alphabet_size + np.roll(symbols, -length)
        if (len(levels[-1]) if levels else 1) * alphabet_size <= _TALLY_CELLS:
            seen = np.bincount(key_at) > 0
            keys, ngram_at = np.flatnonzero(seen), (np.cumsum(seen) - 1)[key_at]
        else:
            keys, ngram_at = np.unique(key_at, return_inverse=True)
        counts = np.rint(np.bincount(ngram_at, weights)).astype(np.int64)
        heaviest = None
        if len(heavy):
            heaviest = np.ones(len(keys), np.int64)
            np.maximum.at(heaviest, ngram_at[heavy], weights[heavy].astype(np.int64))
        levels.append(Level(keys // alphabet_size, keys % alphabet_size, counts, heaviest))
    return levels


def suffix_links(levels: Sequence[Level], alphabet_size: int) -> list[np.ndarray]:
    """For each level, the index in the level below of each n-gram without its first symbol."""
    links = [np.zeros(len(levels[0]), np.int64)]
    for shorter, level in zip(levels, levels[1:], strict=False):
        keys, wanted = shorter.keys(alphabet_size), links[-1][level.context] * alphabet_size + level.symbol
        if keys[-1] < _TALLY_CELLS:
            index_of = np.zeros(keys[-1] + 1, np.int32)
            index_of[keys] = np.arange(len(keys))
            links.append(index_of[wanted].astype(np.int64))
        else:
            links.append(np.searchsorted(keys, wanted))
    return links
