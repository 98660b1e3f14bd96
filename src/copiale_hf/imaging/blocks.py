"""Dividing a page's writing into the blocks that are read one after another: columns, or an open book's pages."""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from .ink import Ink, weighted_quantile
from .skew import find_skew, sharpest_angle
from .strips import axes

# In glyph heights.
_NARROWEST_COLUMN = 9
_WIDER_THAN_WORD_GAPS = 2

_ROW_STEP = 4


@dataclass(frozen=True, eq=False)
class Block:
    members: np.ndarray
    """Which of the ink's points belong to it."""
    angle: float
    in_margin: bool


@dataclass(frozen=True)
class _Span:
    """A stretch of the page between channels that are white, or nearly so, from top to bottom."""

    left: float
    right: float
    mass: int
    at_edge: bool
    island: int
    """Spans with no wide and wholly empty channel between them have the same."""

    @property
    def width(self) -> float:
        return self.right - self.left

    def is_as_dense_as(self, other: _Span) -> bool:
        return self.mass / self.width > 0.4 * other.mass / other.width


def find_blocks(ink: Ink) -> list[Block]:
    """Columns from left to right, then notes in the margins. A facing page that the image cuts off is left out."""
    glyphs = ink.is_glyph[ink.blots]
    writing = ink.points[glyphs]
    # Margins lean with the lines on a page that was scanned askew, but not under a hand that merely climbs.
    leans = [np.pi / 2 + share * ink.skew for share in (0, 0.5, 1)]
    xs = ink.points @ -axes(sharpest_angle(writing, leans, ink.glyph_height / 2))[1]
    spans = _spans(xs[glyphs], writing, ink)
    columns, notes = _sort(spans, ink.glyph_height)

    # A span reaches halfway to the next, to take in the ends of the longest lines.
    bounds = [(before.right + after.left) / 2 for before, after in pairwise(spans)]
    places = np.searchsorted(bounds, np.bincount(ink.blots, xs) / np.bincount(ink.blots).clip(1))[ink.blots]
    blocks = []
    for first, last in columns + notes:
        members = (places >= first) & (places <= last)
        if (members & glyphs).any():
            in_margin = (first, last) in notes
            own = len(columns) > 1 and not in_margin
            angle = find_skew(ink.points[members & glyphs], ink.glyph_height) if own else ink.skew
            blocks.append(Block(members, angle, in_margin))
    return blocks


def _spans(xs: np.ndarray, writing: np.ndarray, ink: Ink) -> list[_Span]:
    height, start = ink.glyph_height, xs.min()
    columns = (xs - start).astype(int)
    counts = np.bincount(columns).astype(np.float32)
    profile = cv2.blur(counts[None], (max(1, round(height / 2)), 1))[0]
    # The fewer the lines, the wider the channel that their word gaps can leave by chance.
    depth = np.ptp(np.percentile(writing[::5] @ axes(ink.skew)[1], [2, 98]))
    narrowest = height * max(0.5, 12 * height / max(depth, 1))
    inked = np.flatnonzero(counts)
    shores = inked[1:][np.diff(inked) > _WIDER_THAN_WORD_GAPS * height]
    at_edge = _distances_from_edge(writing, ink.paper) < 0.3 * height
    filled = np.flatnonzero(profile > 0.08 * weighted_quantile(profile, profile))
    spans = []
    for run in np.split(filled, np.flatnonzero(np.diff(filled) > narrowest) + 1):
        inside = (columns >= run[0]) & (columns <= run[-1])
        island = int(np.searchsorted(shores, run.mean()))
        spans.append(_Span(start + run[0], start + run[-1] + 1, inside.sum(), at_edge[inside].any(), island))
    return spans


def _distances_from_edge(points: np.ndarray, paper: np.ndarray) -> np.ndarray:
    """To the image's left or right edge, or to where a dark border begins there."""
    is_light = paper[::_ROW_STEP] >= 0.4 * np.median(paper[::8, ::8])
    rows = points[:, 1] // _ROW_STEP
    left, right = is_light.argmax(1), paper.shape[1] - 1 - is_light[:, ::-1].argmax(1)
    return np.minimum(points[:, 0] - left[rows], right[rows] - points[:, 0])


def _sort(spans: list[_Span], glyph_height: float) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    """The first and last span of each column of text, and of each marginal note."""
    main = max(spans, key=lambda span: span.mass)
    kept = [index for index, span in enumerate(spans) if not span.at_edge or span.width >= 0.6 * main.width]

    def is_wide(span: _Span) -> bool:
        return span.width > max(_NARROWEST_COLUMN * glyph_height, 0.3 * main.width)

    # On an island with text, a sparse span is the end of a long line.
    text_islands = {spans[i].island for i in kept if is_wide(spans[i]) or spans[i].is_as_dense_as(main)}
    text = [index for index in kept if spans[index].island in text_islands]
    columns: list[tuple[int, int]] = []
    last_wide = None
    for index in text:
        span = spans[index]
        # Narrow spans may be groups of symbols written under one another, and are read across.
        starts = last_wide and is_wide(span)
        if last_wide and span.island == last_wide.island:
            starts = starts and span.is_as_dense_as(last_wide) and last_wide.is_as_dense_as(span)
        columns.append((index if starts or not columns else columns.pop()[0], index))
        last_wide = span if is_wide(span) else last_wide
    notes = [(index, index) for index in kept if not any(first <= index <= last for first, last in columns)]
    return columns, notes
