"""From a composed line to ink as it stands on a page: bent, unevenly fed, and crowded by its neighbours."""

import cv2
import numpy as np

from .composing import HEIGHT, MIDDLE, ComposedLine
from .glyph import EDGE, LEVELS_PER_PIXEL, X_HEIGHT
from .noise import smooth_noise


def add_neighbours(field: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Let the tails of the line above and the ascenders of the line below reach in; both reuse this line's ink."""
    crowded = field.copy()
    pitch = int(rng.uniform(2.8, 4.4) * X_HEIGHT)
    above, below = (np.roll(field, rng.integers(field.shape[1]), axis=1) for _ in range(2))
    if rng.random() < 0.8:
        np.maximum(crowded[:-pitch], above[pitch:], out=crowded[:-pitch])
    if rng.random() < 0.8:
        np.maximum(crowded[pitch:], below[:-pitch], out=crowded[pitch:])
    return crowded


def bend(line: ComposedLine, rng: np.random.Generator) -> ComposedLine:
    """Slope and wave the line, distort its symbols, and crop it as a line finder would."""
    width = line.field.shape[1]
    columns = np.arange(width, dtype=np.float32)
    rise = np.clip(rng.normal(0, 0.012) * width, -X_HEIGHT, X_HEIGHT)
    drift = (columns / width - 0.5) * np.float32(rise) + smooth_noise((1, width), 7 * X_HEIGHT, 1.3, rng)[0]
    top = max(0, int(MIDDLE - rng.uniform(1.45, 2.7) * X_HEIGHT - abs(rise) / 3))
    bottom = min(HEIGHT, int(MIDDLE + rng.uniform(1.15, 2.2) * X_HEIGHT + abs(rise) / 3))
    inked = (line.boxes[:, 0].min(), line.boxes[:, 2].max()) if len(line.boxes) else (0, width)
    left = max(0, int(inked[0] - rng.uniform(-0.1, 2) * X_HEIGHT))
    right = min(width, int(inked[1] + rng.uniform(-0.1, 2) * X_HEIGHT) + 4)
    shape = bottom - top, right - left
    cell = rng.uniform(0.45, 1.0) * X_HEIGHT
    strength = rng.uniform(0.02, 0.085) * cell
    # Ascenders and descenders vary in length more than the small letters do.
    rows = np.arange(top, bottom, dtype=np.float32)[:, None] - MIDDLE
    outer = rows - rows.clip(-0.5 * X_HEIGHT, 0.5 * X_HEIGHT)
    rows = rows + outer * np.float32(rng.uniform(-0.25, 0.2)) + MIDDLE
    map_x = smooth_noise(shape, cell, strength, rng) + columns[left:right]
    map_y = smooth_noise(shape, cell, strength, rng) + rows + drift[left:right]
    field = cv2.remap(line.field, map_x, map_y, cv2.INTER_LINEAR)
    ys = line.boxes[:, 1::2] - drift[line.centres.astype(int), None]
    boxes = np.empty_like(line.boxes)
    boxes[:, ::2], boxes[:, 1::2] = line.boxes[:, ::2] - left, np.interp(ys, rows[:, 0], np.arange(shape[0]))
    return ComposedLine(field, boxes, line.centres - left)


def sharp_ink(field: np.ndarray) -> np.ndarray:
    """How much of each pixel the glyphs cover, from 0 to 1."""
    return ((field - np.float32(EDGE)) / LEVELS_PER_PIXEL + 0.5).clip(0, 1)


def flowing_ink(field: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """As `sharp_ink`, with a pen that is thicker or thinner, and whose hairlines break when it runs dry."""
    level: np.ndarray = field.astype(np.float32)
    if rng.random() < 0.5:
        nib = np.ones((1, 2) if rng.random() < 0.6 else (2, 1), np.uint8)
        level = cv2.dilate(level, nib) - np.float32(14) if rng.random() < 0.6 else cv2.erode(level, nib) + 14
    level += smooth_noise(field.shape, 1.2 * X_HEIGHT, rng.uniform(2, 9), rng)
    level += smooth_noise(field.shape, rng.uniform(1.5, 4), rng.uniform(1, 9), rng)
    thickening = rng.triangular(-0.45, 0.05, 0.7)
    softness = rng.uniform(0.8, 1.7) * LEVELS_PER_PIXEL
    level -= np.float32(EDGE - thickening * LEVELS_PER_PIXEL - softness / 2)
    return (level * np.float32(1 / softness)).clip(0, 1)
