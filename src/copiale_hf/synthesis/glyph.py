"""One drawn symbol, as a field whose level can be moved to make the pen thicker or thinner."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Protocol

import cv2
import numpy as np

X_HEIGHT = 22
"""Pixels that a small letter is tall in a composed line."""
OVERSAMPLING = 2
EDGE, LEVELS_PER_PIXEL = 128, 32


@dataclass(frozen=True)
class Glyph:
    field: np.ndarray
    """uint8 signed distance from the ink's edge: EDGE on it, and higher inside."""
    middle: float
    """The row halfway up a small letter."""
    body: tuple[float, float]
    """The columns that it occupies at the height of small letters; tails and flags may overhang them."""
    box: tuple[float, float, float, float]

    @property
    def ink(self) -> float:
        """Its area, in square x-heights."""
        return np.count_nonzero(self.field > EDGE) / X_HEIGHT**2

    def flipped(self, across: bool, down: bool) -> Glyph:
        height, width = self.field.shape
        body = (width - self.body[1], width - self.body[0]) if across else self.body
        field = np.ascontiguousarray(self.field[:: -1 if down else 1, :: -1 if across else 1])
        return Glyph(field, height - self.middle if down else self.middle, body, self.box)


class GlyphSource(Protocol):
    @property
    def tokens(self) -> Collection[str]: ...

    def draw(self, token: str, rng: np.random.Generator) -> Glyph: ...


def glyph_from_mask(mask: np.ndarray, middle: float) -> Glyph:
    """A glyph from ink drawn at OVERSAMPLING times the line's scale."""
    margin = 3 * OVERSAMPLING
    left, top, width, height = cv2.boundingRect(mask.astype(np.uint8))
    padding = (margin, margin + -height % OVERSAMPLING), (margin, margin + -width % OVERSAMPLING)
    ink = np.pad(mask[top : top + height, left : left + width].astype(np.uint8), padding)
    middle += margin - top
    inside, outside = (cv2.distanceTransform(side, cv2.DIST_L2, 5) for side in (ink, 1 - ink))
    fine = (inside - outside + 0.5 - ink) / OVERSAMPLING
    distance = cv2.resize(fine, None, fx=1 / OVERSAMPLING, fy=1 / OVERSAMPLING, interpolation=cv2.INTER_AREA)
    reach = 0.5 * X_HEIGHT * OVERSAMPLING
    band = ink[max(0, int(middle - reach)) : max(0, int(middle + reach))]
    columns = np.flatnonzero((band if band.any() else ink).any(0)) / OVERSAMPLING
    return Glyph(
        field=(EDGE + LEVELS_PER_PIXEL * distance).clip(0, 255).astype(np.uint8),
        middle=middle / OVERSAMPLING,
        body=(float(columns[0]), float(columns[-1])),
        box=(3, 3, 3 + width / OVERSAMPLING, 3 + height / OVERSAMPLING),
    )
