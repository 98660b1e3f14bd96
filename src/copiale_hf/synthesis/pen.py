"""A pen model: strokes given as a few points become ink, a little differently each time."""

import cv2
import numpy as np

from .glyph import OVERSAMPLING, X_HEIGHT, Glyph, glyph_from_mask

Curve = np.ndarray
"""Points (n, 2) that the pen passes smoothly through. The baseline is y=0, and small letters reach y=10."""
Stroke = list[Curve]
"""Curves drawn without lifting the pen, meeting at corners."""

_UNIT = X_HEIGHT * OVERSAMPLING / 10
_STEPS = np.linspace(0, 1, 6, endpoint=False)[:, None] ** np.arange(4)
_CATMULL_ROM = _STEPS @ np.array([[0, 2, 0, 0], [-1, 0, 1, 0], [2, -5, 4, -1], [-1, 3, -3, 1]]) / 2


def write_glyph(strokes: list[Stroke], rng: np.random.Generator) -> Glyph:
    """Draw with a broad nib that presses harder on the way down."""
    frequencies, phases = rng.normal(0, 0.2, (2, 3)), rng.uniform(0, 2 * np.pi, 3)
    amplitudes = rng.normal(0, 0.42, (3, 2))
    reach = rng.uniform(0.75, 1.25, 2)
    paths = []
    for stroke in strokes:
        path = np.concatenate([_smooth(curve, rng) for curve in stroke])
        path = path + np.sin(path @ frequencies + phases) @ amplitudes + rng.normal(0, 0.3, 2)
        y = path[:, 1]
        path[:, 1] = y.clip(0, 10) + reach[0] * (y - 10).clip(0) + reach[1] * y.clip(None, 0)
        path[:, 0] += 0.08 * y
        paths.append(path * (_UNIT, -_UNIT))
    points = np.concatenate(paths)
    origin = points.min(0) - 12
    width, height = (points.max(0) - origin + 12).astype(int)
    canvas = np.zeros((height, width), np.uint8)
    broad, hairline, nib = rng.uniform(1.4, 2.3) * _UNIT, rng.uniform(0.55, 1.2) * _UNIT, rng.uniform(0.1, 0.9)
    for path in paths:
        _ink_path(canvas, path - origin, broad, hairline, nib, rng)
    return glyph_from_mask(canvas > 0, -5 * _UNIT - origin[1])


def _smooth(curve: Curve, rng: np.random.Generator) -> np.ndarray:
    if len(curve) == 1:
        return curve + rng.normal(0, 0.6, 2)
    curve = curve.copy()
    curve[1:-1] += rng.normal(0, 0.22, (len(curve) - 2, 2))
    padded = np.concatenate([2 * curve[:1] - curve[1:2], curve, 2 * curve[-1:] - curve[-2:-1]])
    return np.concatenate([*(_CATMULL_ROM @ padded[i : i + 4] for i in range(len(curve) - 1)), curve[-1:]])


def _ink_path(
    canvas: np.ndarray, path: np.ndarray, broad: float, hairline: float, nib: float, rng: np.random.Generator
) -> None:
    if len(path) == 1:
        path = path + rng.normal(0, 0.3 * _UNIT, 2) * np.array([[-1], [1]])
        widths = np.array([rng.uniform(1.9, 2.9) * _UNIT])
    else:
        dx, dy = np.diff(path, axis=0).T
        across = np.abs(np.sin(np.arctan2(dy, dx) + nib))
        upstroke, (first, last) = rng.uniform(0.4, 1), rng.uniform(0.8, 1.15, 2)
        pressure = np.where(dy < -np.abs(dx), upstroke, 1) * np.linspace(first, last, len(dx))
        widths = hairline + (broad - hairline) * across * pressure
        widths[[0, -1]] *= rng.choice([0.7, 1, 1, 1.35], 2)
    points = np.rint(path * 8).astype(int).tolist()
    for start, end, width in zip(points, points[1:], widths.tolist(), strict=False):
        cv2.line(canvas, start, end, 255, max(2, round(width - 1)), cv2.LINE_8, 3)


def enlarge(strokes: list[Stroke], rng: np.random.Generator) -> list[Stroke]:
    """Capitals and logograms vary far more than small letters do, in size, lean and ornament."""
    shape = rng.uniform(0.82, 1.25) * np.array(
        [[rng.uniform(0.8, 1.3), rng.normal(0, 0.07)], [rng.normal(0.05, 0.14), 1]]
    )
    centre, placed = np.array([0, 8]), np.array([0, rng.uniform(7, 10)])
    ornaments = []
    for stroke in strokes:
        if len(stroke[0]) > 1 and rng.random() < 0.15:
            ornaments.append([stroke[0][0] + np.vstack([[0, 0], rng.normal(0, 2, (rng.integers(2, 5), 2)).cumsum(0)])])
        if rng.random() < 0.3:
            # Gone over twice, for a heavy stroke.
            ornaments.append([curve + (0.8, 0) for curve in stroke])
    return [[(curve - centre) @ shape + placed for curve in stroke] for stroke in strokes + ornaments]


def invent_strokes(rng: np.random.Generator) -> list[Stroke]:
    """A symbol of no script."""
    low, high = [(0, 10), (0, 10), (0, 18), (-8, 10), (-3, 14)][rng.integers(5)]
    width = rng.uniform(8, 17)
    strokes = []
    for _ in range(rng.integers(2, 4)):
        points = rng.uniform((0, low), (width, high), (rng.integers(3, 7), 2))
        angular = rng.random() < 0.3
        strokes.append([points[i : i + 2] for i in range(len(points) - 1)] if angular else [points])
    return strokes
