"""Bringing every line to one frame: level, upright, and of one x-height."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d, label

from ..imaging.line_normalization import CENTRE, FAINTEST_INK, SPREAD, normalize_line

HEIGHT = 80
MIDDLE = 42
X_HEIGHT = 22
CORE = slice(MIDDLE - X_HEIGHT // 2, MIDDLE + X_HEIGHT // 2 + 1)
MAX_WIDTH = 800 * X_HEIGHT

_NORMALIZED_HEIGHT = round(X_HEIGHT / (1.6 * SPREAD))
_NEAR = X_HEIGHT // 3
_SAMPLED_PIXELS = 6000
_SLANTS = np.linspace(-0.6, 1.2, 37)
_CHANCE = (0.4, 0.8, 0.9)  # how far one glyph misleads about a line's log height, log width and slant


@dataclass(frozen=True)
class Frame:
    """Where the writing lies in its image."""

    image: np.ndarray
    columns: np.ndarray  # points along the middle of the writing
    rows: np.ndarray
    row_height: float  # in the image's pixels
    column_width: float
    slant: float  # columns to the right for each row up

    def source_points(self, columns: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The image's x and y at columns and rows of the level line."""
        x = self.columns[0] + (columns - X_HEIGHT - self.slant * (rows - MIDDLE)) * self.column_width
        return x, np.interp(x, self.columns, self.rows) + (rows - MIDDLE) * self.row_height


@dataclass(frozen=True)
class LevelLine:
    darkness: np.ndarray  # uint8 (HEIGHT, width): 0 is paper, and ink is above 127
    slant: float  # what was removed
    aspect: float  # how much wider the writing was


def level_lines(images: Sequence[np.ndarray]) -> list[LevelLine | None]:
    """The grey lines of one manuscript; None for one that holds no writing."""
    frames = {number: frame for number, image in enumerate(images) if (frame := _find_frame(image))}
    levelled: list[LevelLine | None] = [None] * len(images)
    if frames:
        # A few glyphs say little about the size and slant of a hand, so each line borrows from the others.
        poses = np.array([(np.log(f.row_height), np.log(f.column_width), f.slant) for f in frames.values()])
        glyphs = np.array([len(frame.columns) / X_HEIGHT for frame in frames.values()])
        pooled = _pooled(poses, _CHANCE / np.sqrt(glyphs)[:, None])
        for (number, frame), (height, width, slant) in zip(frames.items(), pooled, strict=True):
            levelled[number] = _resample(
                replace(frame, row_height=np.exp(height), column_width=np.exp(width), slant=slant)
            )
    return levelled


def _find_frame(image: np.ndarray) -> Frame | None:
    line = normalize_line(image, _NORMALIZED_HEIGHT)
    rows, columns = np.nonzero(line.ink > 110)
    if len(rows) < X_HEIGHT or len(line.tops) > MAX_WIDTH:
        return None
    along = line.left + np.arange(len(line.tops)) * line.column_width
    middle = line.tops + CENTRE * _NORMALIZED_HEIGHT * line.row_height
    return Frame(image, along, middle, line.row_height, line.column_width, _slant(rows, columns))


def _slant(rows: np.ndarray, columns: np.ndarray) -> float:
    """The slant along which the ink piles up most sharply."""
    step = len(rows) // _SAMPLED_PIXELS + 1
    # Without the dither, the pixel grid itself would look sharpest at whole-numbered slants.
    dithered = columns[::step] + np.random.default_rng(0).random(len(columns[::step]))
    upright = dithered + _SLANTS[:, None] * rows[::step]
    sharpness = [np.square(np.bincount(bins)).sum() for bins in (upright - upright.min()).astype(np.intp)]
    return float(_SLANTS[gaussian_filter1d(np.array(sharpness, float), 1.5).argmax()])


def _pooled(values: np.ndarray, noise: np.ndarray) -> np.ndarray:
    """Each value drawn towards its column's median, as far as its noise explains the difference."""
    deviations = values - np.median(values, axis=0)
    spread = ((1.48 * np.median(np.abs(deviations), axis=0)) ** 2 - np.median(noise, axis=0) ** 2).clip(0)
    trust = np.maximum(spread / (spread + noise**2), deviations**4 / (deviations**4 + (3 * noise) ** 4))
    return values - (1 - trust) * deviations


def _resample(frame: Frame) -> LevelLine:
    width = round((frame.columns[-1] - frame.columns[0]) / frame.column_width) + 2 * X_HEIGHT
    x, y = frame.source_points(np.arange(width), np.arange(HEIGHT)[:, None])
    shrinking = np.minimum(1, [1.2 / frame.column_width, 1.2 / frame.row_height])
    size = np.ceil(frame.image.shape[::-1] * shrinking).astype(int)
    small = cv2.resize(frame.image, size.tolist(), interpolation=cv2.INTER_AREA)
    x, y = x * size[0] / frame.image.shape[1] - 0.5, y * size[1] / frame.image.shape[0] - 0.5
    paper = float(np.median(small[::2, ::2]))
    gray = cv2.remap(small, x.astype(np.float32), y.astype(np.float32), cv2.INTER_LINEAR, borderValue=(paper,))
    is_light_on_dark = np.percentile(gray[CORE], [2, 98]).mean() > paper
    kernel = np.ones((X_HEIGHT | 1, X_HEIGHT | 1), np.uint8)
    ink = cv2.morphologyEx(gray, cv2.MORPH_TOPHAT if is_light_on_dark else cv2.MORPH_BLACKHAT, kernel)
    ink = cv2.subtract(ink, np.full_like(ink, np.percentile(ink[CORE], 30)))  # the paper's grain
    # Sharpening keeps hairlines and opens narrow gaps, but does nothing for ink that shows through, which is blurred.
    ink = cv2.addWeighted(ink, 1.25, cv2.GaussianBlur(ink, (0, 0), 1.5), -0.75, 0)
    threshold = max(cv2.threshold(ink[CORE], 0, 255, cv2.THRESH_OTSU)[0], FAINTEST_INK / 2)
    ink[_of_other_lines(ink > threshold, (y < 0.7) | (y > size[1] - 1.7))] = 0
    return LevelLine(
        cv2.convertScaleAbs(ink, alpha=127 / threshold), frame.slant, frame.column_width / frame.row_height
    )


def _of_other_lines(ink: np.ndarray, outside: np.ndarray) -> np.ndarray:
    """The ink that comes in from above or below and does not come near the x-height band."""
    outside[[0, -1]] = True
    components, count = label(ink, np.ones((3, 3)))
    is_foreign = np.zeros(count + 1, np.uint8)
    is_foreign[components[outside]] = 1
    is_foreign[components[CORE.start - _NEAR : CORE.stop + _NEAR]] = is_foreign[0] = 0
    return cv2.dilate(is_foreign[components], np.ones((3, 3), np.uint8)).view(bool)
