"""Dividing a page's writing into the blocks that are read one after another: columns, or an open book's pages."""

from dataclasses import dataclass

import cv2
import numpy as np

from .ink import Ink, weighted_quantile
from .skew import find_skew, sharpest_angle
from .strips import axes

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
    skew = ink.skew
    # Margins lean with the lines on a page that was scanned askew, but not under a hand that merely climbs.
    leans = [np.pi / 2 + share * skew for share in (0, 0.5, 1)]
    across = -axes(sharpest_angle(writing, leans, ink.glyph_height / 2))[1]
    xs = ink.points @ across
    depth = np.ptp(np.percentile(writing[::5] @ axes(skew)[1], [2, 98]))
    spans = _spans(xs[glyphs], depth, ink.glyph_height)
    columns, margins = _sort_spans(spans, ink, xs, glyphs)

    centres = (np.bincount(ink.blots, xs) / np.bincount(ink.blots).clip(1))[ink.blots]
    blocks = []
    for left, right in columns + margins:
        members = (centres >= left) & (centres < right)
        if (members & glyphs).any():
            in_margin = (left, right) in margins
            own = len(columns) > 1 and not in_margin
            blocks.append(
                Block(members, find_skew(ink.points[members & glyphs], ink.glyph_height) if own else skew, in_margin)
            )
    return blocks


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
    spans: list[tuple[float, float]], ink: Ink, xs: np.ndarray, glyphs: np.ndarray
) -> tuple[list[tuple[float, float]], list[tuple[float, float]]]:
    """The ranges of x that hold columns of text, and those that hold marginal notes."""
    height = ink.glyph_height
    inside = [glyphs & (xs >= left) & (xs < right) for left, right in spans]
    masses = np.array([members.sum() for members in inside])
    widths = np.array([right - left for left, right in spans])
    main = int(masses.argmax())

    def is_cut_off(index: int) -> bool:
        columns = ink.points[inside[index], 0]
        edge = min(columns.min(), ink.paper.shape[1] - 1 - columns.max()) if len(columns) else 0
        return edge < 0.3 * height and widths[index] < 0.6 * widths[main]

    def is_text(index: int) -> bool:
        dense = masses[index] / widths[index] > 0.5 * masses[main] / widths[main]
        wide = widths[index] > max(_NARROWEST_COLUMN * height, 0.3 * widths[main])
        return not is_cut_off(index) and (wide or dense)

    text = [index for index in range(len(spans)) if index == main or is_text(index)]
    # Narrow neighbours are groups of symbols written under one another, and are read across.
    groups = [[text[0], text[0]]]
    for index in text[1:]:
        if min(widths[index], widths[groups[-1][1]]) > _NARROWEST_COLUMN * height:
            groups.append([index, index])
        groups[-1][1] = index
    outside = [index for index in range(len(spans)) if not any(first <= index <= last for first, last in groups)]
    notes = [index for index in outside if not is_cut_off(index)]
    # A span reaches halfway to the next, to take in the ends of the longest lines.
    middles = [(before[1] + after[0]) / 2 for before, after in zip(spans, spans[1:], strict=False)]
    bounds = [-np.inf, *middles, np.inf]
    return [(bounds[first], bounds[last + 1]) for first, last in groups], [(bounds[i], bounds[i + 1]) for i in notes]
