"""Cutting a level line into pieces at blank gaps and thin joins. A glyph is a run of consecutive pieces."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.ndimage import find_objects, minimum_filter1d

from .levelling import CORE, MIDDLE, X_HEIGHT, LevelLine

_FAINT, _DARK = 85, 115  # a hairline counts if it leads to darker ink
_CUT_SPACING = 0.2  # in glyph widths
_THICKEST_JOIN = 5  # in pen widths
_MARK_REACH = round(0.75 * X_HEIGHT)


@dataclass(frozen=True)
class CutLine:
    """Cut `i` lies before piece `i`, so there is one cut more than there are pieces."""

    level: LevelLine
    owner: np.ndarray  # int16 (HEIGHT, width): the piece that each ink pixel belongs to, or -1
    boxes: np.ndarray  # (pieces, 4): left, top, right, bottom
    core_edges: np.ndarray  # (pieces, 2): left and right within the x-height band, which flourishes do not widen
    areas: np.ndarray  # (pieces,)
    severed: np.ndarray  # (cuts,): ink that the cut goes through, in pen widths; 0 for a blank cut
    gaps: np.ndarray  # (cuts,): blank columns of the x-height band at the cut; negative where the sides overlap


def written_width(line: LevelLine) -> int:
    """How many columns of the x-height band hold ink."""
    return int((line.darkness[CORE] > 127).any(axis=0).sum())


def cut_line(line: LevelLine, glyph_width: float, keep_marks: bool) -> CutLine:
    """Detached marks above and below the line join the nearest piece, or are left out."""
    ink = (line.darkness > _FAINT).view(np.uint8)
    count, components, stats, centres = cv2.connectedComponentsWithStats(ink)
    edges = np.count_nonzero(np.diff(ink, axis=0)) + np.count_nonzero(np.diff(ink, axis=1))
    pen = 2.5 * np.count_nonzero(ink) / max(int(edges), 1)
    owner = np.full(ink.shape, -1, np.int16)
    extents: list[tuple[float, int, int]] = []  # of each piece within the x-height band: centre, left, right
    joins: list[tuple[int, float]] = []  # a piece that was cut from the one made before it, and the ink between
    marks = []
    for component in range(1, count):
        left, _, width, height, area = stats[component]
        if area < max(3, 0.4 * pen**2):
            continue
        pixels = components[:, left : left + width] == component
        if line.darkness[:, left : left + width][pixels].max() < _DARK:
            continue
        in_core = pixels[CORE].sum(axis=0)
        if not in_core.any() or (height < 0.6 * X_HEIGHT and abs(centres[component, 1] - MIDDLE) > 0.62 * X_HEIGHT):
            if keep_marks and width < 2 * glyph_width:
                marks.append((centres[component, 0], left, pixels))
            continue
        thickness = pixels.sum(axis=0) / pen
        bounds = [0, *_thin_columns(thickness, in_core, max(2, round(_CUT_SPACING * glyph_width))), width]
        for start, end in zip(bounds, bounds[1:], strict=False):
            if start:
                joins.append((len(extents), thickness[start]))
            owner[:, left + start : left + end][pixels[:, start:end]] = len(extents)
            columns = left + start + np.flatnonzero(in_core[start:end])
            weights = in_core[columns - left]
            extents.append((columns @ weights / weights.sum(), columns[0], columns[-1] + 1))
    bodies = np.array(extents).reshape(-1, 3)
    for centre, left, pixels in marks if extents else ():
        distances = np.maximum(bodies[:, 1] - centre, centre - bodies[:, 2])
        stands_alone = distances.min() > 0.1 * glyph_width  # a full stop, perhaps
        window = owner[:, left : left + pixels.shape[1]]
        rows = np.flatnonzero(pixels.any(axis=1))
        reach = slice(max(0, rows[0] - _MARK_REACH), rows[-1] + _MARK_REACH)
        if not (reach.start < CORE.stop and reach.stop > CORE.start) and not (window[reach] >= 0).any():
            continue
        window[pixels] = len(extents) if stands_alone else distances.argmin()
        if stands_alone:
            extents.append((centre, left, left + pixels.shape[1]))
    return _in_reading_order(line, owner, np.array(extents).reshape(-1, 3), joins)


def _thin_columns(thickness: np.ndarray, in_core: np.ndarray, spacing: int) -> list[int]:
    """Where to cut a component: thinnest first, apart from each other, with ink of the x-height band between."""
    before = np.concatenate([[0], np.cumsum(in_core)])
    thin = (thickness <= minimum_filter1d(thickness, spacing | 1) + 0.25) & (thickness <= _THICKEST_JOIN)
    candidates = np.flatnonzero(thin)
    chosen = [0, len(thickness)]
    for column in candidates[np.argsort(thickness[candidates], kind="stable")].tolist():
        if all(abs(column - other) >= spacing and before[column] != before[other] for other in chosen):
            chosen.append(column)
    return sorted(chosen[2:])


def _in_reading_order(
    line: LevelLine, owner: np.ndarray, extents: np.ndarray, joins: list[tuple[int, float]]
) -> CutLine:
    centres, lefts, rights = extents.T
    order = np.argsort(centres, kind="stable")
    place = np.argsort(order)
    owner = np.append(place, -1).astype(np.int16)[owner]
    severed, gaps = np.zeros(len(order) + 1), np.zeros(len(order) + 1)
    for piece, thickness in joins:
        severed[place[piece - 1] + 1 : place[piece] + 1] += thickness
    gaps[1:-1] = np.minimum.accumulate(lefts[order][::-1])[::-1][1:] - np.maximum.accumulate(rights[order])[:-1]
    slices = find_objects(owner + 1) if len(order) else []
    boxes = np.array([(x.start, y.start, x.stop, y.stop) for y, x in slices], np.int32).reshape(-1, 4)
    return CutLine(line, owner, boxes, extents[order, 1:], np.bincount(owner[owner >= 0]), severed, gaps)
