"""A glyph as 64 principal components of its picture, and five measurements."""

from dataclasses import dataclass

import cv2
import numpy as np
from numba import njit
from sklearn.decomposition import PCA

from .cuts import CutLine
from .levelling import MIDDLE, X_HEIGHT
from .spans import Spans

FIELD = 32
GLYPH_SIDE = 24
COMPONENTS = 64

_BLUR = 1.5
_MEASUREMENT_WEIGHT = 0.15  # their share of the variance, beside the picture's 1
_STRAIGHTENING = 0.6  # how much of a glyph's own lean and narrowness is taken out
_SIZE_IN_RADII = 3.2
_LARGEST_ZOOM = 2.0  # a dot stays a dot


@dataclass(frozen=True)
class Crops:
    pictures: np.ndarray  # float32 (crops, FIELD * FIELD), each of length 1
    measurements: np.ndarray  # float32 (crops, 5): width, height, top, bottom and ink area, in x-heights


@dataclass(frozen=True)
class FeatureSpace:
    axes: np.ndarray  # (FIELD * FIELD, components)
    scales: np.ndarray  # (5,)

    @classmethod
    def fit(cls, glyphs: Crops) -> FeatureSpace:
        pictures = glyphs.pictures
        components = min(COMPONENTS, len(pictures) - 1)
        with np.errstate(invalid="ignore"):  # glyphs that are all alike have no variance to share out
            analysis = PCA(components, svd_solver="randomized", iterated_power=2, random_state=0).fit(pictures)
        share = _MEASUREMENT_WEIGHT * analysis.explained_variance_.sum() / glyphs.measurements.shape[1]
        return cls(analysis.components_.T, np.sqrt(share) / glyphs.measurements.std(axis=0).clip(0.1))

    def project(self, crops: Crops) -> np.ndarray:
        return np.hstack([crops.pictures @ self.axes, crops.measurements * self.scales], dtype=np.float32)


def crop(spans: Spans, chosen: np.ndarray | slice = slice(None)) -> Crops:
    """Each span's own ink, scaled to 24 pixels and centred by its mass in a field of 32."""
    pictures = _draw(spans.line, spans.starts[chosen], spans.ends[chosen])
    left, top, right, bottom = (spans.boxes[chosen] - [0, MIDDLE, 0, MIDDLE]).T / X_HEIGHT
    measurements = np.column_stack([right - left, bottom - top, top, bottom, spans.areas[chosen] / X_HEIGHT**2])
    return Crops(pictures, measurements.astype(np.float32))


def _draw(line: CutLine, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    if not len(starts):
        return np.empty((0, FIELD * FIELD), np.float32)
    rows, columns = np.nonzero(line.owner >= 0)
    pieces = line.owner[rows, columns]
    order = np.argsort(pieces, kind="stable")
    first_pixel = np.searchsorted(pieces[order], np.arange(ends.max() + 1))
    fields = _scatter(
        rows[order], columns[order], line.level.darkness[rows, columns][order], first_pixel[starts], first_pixel[ends]
    )
    # The fields' margins are blank, so they can be blurred as one tall image.
    pictures = cv2.GaussianBlur(fields.reshape(-1, FIELD), (7, 7), _BLUR).reshape(len(starts), -1)
    return pictures / np.sqrt(np.einsum("ij,ij->i", pictures, pictures))[:, None].clip(1e-6)


@njit(cache=True)
def _scatter(
    rows: np.ndarray, columns: np.ndarray, inks: np.ndarray, starts: np.ndarray, ends: np.ndarray
) -> np.ndarray:
    fields = np.zeros((len(starts), FIELD, FIELD), np.float32)
    for span in range(len(starts)):
        start, end = starts[span], ends[span]
        mass = y_sum = x_sum = yy = xx = xy = 0.0
        for pixel in range(start, end):
            ink, y, x = float(inks[pixel]), float(rows[pixel]), float(columns[pixel])
            mass, y_sum, x_sum = mass + ink, y_sum + ink * y, x_sum + ink * x
            yy, xx, xy = yy + ink * y * y, xx + ink * x * x, xy + ink * x * y
        mean_y, mean_x = y_sum / mass, x_sum / mass
        yy, xx, xy = yy / mass - mean_y**2 + 0.5, xx / mass - mean_x**2 + 0.5, xy / mass - mean_x * mean_y
        lean = _STRAIGHTENING * xy / yy
        xx += lean * (lean * yy - 2 * xy)
        stretch = (yy / xx) ** (_STRAIGHTENING / 4)
        # Size is judged by how far the ink spreads, which a stray dot changes less than it does a box.
        zoom = min(GLYPH_SIDE / (_SIZE_IN_RADII * (yy / stretch**2 + xx * stretch**2) ** 0.5), _LARGEST_ZOOM)
        for pixel in range(start, end):
            y = (rows[pixel] - mean_y) * zoom / stretch + (FIELD - 1) / 2
            x = (columns[pixel] - mean_x - lean * (rows[pixel] - mean_y)) * zoom * stretch + (FIELD - 1) / 2
            if 0 <= y < FIELD - 1 and 0 <= x < FIELD - 1:
                row, column = int(y), int(x)
                down, right = y - row, x - column
                fields[span, row, column] += inks[pixel] * (1 - down) * (1 - right)
                fields[span, row, column + 1] += inks[pixel] * (1 - down) * right
                fields[span, row + 1, column] += inks[pixel] * down * (1 - right)
                fields[span, row + 1, column + 1] += inks[pixel] * down * right
    return fields
