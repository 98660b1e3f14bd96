"""From counts to interpolated probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .counts import Level

SMOOTHINGS = ("kneser-ney", "witten-bell")
DEFAULT_SMOOTHING = SMOOTHINGS[0]


@dataclass(frozen=True)
class Estimate:
    """One level of a model. A symbol never seen after a context has the shorter context's score plus `backoff`."""

    seen: np.ndarray  # log10 P(symbol | context) of each n-gram of the level
    backoff: np.ndarray  # log10 of the weight that each context leaves to the shorter one


def smooth(levels: Sequence[Level], links: Sequence[np.ndarray], alphabet_size: int, smoothing: str) -> list[Estimate]:
    estimates = []
    shorter = np.array([1 / alphabet_size])
    for index, level in enumerate(levels):
        counts = level.count
        if smoothing == "kneser-ney" and index + 1 < len(levels):
            # Below the top, an n-gram counts once for each different symbol seen before it.
            counts = np.bincount(links[index + 1], levels[index + 1].weight, len(level)).astype(np.int64, copy=False)
            if level.weight is not None:  # a heavy text's first n-gram follows a symbol of a light one
                counts = np.maximum(counts, level.weight)
        if smoothing == "witten-bell":
            kept, given = counts, np.ones(len(level)) if level.weight is None else level.weight
        else:
            # One sighting in a heavy text is still one sighting, and is discounted like one.
            given = _discounts(counts) if level.weight is None else level.weight * _discounts(counts // level.weight)
            kept = counts - given
        left_over = np.bincount(level.context, given)
        total = np.bincount(level.context, kept) + left_over
        shorter = (kept + left_over[level.context] * shorter[links[index]]) / total[level.context]
        estimates.append(
            Estimate(np.log10(shorter.astype(np.float32)), np.log10((left_over / total).astype(np.float32)))
        )
    return estimates


def _discounts(counts: np.ndarray) -> np.ndarray:
    """Modified Kneser-Ney discounts for counts of 1, 2, and 3 or more, held in range for small texts."""
    once, twice, thrice, four_times = np.bincount(np.minimum(counts, 5), minlength=6)[1:5] + 1
    scale = once / (once + 2 * twice)
    ranks = np.arange(1, 4)
    discounts = ranks - (ranks + 1) * scale * np.array([twice / once, thrice / twice, four_times / thrice])
    return np.clip(discounts, 0.3 * ranks, 0.95 * ranks)[np.minimum(counts, 3) - 1]
