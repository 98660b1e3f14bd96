"""Dividing a page's writing into the blocks that are read one after another: columns, or an open book's pages."""

from dataclasses import dataclass

import cv2
import numpy as np

from .ink import Ink, weighted_quantile
from .strips import axes

MAX_SKEW = np.radians(20)
_NARROWEST_COLUMN = 9  # glyph heights


@dataclass(frozen=True, eq=False)
class Block:
    members: np.ndarray
    """Which of the ink's points belong to it."""
    angle: float
    in_margin: bool


def find_blocks(ink: Ink) -> list[Block]:
    """Blocks from left to right, then notes in the margins. A facing page that the image cuts off is left out."""
    glyphs = ink.is_glyph[ink.blots]
    writing = ink.points[glyphs]
    skew = _skew(writing, ink.glyph_height)
    # Margins lean with the lines on a page that was scanned askew, but not under a hand that merely climbs.
    leans = [np.pi / 2 + share * skew for share in (0, 0.5, 1)]
    across = -axes(_sharpest(writing, leans, ink.glyph_height / 2))[1]
    xs = ink.points @ across
    depth = np.ptp(np.percentile(writing[::5] @ axes(skew)[1], [2, 98]))
    spans = _spans(xs[glyphs], depth, ink.glyph_height)
    columns, margins = _sort_spans(spans, ink, xs, glyphs, across, depth)

    centres = (np.bincount(ink.blots, xs) / np.bincount(ink.blots).clip(1))[ink.blots]
    blocks = []
    for left, right in columns + margins:
        members = (centres >= left) & (centres < right)
        if (members & glyphs).any():
            in_margin = (left, right) in margins
            own = len(columns) > 1 and not in_margin
            blocks.append(
                Block(members, _skew(ink.points[members & glyphs], ink.glyph_height) if own else skew, in_margin)
            )
    return blocks


def _skew(points: np.ndarray, glyph_height: float) -> float:
    # A few glyphs have no slope that can be told from their shapes.
    if np.ptp(points[:, 0]) < 5 * glyph_height:
        return 0.0
    coarse = _sharpest(points, np.linspace(-MAX_SKEW, MAX_SKEW, 41), glyph_height / 3)
    return _sharpest(points, coarse + np.radians(np.linspace(-0.8, 0.8, 9)), glyph_height / 6)


def _sharpest(points: np.ndarray, angles: np.ndarray | list[float], cell: float) -> float:
    """The angle along which the points pile up most."""
    sample = points[:: max(1, len(points) // 12_000)] + 0.5
    sample += np.random.default_rng(0).uniform(-0.5, 0.5, sample.shape)  # The pixel grid itself would favour 0.
    scores = []
    for angle in angles:
        depths = sample @ (axes(angle)[1] * 3 / cell)
        counts = np.convolve(np.bincount((depths - depths.min()).astype(int)), np.ones(3))
        scores.append(counts @ counts)
    return float(angles[int(np.argmax(scores))])


def _spans(xs: np.ndarray, depth: float, glyph_height: float) -> list[tuple[float, float]]:
    """The stretches of x between white channels that run down the whole page."""
    start = xs.min()
    counts = np.bincount((xs - start).astype(int)).astype(np.float32)
    profile = cv2.blur(counts[None], (max(1, round(glyph_height / 2)), 1))[0]
    filled = np.flatnonzero(profile > 0.08 * weighted_quantile(profile, profile))
    # The fewer the lines, the wider the channel that their word gaps can leave by chance.
    narrowest = glyph_height * max(0.5, 20 * glyph_height / max(depth, 1))
    runs = np.split(filled, np.flatnonzero(np.diff(filled) > narrowest) + 1)
    return [(start + run[0], start + run[-1] + 1) for run in runs]


def _sort_spans(
    spans: list[tuple[float, float]], ink: Ink, xs: np.ndarray, glyphs: np.ndarray, across: np.ndarray, depth: float
) -> tuple[list[tuple[float, float]], list[tuple[float, float]]]:
    """The ranges of x that hold columns of text, and those that hold marginal notes."""
    height = ink.glyph_height
    inside = [glyphs & (xs >= left) & (xs < right) for left, right in spans]
    masses = np.array([members.sum() for members in inside])
    widths = np.array([right - left for left, right in spans])
    main = int(masses.argmax())
    rules = ink.rules @ across

    def is_cut_off(index: int) -> bool:
        columns = ink.points[inside[index], 0]
        edge = min(columns.min(), ink.labels.shape[1] - 1 - columns.max()) if len(columns) else 0
        return edge < 0.3 * height and widths[index] < 0.6 * widths[main]

    def is_beyond_rule(index: int) -> bool:
        near, far = sorted((np.mean(spans[index]), spans[main][index > main]))
        return len(np.unique(ink.rules[(rules > near) & (rules < far), 1])) > 0.4 * depth

    def is_text(index: int) -> bool:
        dense = masses[index] / widths[index] > 0.5 * masses[main] / widths[main]
        wide = widths[index] > max(_NARROWEST_COLUMN * height, 0.3 * widths[main])
        return not is_cut_off(index) and (wide or (dense and not is_beyond_rule(index)))

    text = [index for index in range(len(spans)) if index == main or is_text(index)]
    # Narrow neighbours are groups of symbols written under one another, and are read across.
    groups = [[text[0], text[0]]]
    for index in text[1:]:
        if min(widths[index], widths[groups[-1][1]]) > _NARROWEST_COLUMN * height:
            groups.append([index, index])
        groups[-1][1] = index
    outside = [index for index in range(len(spans)) if not any(first <= index <= last for first, last in groups)]
    notes = [index for index in outside if not is_cut_off(index) and not is_beyond_rule(index)]
    # A span reaches halfway to the next, to take in the ends of the longest lines.
    middles = [(before[1] + after[0]) / 2 for before, after in zip(spans, spans[1:], strict=False)]
    bounds = [-np.inf, *middles, np.inf]
    return [(bounds[first], bounds[last + 1]) for first, last in groups], [(bounds[i], bounds[i + 1]) for i in notes]
