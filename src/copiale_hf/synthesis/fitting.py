"""Bring symbols from crops or a font to the size and height of a composed line."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from .glyph import EDGE, OVERSAMPLING, X_HEIGHT, Glyph, glyph_from_mask

# In x-heights: the middle half of a script's ink, and its median symbol's width.
SPREAD, WIDTH = 0.78, 1.0
MOST_REACH = 1.85
"""In x-heights from the middle. Longer ascenders and tails would lose their ends, which often tell symbols apart."""
INK_DEPTH = 24
"""The mean level, above its edge, of a stroke of the usual width."""
KEPT_HEIGHT_VARIATION = 0.25
MOST_SIZE_VARIATION = 1.15
"""A crop that is further than this from its symbol's usual size comes from a larger or smaller hand."""


@dataclass(frozen=True)
class FixedGlyphs:
    glyphs: Mapping[str, Sequence[Glyph]]

    @property
    def tokens(self) -> Mapping[str, Sequence[Glyph]]:
        return self.glyphs

    def draw(self, token: str, rng: np.random.Generator) -> Glyph:
        return self.glyphs[token][int(rng.integers(len(self.glyphs[token])))]


def fit_glyphs(inks: Mapping[str, Sequence[np.ndarray]]) -> FixedGlyphs:
    """Glyphs from uint8 ink images that share one scale, and whose middle rows lie roughly on one line.

    Width and height are scaled apart, which undoes any squashing of the crops.
    """
    inks = {token: _evened(group) for token, group in inks.items()}
    rows = {token: [_stroke_rows(ink) for ink in group] for token, group in inks.items()}
    # Crops are cut at uneven heights: move each towards where its symbol usually stands.
    shifts = {token: _shifts([float(found.mean()) for found in group]) for token, group in rows.items()}
    aligned = [found + shift for token in inks for found, shift in zip(rows[token], shifts[token], strict=True)]
    first, middle, third = np.percentile(np.concatenate(aligned), [25, 50, 75])
    widths = [_ink_size(ink)[0] for group in inks.values() for ink in group]
    scale_y = SPREAD * X_HEIGHT * OVERSAMPLING / max(third - first, 2)
    reach = np.percentile([np.abs(found - middle).max(initial=1) for found in aligned], 90)
    scale_y = min(scale_y, MOST_REACH * X_HEIGHT * OVERSAMPLING / reach)
    scale_x = WIDTH * X_HEIGHT * OVERSAMPLING / float(np.median(widths))

    def fit(ink: np.ndarray, shift: float) -> Glyph:
        size = max(1, round(ink.shape[1] * scale_x)), max(1, round(ink.shape[0] * scale_y))
        scaled = cv2.resize(ink, size, interpolation=cv2.INTER_AREA if scale_y < 0.7 else cv2.INTER_LINEAR)
        return glyph_from_mask(scaled >= min(128, scaled.max()), (len(ink) / 2 + middle - shift) * scale_y)

    glyphs = {token: list(map(fit, group, shifts[token], strict=True)) for token, group in inks.items()}
    levels = np.concatenate([glyph.field[glyph.field > EDGE] for group in glyphs.values() for glyph in group])
    # Most of the way to the usual pen, so that thinning and thickening start from the same place for every source.
    thickening = float(np.clip(1.2 * (EDGE + INK_DEPTH - levels.mean()), -16, 16)) if len(levels) else 16.0
    return FixedGlyphs(
        {token: [replace(g, field=cv2.add(g.field, thickening)) for g in group] for token, group in glyphs.items()}
    )


def _ink_size(ink: np.ndarray) -> Sequence[int]:
    return cv2.boundingRect((ink > 127).astype(np.uint8))[2:]


def _evened(inks: Sequence[np.ndarray]) -> list[np.ndarray]:
    sizes = np.maximum([_ink_size(ink) for ink in inks], 1)
    usual = np.median(sizes, 0)
    factors = sizes.clip(usual / MOST_SIZE_VARIATION, usual * MOST_SIZE_VARIATION) / sizes
    shapes = np.maximum(np.rint(factors * [ink.shape[::-1] for ink in inks]), 1).astype(int).tolist()
    evened = [cv2.resize(ink, shape, interpolation=cv2.INTER_AREA) for ink, shape in zip(inks, shapes, strict=True)]
    return [small if small.max() > 127 else ink for small, ink in zip(evened, inks, strict=True)]


def _stroke_rows(ink: np.ndarray) -> np.ndarray:
    mask = np.pad(ink > 127, ((0, 0), (1, 0)))
    return np.nonzero(mask[:, 1:] > mask[:, :-1])[0] - len(ink) / 2


def _shifts(centres: list[float]) -> list[float]:
    return [(1 - KEPT_HEIGHT_VARIATION) * (float(np.median(centres)) - centre) for centre in centres]
