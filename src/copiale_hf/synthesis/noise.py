"""Random fields, cut from one large table because drawing them afresh would cost more than the rest of a line."""

from functools import cache

import cv2
import numpy as np

_SIDE = 1024


@cache
def _table() -> np.ndarray:
    return np.random.default_rng(0).standard_normal((_SIDE // 2, _SIDE * 2), np.float32)


def white_noise(shape: tuple[int, ...], rng: np.random.Generator) -> np.ndarray:
    """Standard normal float32; read-only."""
    table = _table()
    if shape[0] >= table.shape[0] or shape[1] >= table.shape[1]:
        return rng.standard_normal(shape, np.float32)
    top, left = rng.integers(table.shape[0] - shape[0]), rng.integers(table.shape[1] - shape[1])
    return table[top : top + shape[0], left : left + shape[1]]


def smooth_noise(shape: tuple[int, ...], cell: float, deviation: float, rng: np.random.Generator) -> np.ndarray:
    """Noise that changes over about `cell` pixels."""
    coarse = white_noise((int(shape[0] / cell) + 2, int(shape[1] / cell) + 2), rng) * np.float32(deviation)
    return cv2.resize(coarse, (shape[1], shape[0]), interpolation=cv2.INTER_CUBIC if cell > 6 else cv2.INTER_LINEAR)
