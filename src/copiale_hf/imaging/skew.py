"""The angle at which a page's lines run."""

import cv2
import numpy as np

from .strips import axes

MAX_SKEW = np.radians(20)


def find_skew(points: np.ndarray, glyph_height: float) -> float:
    """How far the lines through these points fall, in radians."""
    # A few glyphs have no slope that can be told from their shapes.
    if np.ptp(points[:, 0]) < 5 * glyph_height:
        return 0.0
    coarse = sharpest_angle(points, np.linspace(-MAX_SKEW, MAX_SKEW, 41), glyph_height / 3)
    return sharpest_angle(points, coarse + np.radians(np.linspace(-0.8, 0.8, 9)), glyph_height / 6)


def lies_sideways(page: np.ndarray) -> bool:
    """Whether the page may be striped from top to bottom, not from left to right. A hint, to be checked."""
    step = max(1, round(np.sqrt(page.size) / 600))
    small = np.ascontiguousarray(page[::step, ::step])
    strokes = cv2.morphologyEx(small, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)).astype(np.float32)
    rows, columns = (cv2.blur(strokes, long) - cv2.blur(strokes, (60, 60)) for long in ((60, 5), (5, 60)))
    return bool(np.abs(columns).mean() > 0.9 * np.abs(rows).mean())


def sharpest_angle(points: np.ndarray, angles: np.ndarray | list[float], cell: float) -> float:
    """The angle along which the points pile up most."""
    sample = points[:: max(1, len(points) // 12_000)] + 0.5
    sample += np.random.default_rng(0).uniform(-0.5, 0.5, sample.shape)  # The pixel grid itself would favour 0.
    scores = []
    for angle in angles:
        depths = sample @ (axes(angle)[1] * 3 / cell)
        counts = np.convolve(np.bincount((depths - depths.min()).astype(int)), np.ones(3))
        scores.append(counts @ counts)
    return float(angles[int(np.argmax(scores))])
