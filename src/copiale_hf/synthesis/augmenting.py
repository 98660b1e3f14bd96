"""Another look for a line, so that a few labelled lines or crops go further."""

import cv2
import numpy as np

from ..imaging.line_normalization import normalize_line
from .ageing import age
from .glyph import X_HEIGHT
from .noise import smooth_noise


def augment(gray: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The line slanted, distorted, thickened or thinned, and aged again."""
    ink = normalize_line(gray, round(3.6 * X_HEIGHT)).ink * np.float32(1 / 255)
    rows, columns = np.indices(ink.shape, np.float32, sparse=True)
    cell = rng.uniform(0.45, 1.0) * X_HEIGHT
    across, down = (smooth_noise(ink.shape, cell, rng.uniform(0.02, 0.08) * cell, rng) for _ in range(2))
    slant = np.float32(rng.normal(0, 0.1)) * (rows - len(rows) / 2)
    ink = cv2.GaussianBlur(cv2.remap(ink, across + columns + slant, down + rows, cv2.INTER_LINEAR), (5, 5), 0.7)
    return age(((ink - np.float32(rng.uniform(0.25, 0.55))) * 2.5 + 0.5).clip(0, 1), rng)


def add_specks(ink: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A normalised line with dirt that a reader must not take for punctuation."""
    count, specked = rng.poisson(ink.shape[1] / 25), ink.copy()
    specked[tuple(rng.integers(side, size=count) for side in ink.shape)] = rng.integers(60, 230, count)
    return specked


def add_tails(ink: np.ndarray, above: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A normalised line with the descenders of another hanging into it."""
    depth, crowded = rng.integers(len(ink) // 6, len(ink) // 3, endpoint=True), ink.copy()
    tails = np.roll(cv2.resize(above, ink.shape[::-1])[-depth:], rng.integers(ink.shape[1]), axis=1)
    np.maximum(crowded[:depth], tails, out=crowded[:depth])
    return crowded
