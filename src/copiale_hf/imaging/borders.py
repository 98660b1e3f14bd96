"""Finding what is not writing on a page: borders, ruled lines, the edges of leaves and what lies beyond them."""

import cv2
import numpy as np


def long_strokes(mask: np.ndarray, glyph_height: float, skew: float) -> tuple[np.ndarray, np.ndarray]:
    """The ink in straight runs far longer than any glyph: the level ones, and the upright ones.

    They lie square with the image or with the writing. Cutting them out frees the glyphs that touch them.
    """
    level, upright, turned = np.zeros_like(mask), np.zeros_like(mask), cv2.transpose(mask)
    for slope in {0.0, round(float(np.tan(skew)), 2)}:
        level |= _runs(mask, slope, 5 * glyph_height, glyph_height / 8)
        # Tall glyphs that touch from line to line make upright runs too, so these must be longer.
        upright |= cv2.transpose(_runs(turned, -slope, 7 * glyph_height, glyph_height / 8))
    return level, upright


def _runs(mask: np.ndarray, slope: float, length: float, slack: float) -> np.ndarray:
    height, width = mask.shape
    shear = np.array([[1, 0, 0], [-slope, 1, max(0, slope * width)]])
    level = cv2.warpAffine(mask, shear, (width, height + round(abs(slope) * width)), flags=cv2.INTER_NEAREST)
    across, along = np.ones((max(2, round(slack)) | 1, 1), np.uint8), np.ones((1, round(length) | 1), np.uint8)
    runs = cv2.dilate(cv2.morphologyEx(cv2.dilate(level, across), cv2.MORPH_OPEN, along, borderValue=(0,)), across)
    return cv2.warpAffine(runs, shear, (width, height), flags=cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP) & mask


def cling_to(rules: np.ndarray, labels: np.ndarray, areas: np.ndarray) -> np.ndarray:
    """By blot: whether much of it lies along a rule, as the ragged edge of a border does."""
    touching = labels[cv2.dilate(rules, np.ones((5, 5), np.uint8)).view(bool)]
    return np.bincount(touching, minlength=len(areas)) > 0.2 * areas


def beyond_edges(uprights: np.ndarray, writing: np.ndarray, centres: np.ndarray, glyph_height: float) -> np.ndarray:
    """By blot: whether the edge of a leaf or the book's fold parts it from nearly all of the `writing` (points)."""
    count, labels, stats, middles = cv2.connectedComponentsWithStats(uprights)
    rows, width = uprights.shape
    inner_left, inner_right = np.percentile(writing[::7, 0], [12, 88])
    inked = np.zeros((rows, width), np.uint8)
    inked[writing[:, 1], writing[:, 0]] = 1
    beside = np.arange(1, round(glyph_height) + 1)
    lefts, rights = np.zeros((rows, 1), np.float32), np.full((rows, 1), width, np.float32)
    for label in range(1, count):
        x, y, across, length = stats[label, :4]
        ys, xs = np.nonzero(labels[y : y + length, x : x + across] == label)
        ys, xs = ys + y, xs + x
        usual = inked[y : y + length, int(inner_left) : int(inner_right) + 1].mean()
        sides = (inked[ys[::5, None], (xs[::5, None] + side * beside).clip(0, width - 1)].mean() for side in (-1, 1))
        if min(sides) > 0.5 * usual:
            continue  # A ruled margin that the writing crosses ends nothing.
        if middles[label, 0] < inner_left:
            np.maximum.at(lefts[:, 0], ys, xs)
        elif middles[label, 0] > inner_right:
            np.minimum.at(rights[:, 0], ys, xs)
    breaks = np.ones((round(8 * glyph_height) | 1, 1), np.uint8)
    own_rows = centres[:, 1].astype(int)
    return (centres[:, 0] < cv2.dilate(lefts, breaks)[own_rows, 0]) | (
        centres[:, 0] > cv2.erode(rights, breaks)[own_rows, 0]
    )


def slivers_beside(stats: np.ndarray, is_glyph: np.ndarray, glyph_height: float) -> np.ndarray:
    """By blot: whether it is among thin upright strokes clear of all writing, as the broken edges of leaves are."""
    lefts, widths, heights = stats[:, 0], stats[:, 2], stats[:, 3]
    inked = np.zeros((1, (lefts + widths).max()), np.uint8)
    for left, width in stats[is_glyph][:, [0, 2]].tolist():
        inked[0, left : left + width] = 1
    stretches = cv2.connectedComponents(cv2.dilate(inked, np.ones((1, round(glyph_height) | 1), np.uint8)))[1][0, lefts]
    thin = heights > 4 * widths
    # A stroke no taller than the glyphs may be a `1` that stands apart.
    edges = np.setdiff1d(stretches[is_glyph & (heights > 2 * glyph_height)], stretches[is_glyph & ~thin])
    return np.isin(stretches, edges)


def off_the_leaf(paper: np.ndarray, centres: np.ndarray, writing: np.ndarray) -> np.ndarray:
    """By blot: whether it is on a small light patch beyond a dark border, such as a ruler or a library's caption.

    `writing` is each blot's area, or 0 if it is no glyph.
    """
    coarse = paper[::4, ::4]
    _, patches, stats, _ = cv2.connectedComponentsWithStats((coarse > 0.4 * np.percentile(coarse, 90)).view(np.uint8))
    columns, rows = (centres // 4).astype(int).T
    own = patches[rows, columns]
    masses = np.bincount(own, writing, len(stats))
    main = masses.argmax()
    is_small = (stats[:, 4] < 0.2 * stats[main, 4]) & (masses < 0.15 * masses[main])
    return is_small[own] & (own > 0) & (main > 0)
