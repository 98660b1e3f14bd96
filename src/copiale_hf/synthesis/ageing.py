"""What time, a scanner and other tools do to a line of ink."""

import cv2
import numpy as np

from .glyph import X_HEIGHT
from .noise import smooth_noise, white_noise


def age(ink: np.ndarray, rng: np.random.Generator, boxes: np.ndarray | None = None) -> np.ndarray:
    """A grey uint8 scan of ink whose coverage runs from 0 to 1. `boxes` are those of its symbols."""
    binarised = rng.random() < 0.45
    darkness = ink * (1 - np.abs(smooth_noise(ink.shape, rng.uniform(5, 30), rng.uniform(0.03, 0.22), rng)))
    if rng.random() < 0.3:
        darkness = np.maximum(darkness, _bleed_through(ink, rng) * np.float32(0.5 if binarised else 1))
    if rng.random() < 0.5:
        _speckle(darkness, rng)
    if not binarised and rng.random() < 0.3:
        darkness = _pencil_marks(darkness, rng, boxes)
    if rng.random() < (0.3 if binarised else 0.75):
        darkness = cv2.GaussianBlur(darkness, (5, 5), rng.uniform(0.4, 0.8 if binarised else 1.4))
    if binarised:
        darkness = darkness + white_noise(ink.shape, rng) * np.float32(rng.uniform(0, 0.08))
        image = (darkness < rng.uniform(0.24, 0.46)) * np.uint8(255)
    else:
        image = _on_paper(darkness, rng)
    if rng.random() < 0.2:
        factor = rng.uniform(0.42, 0.8)
        small = cv2.resize(image, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA)
        image = cv2.resize(small, image.shape[::-1], interpolation=cv2.INTER_LINEAR)
    if rng.random() < 0.3 and image.shape[1] < 65_000:
        encoded = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(25, 90))])[1]
        image = np.asarray(cv2.imdecode(encoded, cv2.IMREAD_GRAYSCALE))
    return image


def _bleed_through(ink: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    reverse = np.roll(ink[:, ::-1], (rng.integers(len(ink)), rng.integers(ink.shape[1])), axis=(0, 1))
    return cv2.GaussianBlur(reverse, (7, 7), rng.uniform(1, 2.5)) * np.float32(rng.uniform(0.08, 0.35))


def _speckle(darkness: np.ndarray, rng: np.random.Generator) -> None:
    count = int(rng.exponential(darkness.shape[1] / 40))
    rows, columns = (rng.integers(side, size=count) for side in darkness.shape)
    darkness[rows, columns] = rng.uniform(0.3, 1, count)
    for row, column in zip(rows[: count // 8].tolist(), columns.tolist(), strict=False):
        cv2.circle(darkness, (column, row), 1, rng.uniform(0.3, 1), -1)


def _pencil_marks(darkness: np.ndarray, rng: np.random.Generator, boxes: np.ndarray | None) -> np.ndarray:
    """Ruling, and the frames that readers and annotation tools draw over the writing."""
    height, width = darkness.shape
    marks, covered = np.zeros_like(darkness), np.zeros_like(darkness)
    count = int(rng.uniform(0, 1.1) * width / X_HEIGHT)
    centres = rng.uniform((0, 0.45 * height), (width, 0.62 * height), (count, 2))
    reaches = rng.uniform((0.3, 0.6), (0.9, 1.6), (count, 2)) * X_HEIGHT
    frames = np.hstack([centres - reaches, centres + reaches]).astype(int).tolist()
    if boxes is not None and rng.random() < 0.6:
        frames = (boxes + rng.normal((-1, -2, 1, 2), 2, boxes.shape)).astype(int).tolist()
    frames += [[-1, int(row), width, int(row)] for row in rng.uniform(0, height, rng.integers(3))]
    for left, top, right, bottom in frames:
        cv2.rectangle(marks, (left, top), (right, bottom), rng.uniform(0.05, 0.75), 1)
        cv2.rectangle(covered, (left, top), (right, bottom), 1.0, 1)
    return darkness + (marks - darkness) * covered * np.float32(rng.uniform(0.4, 1))


def _on_paper(darkness: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    tone = rng.uniform(150, 250)
    paper = smooth_noise(darkness.shape, rng.uniform(12, 60), rng.uniform(1, 9), rng) + np.float32(tone)
    grain = white_noise(darkness.shape, rng) * np.float32(rng.uniform(0.5, 6))
    image = paper * (1 - darkness * np.float32(rng.uniform(0.5, 0.97))) + grain
    return image.clip(0, 255).astype(np.uint8)
