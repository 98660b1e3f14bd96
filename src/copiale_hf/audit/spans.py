"""The runs of pieces that could be one glyph, and what the cuts alone say for or against each."""

from dataclasses import dataclass

import cv2
import numpy as np

from .cuts import CutLine

_WIDEST_JOINED = 2.0  # in glyph widths
_WIDEST_ALONE = 4.0
_MOST_PIECES = 16


@dataclass(frozen=True)
class Spans:
    """Span `i` holds the pieces from `starts[i]` up to `ends[i]`. Sorted by start."""

    line: CutLine
    starts: np.ndarray
    ends: np.ndarray
    boxes: np.ndarray  # (spans, 4): left, top, right, bottom
    widths: np.ndarray  # within the x-height band, in glyph widths
    areas: np.ndarray
    joined: np.ndarray  # whether a cut on either side goes through ink
    cut_costs: np.ndarray

    def darkness(self, span: int) -> np.ndarray:
        """The level line with this span's ink alone."""
        left, right = self.boxes[span, ::2]
        window = np.s_[:, max(0, left - 1) : right + 1]
        owner = self.line.owner[window]
        own = (owner >= self.starts[span]) & (owner < self.ends[span])
        fringe = cv2.dilate(own.view(np.uint8), np.ones((3, 3), np.uint8)).view(bool) & (owner < 0)
        alone = np.zeros_like(self.line.level.darkness)
        alone[window] = self.line.level.darkness[window] * (own | fringe)
        return alone


def find_spans(line: CutLine, glyph_width: float) -> Spans:
    pieces = len(line.areas)
    starts = np.arange(pieces)[:, None].repeat(_MOST_PIECES, axis=1)
    ends = starts + np.arange(1, _MOST_PIECES + 1)
    inside, ends = ends <= pieces, ends.clip(max=pieces)
    members = line.boxes[ends - 1]
    boxes = np.dstack([np.minimum.accumulate(members[..., :2], 1), np.maximum.accumulate(members[..., 2:], 1)])
    joined = line.severed[starts] + line.severed[ends] > 0
    lefts, rights = line.core_edges.T[:, ends - 1] / glyph_width
    widths = np.maximum.accumulate(rights, 1) - np.minimum.accumulate(lefts, 1)
    kept = inside & ((widths <= np.where(joined, _WIDEST_JOINED, _WIDEST_ALONE)) | (ends == starts + 1))
    starts, ends = starts[kept], ends[kept]

    gaps = line.gaps / glyph_width
    cutting = np.where(line.severed > 0, 0.3 + 0.4 * line.severed, 0) + 2 * (-gaps).clip(0, 0.6)
    bridging = np.cumsum(np.where(line.severed > 0, 0, (0.6 + 6 * gaps).clip(0)))
    costs = (cutting[starts] + cutting[ends]) / 2 + bridging[ends - 1] - bridging[starts]
    ink_before = np.concatenate([[0], np.cumsum(line.areas)])
    return Spans(
        line, starts, ends, boxes[kept], widths[kept], ink_before[ends] - ink_before[starts], joined[kept], costs
    )
