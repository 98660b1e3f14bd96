"""Telling a page's ink from its paper, and the writing from borders, rules and specks."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from .borders import beyond_edges, cling_to, long_strokes, off_the_leaf, slivers_beside
from .skew import find_skew

_WORKING_PIXELS = 2_500_000
_MOST_WORKING_PIXELS = 12_000_000
_SMALLEST_GLYPH = 12
FAINTEST_INK = 18


@dataclass(frozen=True, eq=False)
class Ink:
    """The writing's connected blots, on a copy of the page that is `step` times smaller."""

    step: int
    paper: np.ndarray
    """The page's grey without its ink."""
    points: np.ndarray
    """(n, 2): x and y of the blots' pixels."""
    blots: np.ndarray
    """(n,): the blot of each point, counted from 1."""
    rules: np.ndarray
    """(m, 2): the pixels of borders, ruled lines and the edges of leaves."""
    areas: np.ndarray
    """By blot, as are the next three."""
    thicknesses: np.ndarray
    is_glyph: np.ndarray
    """Sized like writing, unlike a dot or a dash, and not stray."""
    is_stray: np.ndarray
    """Part of a border, or beyond the leaf's edge."""
    glyph_height: float
    skew: float


def find_ink(page: np.ndarray) -> Ink | None:
    """None for a page with no writing."""
    step = min(math.ceil(math.sqrt(page.size / _WORKING_PIXELS)), min(page.shape))
    ink = _find_ink(page, step)
    if ink and ink.glyph_height < _SMALLEST_GLYPH:
        finest = math.ceil(math.sqrt(page.size / _MOST_WORKING_PIXELS))
        finer = max(finest, int(step * ink.glyph_height / _SMALLEST_GLYPH))
        if finer < step:
            return _find_ink(page, finer)
    return ink


def shrink(image: np.ndarray, step: int) -> np.ndarray:
    height, width = (max(1, side // step) for side in image.shape)
    return cv2.resize(image[: height * step, : width * step], (width, height), interpolation=cv2.INTER_AREA)


def weighted_quantile(values: np.ndarray, weights: np.ndarray, share: float = 0.5) -> float:
    return float(np.quantile(values, share, weights=weights, method="inverted_cdf"))


def _find_ink(page: np.ndarray, step: int) -> Ink | None:
    small = shrink(page, step)
    light = _is_light_on_dark(small)
    mask, paper = _binarise(~small if light else small)
    _, labels, stats, centres = cv2.connectedComponentsWithStats(mask, connectivity=8)
    widths, heights, areas = stats[:, 2], stats[:, 3], stats[:, 4]
    candidates = (heights >= 4) & (areas >= 8) & (widths < 25 * heights) & (heights < 25 * widths)
    candidates[0] = False
    if not candidates.any():
        return None
    # Weighing by area silences specks; the cap keeps a frame from outweighing the writing.
    cap = np.sort(areas[candidates])[-min(10, (int(candidates.sum()) + 1) // 2)]
    weights = np.minimum(areas[candidates], cap)
    # The median alone would jump between the heights of short and tall letters.
    glyph_height = float(
        np.mean([weighted_quantile(heights[candidates], weights, share) for share in (0.4, 0.55, 0.7)])
    )

    large = (widths > 6 * glyph_height) | (heights > 7 * glyph_height)
    large[0] = False
    points = _pixels(mask)
    plain = (candidates & ~large)[labels[points[:, 1], points[:, 0]]]
    skew = find_skew(points[plain] if plain.any() else points, glyph_height)
    rules = uprights = np.zeros_like(mask)
    if large.any():
        level, uprights = long_strokes(large[np.asarray(labels, np.int32)].view(np.uint8), glyph_height, skew)
        rules = level | uprights
        mask = mask & ~rules
        _, labels, stats, centres = cv2.connectedComponentsWithStats(mask, connectivity=8)
        heights, areas = stats[:, 3], stats[:, 4]
        points = _pixels(mask)
    blots = labels[points[:, 1], points[:, 0]]
    is_stray = cling_to(rules, labels, areas) if large.any() else np.zeros(len(areas), bool)
    outline = (mask > cv2.erode(mask, np.ones((3, 3), np.uint8)))[points[:, 1], points[:, 0]]
    thicknesses = 2 * areas / np.bincount(blots[outline], minlength=len(areas)).clip(1)
    is_stray |= thicknesses > 0.6 * glyph_height + 2
    is_glyph = (heights > 0.35 * glyph_height) & (areas > 0.03 * glyph_height**2) & ~is_stray
    is_glyph[0] = False
    centres = np.nan_to_num(centres)
    if is_glyph.any() and uprights.any():
        is_stray |= beyond_edges(uprights, points[is_glyph[blots]], centres, glyph_height)
    is_stray |= off_the_leaf(paper, centres, areas * is_glyph)
    is_stray |= slivers_beside(stats, is_glyph & ~is_stray, glyph_height)
    is_glyph &= ~is_stray
    if not is_glyph.any():
        return None
    paper = ~paper if light else paper
    return Ink(step, paper, points, blots, _pixels(rules), areas, thicknesses, is_glyph, is_stray, glyph_height, skew)


def _pixels(mask: np.ndarray) -> np.ndarray:
    found = cv2.findNonZero(mask)
    return np.zeros((0, 2), np.int32) if found is None else found.reshape(-1, 2)


def _is_light_on_dark(image: np.ndarray) -> bool:
    # Ink is what stands out from its surroundings' median; a dark border, however wide, does not.
    thumbnail = shrink(image, max(1, min(round(math.sqrt(image.size / 150_000)), min(image.shape))))
    difference = cv2.subtract(thumbnail, cv2.medianBlur(thumbnail, 21), dtype=cv2.CV_32F)
    cubes = difference * difference * difference
    return bool(cubes.sum() > 0.2 * np.abs(cubes).sum())


def _binarise(image: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mask (0 or 1) of what is thin and darker than its surroundings, and those surroundings."""
    reach = max(15, max(image.shape) // 50) | 1
    closed = cv2.morphologyEx(cv2.blur(image, (3, 3)), cv2.MORPH_CLOSE, np.ones((reach, reach), np.uint8))
    closed = cv2.erode(closed, np.ones((3, 3), np.uint8))  # Takes back the blur from the edges of dark areas.
    bright = float(np.percentile(closed[::4, ::4], 90))
    # Dividing evens out shadows; the floor keeps the noise of a dark border from being amplified.
    contrast = cv2.divide(cv2.subtract(closed, image), np.maximum(closed, np.uint8(max(0.6 * bright, 80))), scale=255)
    sample = contrast[::2, ::2][closed[::2, ::2] >= 0.6 * bright]
    otsu = cv2.threshold(sample, 0, 1, cv2.THRESH_OTSU)[0]
    low, usual = np.percentile(sample[::3], [16, 50])
    all_low, all_usual = np.percentile(contrast[::4, ::4], [16, 50])
    grain = max(usual + 5 * (usual - low), all_usual + 5 * (all_usual - all_low))
    paper = cv2.subtract(closed, np.full_like(closed, int(usual * bright / 255)))
    return (contrast > max(otsu, grain, usual + FAINTEST_INK)).view(np.uint8), paper
