"""Comparing glyphs with the clerk's other examples."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

NEIGHBOURS = 7

_VOTE_POWER = 6  # distances in 69 dimensions lie close together: 1/d would be nearly a plain majority


@dataclass(frozen=True)
class Votes:
    neighbours: np.ndarray  # (glyphs, NEIGHBOURS): their numbers among the glyphs, nearest first, or -1
    shares: np.ndarray  # (glyphs, classes): rows add up to 1, or to 0 where nothing was left to compare with
    distances: np.ndarray  # (glyphs, classes): to the nearest example of each class, or inf

    @classmethod
    def joined(cls, parts: Sequence[Votes], order: np.ndarray) -> Votes:
        columns = zip(*((part.neighbours, part.shares, part.distances) for part in parts), strict=True)
        return cls(*(np.concatenate(column)[order] for column in columns))

    def margins(self, labels: np.ndarray) -> np.ndarray:
        """By how much of the vote each label trails the winner."""
        return self.shares.max(axis=1) - self.shares[np.arange(len(labels)), labels]


class References:
    """Labelled glyphs, of which a class keeps at most `per_class`, so that time grows no faster than the job."""

    def __init__(self, features: np.ndarray, labels: np.ndarray, trusted: np.ndarray, classes: int, per_class: int):
        members = [np.flatnonzero(trusted & (labels == label)) for label in range(classes)]
        members = [each[np.linspace(0, len(each) - 1, min(len(each), per_class), dtype=int)] for each in members]
        self.glyphs = np.concatenate(members)
        self._labels = labels[self.glyphs]
        self._classes = classes
        self._present, self._class_starts = np.unique(self._labels, return_index=True)
        kept = features[self.glyphs]
        self._matrix = np.vstack([-2 * kept.T, np.square(kept).sum(axis=1)])

    def class_distances(self, features: np.ndarray, left_out: np.ndarray) -> np.ndarray:
        """The distance to each class's nearest example. `left_out` marks the glyphs that may not be consulted."""
        return self._by_class(features, self._ranks(features, left_out))

    def vote(self, features: np.ndarray, left_out: np.ndarray) -> Votes:
        ranks = self._ranks(features, left_out)
        padded = np.pad(ranks, ((0, 0), (0, NEIGHBOURS)), constant_values=np.inf)
        nearest = np.argpartition(padded, NEIGHBOURS - 1, axis=1)[:, :NEIGHBOURS]
        nearest = np.take_along_axis(nearest, np.take_along_axis(padded, nearest, 1).argsort(axis=1), 1)
        weights = _distances(features, np.take_along_axis(padded, nearest, 1)).astype(float) ** -_VOTE_POWER
        nearest[weights == 0] = -1
        shares = np.zeros((len(features), self._classes))
        np.add.at(shares, (np.arange(len(features))[:, None], np.append(self._labels, 0)[nearest]), weights)
        shares /= shares.sum(axis=1, keepdims=True).clip(np.finfo(float).tiny)
        return Votes(np.append(self.glyphs, -1)[nearest], shares, self._by_class(features, ranks))

    def _ranks(self, features: np.ndarray, left_out: np.ndarray) -> np.ndarray:
        """Squared distances, less each query's squared length."""
        ranks = np.pad(features, ((0, 0), (0, 1)), constant_values=1) @ self._matrix
        ranks[:, np.flatnonzero(left_out[self.glyphs])] = np.inf
        return ranks

    def _by_class(self, features: np.ndarray, ranks: np.ndarray) -> np.ndarray:
        nearest = np.full((len(features), self._classes), np.inf, np.float32)
        nearest[:, self._present] = np.minimum.reduceat(ranks, self._class_starts, axis=1)
        return _distances(features, nearest)


def _distances(features: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    return np.sqrt((ranks + np.square(features).sum(axis=1, keepdims=True)).clip(1e-4))
