"""Following text lines along the ridges of the blurred ink."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.polynomial import Polynomial

from .ink import weighted_quantile

_ROWS_PER_UNIT, _COLUMNS_PER_UNIT = 8, 2


@dataclass(frozen=True, eq=False)
class Ridge:
    """The middle of a text line, sampled from left to right."""

    xs: np.ndarray
    ys: np.ndarray
    strengths: np.ndarray

    def at(self, xs: np.ndarray | float) -> np.ndarray:
        return np.asarray(np.interp(xs, self.xs, self.ys))

    def nearest_x(self, x: float) -> float:
        return min(max(x, self.xs[0]), self.xs[-1])

    def smoothed(self, unit: float) -> Ridge:
        """A curve as supple as the line is long, so that tall and deep glyphs do not bend it."""
        length = np.ptp(self.xs[self.strengths >= 0.5 * self.strengths.max()]) / unit
        degree = int(np.searchsorted([8, 18, 40], length))
        if degree == 0:
            return Ridge(self.xs, np.full(len(self.xs), np.average(self.ys, weights=self.strengths)), self.strengths)
        curve = Polynomial.fit(self.xs, self.ys, degree, w=self.strengths)
        trust = self.strengths / (1 + ((self.ys - curve(self.xs)) / (0.2 * unit)) ** 2)
        return Ridge(self.xs, Polynomial.fit(self.xs, self.ys, degree, w=trust)(self.xs), self.strengths)


def line_unit(points: np.ndarray, glyph_height: float) -> float:
    """The glyphs' height, held to what the lines' spacing allows: touching or broken strokes falsify it."""
    cell = max(1.0, glyph_height / 12)
    bands = _histogram(points, 6 * glyph_height, cell, 0)[0]
    if len(bands) < 16:
        return glyph_height
    bands = cv2.GaussianBlur(bands, (1, 0), 0, sigmaY=1.2) - cv2.blur(bands, (1, 25), borderType=cv2.BORDER_CONSTANT)
    power = np.abs(np.fft.rfft(bands, 2 * len(bands), axis=0)) ** 2
    echo = np.fft.irfft(power.sum(axis=1))[: min(len(bands) // 2, 120)]
    peaks = 1 + np.flatnonzero((echo[1:-1] > echo[:-2]) & (echo[1:-1] >= echo[2:]) & (echo[1:-1] > 0.1 * echo[0]))
    if not len(peaks):
        return glyph_height
    rises = echo[peaks] - np.minimum.reduceat(echo, [0, *peaks])[:-1]
    pitch = cell * peaks[rises >= 0.5 * rises.max()][0]
    return float(np.clip(glyph_height, min(pitch / 2.8, 1.4 * glyph_height), max(pitch / 2.1, 0.4 * glyph_height)))


def find_ridges(points: np.ndarray, unit: float) -> list[Ridge]:
    """The lines through roughly level ink, strongest first."""
    width, height = unit / _COLUMNS_PER_UNIT, max(1.0, unit / _ROWS_PER_UNIT)
    counts, origin = _histogram(points, width, height, 4)
    rows = unit / height
    density = cv2.GaussianBlur(
        counts, (0, 0), 1.8 * _COLUMNS_PER_UNIT, sigmaY=0.29 * rows, borderType=cv2.BORDER_CONSTANT
    )
    crest = (density >= cv2.dilate(density, np.ones((2 * round(0.7 * rows) + 1, 1), np.uint8))) & (density > 0)
    crest &= density > 0.06 * weighted_quantile(density[crest], density[crest])
    _, labels = cv2.connectedComponents(cv2.dilate(crest.view(np.uint8), np.ones((2, 1), np.uint8)))
    columns, found = np.nonzero(crest.T)
    owners = labels[found, columns]
    order = np.argsort(owners, kind="stable")
    pieces = [
        Ridge(
            origin[0] + (columns[own] + 0.5) * width,
            origin[1] + (found[own] + 0.5) * height,
            density[found[own], columns[own]],
        )
        for own in np.split(order, np.flatnonzero(np.diff(owners[order])) + 1)
    ]
    return _join(sorted(pieces, key=lambda piece: -piece.strengths.sum()), unit)


def _histogram(points: np.ndarray, width: float, height: float, margin: int) -> tuple[np.ndarray, np.ndarray]:
    xs, ys = points[:, 0], points[:, 1]
    origin = np.array([xs.min() - margin * width, ys.min() - margin * height])
    columns, rows = ((xs - origin[0]) / width).astype(int), ((ys - origin[1]) / height).astype(int)
    shape = rows.max() + 1 + margin, columns.max() + 1 + margin
    return np.bincount(rows * shape[1] + columns, minlength=shape[0] * shape[1]).reshape(shape).astype(
        np.float32
    ), origin


def _join(pieces: list[Ridge], unit: float) -> list[Ridge]:
    """Chain the pieces of a line across its gaps, and drop those that run through its ascenders or descenders."""
    lines: list[Ridge] = []
    curves: list[Ridge] = []
    for piece in pieces:
        middle = float(np.average(piece.xs, weights=piece.strengths))
        own = piece.smoothed(unit)
        # A piece is compared with each line where the two come closest.
        places = [piece.nearest_x(line.nearest_x(middle)) for line in lines]
        distances = [abs(float(curve.at(x) - own.at(x))) for curve, x in zip(curves, places, strict=True)]
        nearest = int(np.argmin(distances)) if lines else -1
        if nearest < 0 or distances[nearest] > 1.05 * unit:
            lines.append(piece)
            curves.append(own)
            continue
        line = lines[nearest]
        new = ~np.isin(piece.xs, line.xs)
        if new.any() and distances[nearest] < 0.8 * unit:
            order = np.argsort(np.concatenate([line.xs, piece.xs[new]]))
            pairs = (line.xs, piece.xs), (line.ys, piece.ys), (line.strengths, piece.strengths)
            lines[nearest] = Ridge(*(np.concatenate([old, added[new]])[order] for old, added in pairs))
            curves[nearest] = lines[nearest].smoothed(unit)
    return curves
