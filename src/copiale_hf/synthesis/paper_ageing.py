"""The degradations of the `paper` preset. The paper names them and the ±3° of rotation; the other sizes are ours."""

import cv2
import numpy as np

from .composing import ComposedLine
from .glyph import X_HEIGHT
from .noise import white_noise


def transform(line: ComposedLine, rng: np.random.Generator) -> ComposedLine:
    """Random rotation, shear, scale and crop."""
    matrix = cv2.getRotationMatrix2D((0, 0), rng.uniform(-3, 3), rng.uniform(0.9, 1.1))[:, :2]
    matrix = matrix @ np.array([[rng.uniform(0.9, 1.1), rng.uniform(-0.15, 0.15)], [0, 1]])
    corners = line.boxes[:, [0, 1, 2, 1, 0, 3, 2, 3]].reshape(-1, 4, 2) @ matrix.T
    if not len(corners):
        return line
    before, after = rng.uniform(-0.1, 0.6, (2, 2)) * X_HEIGHT
    origin = corners.min((0, 1)) - before
    width, height = np.maximum(corners.max((0, 1)) + after - origin, 8).astype(int)
    field = cv2.warpAffine(line.field, np.column_stack([matrix, -origin]), (width, height))
    boxes = np.hstack([corners.min(1) - origin, corners.max(1) - origin])
    return ComposedLine(field, boxes, boxes[:, ::2].mean(1))


def degrade(ink: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Erosion or dilation, Kanungo noise, gamma and Gaussian noise."""
    change = (cv2.erode, cv2.dilate, None)[rng.integers(3)]
    if change:
        ink = change(ink, np.ones((2, 2), np.uint8))
    light = 0.95 - 0.88 * _kanungo(ink, rng)
    image = 255 * light ** np.float32(rng.uniform(0.6, 1.5)) + white_noise(ink.shape, rng) * rng.uniform(2, 14)
    return image.clip(0, 255).astype(np.uint8)


def _kanungo(ink: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Flip each pixel with a chance that falls with the square of its distance from a stroke's edge."""
    mask = (ink > 0.5).astype(np.uint8)
    distance = cv2.distanceTransform(mask, cv2.DIST_L2, 3) + cv2.distanceTransform(1 - mask, cv2.DIST_L2, 3)
    chance = rng.uniform(0, 0.35) * np.exp(-np.square(np.minimum(distance, 5))) + rng.uniform(0, 0.004)
    return np.where(rng.random(ink.shape, np.float32) < chance, 1 - ink, ink)
