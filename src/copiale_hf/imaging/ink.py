"""Telling a page's ink from its paper, and the writing from borders, rules and specks."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

_WORKING_PIXELS = 2_500_000
_MOST_WORKING_PIXELS = 12_000_000
_SMALLEST_GLYPH = 12
_FAINTEST_INK = 18


@dataclass(frozen=True, eq=False)
class Ink:
    """The writing's connected blots, on a copy of the page that is `step` times smaller."""

    step: int
    labels: np.ndarray
    """Each pixel's blot; 0 for paper."""
    points: np.ndarray
    """(n, 2): x and y of the pixels of the blots that may be writing."""
    blots: np.ndarray
    """(n,): the blot of each point."""
    is_glyph: np.ndarray
    """By blot: whether it is sized like writing, unlike a dot or a dash."""
    rules: np.ndarray
    """(m, 2): the pixels of borders, ruled lines and the edges of leaves."""
    glyph_height: float
    paper: np.ndarray
    """The page's grey without its ink."""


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
    count, labels, stats, _ = cv2.connectedComponentsWithStats(mask, connectivity=8)
    widths, heights, areas = stats[:, 2], stats[:, 3], stats[:, 4]
    candidates = (heights >= 4) & (areas >= 8) & (widths < 25 * heights) & (heights < 25 * widths)
    candidates[0] = False
    if not candidates.any():
        return None
    # Weighing by area silences specks; the cap keeps a frame from outweighing the writing.
    cap = np.sort(areas[candidates])[-min(10, (int(candidates.sum()) + 1) // 2)]
    glyph_height = weighted_quantile(heights[candidates], np.minimum(areas[candidates], cap))

    large = (widths > 6 * glyph_height) | (heights > 5 * glyph_height)
    large[0] = False
    rules = np.zeros_like(mask)
    if large.any():
        rules = _long_strokes(large[labels].view(np.uint8), glyph_height)
        mask = mask & ~rules
        count, labels, stats, _ = cv2.connectedComponentsWithStats(mask, connectivity=8)
        widths, heights, areas = stats[:, 2], stats[:, 3], stats[:, 4]
    is_glyph = (heights > 0.35 * glyph_height) & (areas > 0.03 * glyph_height**2)
    is_glyph &= ~_are_remains(labels, count, rules, areas)
    is_glyph[0] = False
    if not is_glyph.any():
        return None
    points = _pixels(mask)
    blots = labels[points[:, 1], points[:, 0]]
    return Ink(step, labels, points, blots, is_glyph, _pixels(rules), glyph_height, ~paper if light else paper)


def _pixels(mask: np.ndarray) -> np.ndarray:
    found = cv2.findNonZero(mask)
    return np.zeros((0, 2), np.int32) if found is None else found.reshape(-1, 2)


def _is_light_on_dark(image: np.ndarray) -> bool:
    # Ink is what stands out from its surroundings' median; a dark border, however wide, does not.
    thumbnail = shrink(image, max(1, min(round(math.sqrt(image.size / 150_000)), min(image.shape))))
    difference = cv2.subtract(thumbnail, cv2.medianBlur(thumbnail, 21), dtype=cv2.CV_32F)
    return float((difference * difference * difference).sum()) > 0


def _binarise(image: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mask (0 or 1) of what is thin and darker than its surroundings, and those surroundings."""
    reach = max(15, max(image.shape) // 50) | 1
    closed = cv2.morphologyEx(cv2.blur(image, (3, 3)), cv2.MORPH_CLOSE, np.ones((reach, reach), np.uint8))
    bright = float(np.percentile(closed[::4, ::4], 90))
    # Dividing evens out shadows; the floor keeps the noise of a dark border from being amplified.
    contrast = cv2.divide(cv2.subtract(closed, image), np.maximum(closed, np.uint8(0.6 * bright + 1)), scale=255)
    sample = contrast[::2, ::2][closed[::2, ::2] >= 0.6 * bright]
    otsu = cv2.threshold(sample, 0, 1, cv2.THRESH_OTSU)[0]
    low, usual = np.percentile(sample[::3], [16, 50])
    threshold = max(otsu, usual + max(_FAINTEST_INK, 5 * (usual - low)))
    return (contrast > threshold).view(np.uint8), cv2.subtract(closed, np.full_like(closed, int(usual * bright / 255)))


def _long_strokes(mask: np.ndarray, glyph_height: float) -> np.ndarray:
    """The ink in straight runs far longer than any glyph. Cutting them out frees the writing that touches them."""
    slack = max(2, round(glyph_height / 8))
    found = np.zeros_like(mask)
    for across, along in (
        ((slack, 1), (1, round(5 * glyph_height) | 1)),
        ((1, slack), (round(4 * glyph_height) | 1, 1)),
    ):
        widened = cv2.dilate(mask, np.ones(across, np.uint8))
        runs = cv2.morphologyEx(widened, cv2.MORPH_OPEN, np.ones(along, np.uint8), borderValue=(0,))
        found |= cv2.dilate(runs, np.ones(across, np.uint8))
    return found & mask


def _are_remains(labels: np.ndarray, count: int, rules: np.ndarray, areas: np.ndarray) -> np.ndarray:
    """By blot: whether it clings to a rule, as the ragged edge of a border does."""
    touching = labels[cv2.dilate(rules, np.ones((5, 5), np.uint8)).view(bool)]
    return np.bincount(touching, minlength=count) > 0.1 * areas
