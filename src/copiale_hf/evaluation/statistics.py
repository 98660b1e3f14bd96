"""Intervals and paired tests, with the line as the unit that is resampled."""

from collections.abc import Mapping

import numpy as np

from .metrics import ratio

Terms = Mapping[str, np.ndarray]


def _resampled(terms: np.ndarray, resamples: int, seed: int) -> np.ndarray:
    """Terms of shape (lines, metrics, 2) give values of shape (resamples, metrics)."""
    rng, lines = np.random.default_rng(seed), len(terms)
    flat = terms.reshape(lines, -1)
    sums = [np.bincount(rng.integers(lines, size=lines), minlength=lines) @ flat for _ in range(resamples)]
    return ratio(np.reshape(sums, (resamples, -1, 2)))


def _estimate(value: float, resampled: np.ndarray) -> dict[str, float]:
    low, high = np.percentile(resampled, [2.5, 97.5])
    return {"value": float(value), "low": float(low), "high": float(high)}


def bootstrap(terms: Terms, resamples: int = 1000, seed: int = 0) -> dict[str, dict[str, float]]:
    """Each metric with its 95% percentile interval."""
    values = _resampled(np.stack(list(terms.values()), 1), resamples, seed)
    return {name: _estimate(float(ratio(terms[name].sum(0))), values[:, index]) for index, name in enumerate(terms)}


def paired_comparison(first: Terms, second: Terms, resamples: int = 1000, seed: int = 0) -> dict[str, dict[str, float]]:
    """First minus second, with a 95% interval from the same resamples, and a two-sided permutation p-value."""
    ours, theirs = (np.stack([terms[name] for name in first], 1) for terms in (first, second))
    observed = ratio(ours.sum(0)) - ratio(theirs.sum(0))
    differences = _resampled(ours, resamples, seed) - _resampled(theirs, resamples, seed)
    rng, change = np.random.default_rng(seed), (theirs - ours).reshape(len(ours), -1)
    swapped = np.reshape([rng.integers(2, size=len(ours)) @ change for _ in range(resamples)], (resamples, -1, 2))
    by_chance = ratio(ours.sum(0) + swapped) - ratio(theirs.sum(0) - swapped)
    p_values = (1 + (np.abs(by_chance) >= np.abs(observed) - 1e-12).sum(0)) / (1 + resamples)
    return {
        name: _estimate(observed[index], differences[:, index]) | {"p_value": float(p_values[index])}
        for index, name in enumerate(first)
    }
