"""Deciding which ridges of a block are lines of writing, and where each begins and ends.

Distances are in units of about one glyph's height, in the block's levelled coordinates.
"""

from dataclasses import dataclass, replace

import numpy as np

from .blocks import Block
from .ink import Ink, weighted_quantile
from .ridges import Ridge, find_ridges, line_unit
from .strips import axes

_CORE = 0.25
_BODY = 0.6
_REACH = 2.4
_WIDEST_WORD_GAP = 2.5
_SHORT = 2.5


@dataclass(frozen=True, eq=False)
class Trace:
    ridge: Ridge
    angle: float
    unit: float
    bodies: np.ndarray
    """The glyph-sized blots that cross its core."""
    left: float
    right: float
    above: float
    below: float
    glyph_size: float
    """How tall its glyphs typically are."""

    def height_against(self, guide: Ridge) -> float:
        middle = (self.left + self.right) / 2
        return float(self.ridge.at(middle) - guide.at(middle))


@dataclass(frozen=True, eq=False)
class _Run:
    """A stretch of glyphs along a ridge, between gaps wider than those of words."""

    left: float
    right: float
    covered: float
    """How much of its length has ink."""
    purity: float
    """The share of the ink around it that is writing, not specks and rules."""
    thickness: float
    borrowed: float
    """The share of its ink that stronger lines have claimed: all of it, where it runs through their ascenders."""


def trace_lines(ink: Ink, block: Block) -> list[Trace]:
    """The block's lines from top to bottom."""
    points = (np.concatenate([ink.points[block.members], ink.rules]) + 0.5) @ axes(block.angle).T
    blots = np.concatenate([ink.blots[block.members], np.zeros(len(ink.rules), int)])
    order = np.argsort(points[:, 1].astype(np.float32))
    points, blots = points[order], blots[order]
    writing = points[ink.is_glyph[blots]]
    unit = line_unit(writing, ink.glyph_height)
    is_dirt = ink.is_stray | (ink.areas < 0.01 * unit**2)
    is_dirt[0] = True  # Rules.

    claims = np.zeros(len(ink.areas), int)
    bands: list[_Band] = []
    model: _Run | None = None
    for ridge in find_ridges(writing, unit):
        band = _Band(ridge, points, blots, ink, unit)
        runs = band.runs(is_dirt, claims > 0) if (band.bodies & (claims == 0)).any() else []
        if not runs:
            continue
        model = model or max(runs, key=lambda run: run.covered)
        column = min([model.left, *(b.left for b in bands)]), max([model.right, *(b.right for b in bands)])
        length = sum(run.covered for run in runs)
        runs = [run for run in runs if _is_writing(run, model, column, block.in_margin, unit)]
        if sum(run.covered for run in runs) > length / 2 and not (bands and band.is_cut_off(block.angle)):
            band.keep(runs[0].left, runs[-1].right)
            claims += band.bodies
            bands += [band] if band.bodies.any() else []
    traces = [band.trace(block.angle, is_dirt, claims > 1) for band in bands]
    # Accents and broken strokes are not among the bodies, so no line gets less room than is usual.
    above, below = np.median([(trace.above, trace.below) for trace in traces] or [(0, 0)], axis=0)
    traces = [replace(trace, above=max(trace.above, above), below=max(trace.below, below)) for trace in traces]
    # The strongest line shares the page's curvature.
    return sorted(traces, key=lambda trace: trace.height_against(traces[0].ridge))


def _is_writing(run: _Run, model: _Run, column: tuple[float, float], in_margin: bool, unit: float) -> bool:
    """Whether the run resembles the block's strongest one. The shorter it is, the more it must."""
    if run.borrowed > 0.8 or run.purity < 0.65 * model.purity:
        return False
    pen = run.thickness / model.thickness
    if run.covered >= _SHORT:
        return pen < 2.5
    in_column = run.right > column[0] - _SHORT * unit and run.left < column[1] + unit
    return not in_margin and (run is model or (in_column and 0.5 < pen < 1.8 and run.covered > 0.45))


class _Band:
    """The ink within reach of a ridge."""

    def __init__(self, ridge: Ridge, points: np.ndarray, blots: np.ndarray, ink: Ink, unit: float) -> None:
        """`points` are sorted from top to bottom."""
        start, stop = np.searchsorted(points[:, 1], [ridge.ys.min() - _REACH * unit, ridge.ys.max() + _REACH * unit])
        self.ridge, self.ink, self.unit = ridge, ink, unit
        self.xs, self.blots = points[start:stop, 0], blots[start:stop]
        self.offsets = points[start:stop, 1] - ridge.at(self.xs)
        self.distances = np.abs(self.offsets) / unit
        self.keep(ridge.xs[0] - 2 * unit, ridge.xs[-1] + 2 * unit)
        # Next to a heavier line the ridge can give out early; the glyphs that sit squarely on its course go on.
        sitting = np.bincount(self.blots[self.distances < _BODY], minlength=len(ink.areas)) > 0.6 * ink.areas
        self.bodies |= sitting & ink.is_glyph

    def keep(self, left: float, right: float) -> None:
        """Take for the line the glyphs that cross its core between these ends."""
        self.left, self.right = left, right
        in_core = self.blots[(self.distances < _CORE) & (self.xs >= left) & (self.xs <= right)]
        enough = 0.03 * np.minimum(self.ink.areas, self.unit**2)
        self.bodies = self.ink.is_glyph & (np.bincount(in_core, minlength=len(self.ink.areas)) > enough)

    def is_cut_off(self, angle: float) -> bool:
        """Whether the image's top or bottom edge runs through the line's middle, or through most of its glyphs."""
        ink, rows = self.ink, len(self.ink.paper)
        ys = np.column_stack([self.ridge.xs, self.ridge.ys]) @ axes(angle)[:, 1]
        close = np.average(np.minimum(ys, rows - ys) < 0.42 * self.unit, weights=self.ridge.strengths)
        # The points come row by row.
        first, last = np.searchsorted(ink.points[:, 1], [1, rows - 1])
        touching = np.unique(np.concatenate([ink.blots[:first], ink.blots[last:]]))
        return bool(close > 0.5 or self.bodies[touching].sum() > 0.7 * self.bodies.sum())

    def runs(self, is_dirt: np.ndarray, is_taken: np.ndarray) -> list[_Run]:
        near = self.distances < 1
        xs, blots, central = self.xs[near], self.blots[near], self.distances[near] < _BODY
        bodies = central & self.bodies[blots]
        written = bodies | (central & ~is_dirt[blots] & ~self.ink.is_glyph[blots])
        underlining = (blots == 0) & (self.offsets[near] > _CORE * self.unit)
        dirt = is_dirt[blots] & ~underlining
        runs = []
        for columns in _stretches(xs[bodies], _WIDEST_WORD_GAP * self.unit):
            if columns[-1] < self.left or columns[0] > self.right:
                continue
            around = (xs >= columns[0] - self.unit) & (xs <= columns[-1] + self.unit)
            own = blots[around & bodies]
            covered = len(_stretches(xs[around & written], np.inf)[0]) / self.unit
            purity = len(own) / (len(own) + dirt[around].sum())
            thickness = float(np.median(self.ink.thicknesses[own]))
            runs.append(_Run(columns[0], columns[-1] + 1, covered, purity, thickness, float(is_taken[own].mean())))
        return runs

    def trace(self, angle: float, is_dirt: np.ndarray, is_shared: np.ndarray) -> Trace:
        own = self.bodies[self.blots] & (self.distances < _REACH)
        # A blot that joins two lines says little of how far either reaches.
        alone = own & ~is_shared[self.blots]
        offsets = np.where(alone, self.offsets, self.offsets.clip(-1.7 * self.unit, 1.4 * self.unit))[own]
        above, below = -offsets.min(initial=-1.3 * self.unit), offsets.max(initial=self.unit)
        # Small or flat symbols, such as `:` and `=`, may stand before the first glyph and after the last.
        marks = (self.distances < 0.8) & ~is_dirt[self.blots] & ~self.ink.is_glyph[self.blots]
        xs = np.concatenate([self.xs[marks | alone], np.arange(self.left, self.right)])
        columns = next(columns for columns in _stretches(xs, self.unit) if columns[-1] >= self.left)
        ends = max(columns[0], self.left - 3 * self.unit), min(columns[-1] + 1, self.right + 3 * self.unit)
        tops, bottoms = np.full(len(self.bodies), np.inf), np.full(len(self.bodies), -np.inf)
        np.minimum.at(tops, self.blots[own], self.offsets[own])
        np.maximum.at(bottoms, self.blots[own], self.offsets[own])
        bodies = np.flatnonzero(self.bodies)
        size = weighted_quantile((bottoms - tops)[bodies], self.ink.areas[bodies])
        return Trace(self.ridge, angle, self.unit, bodies, *ends, above, below, size + 1)


def _stretches(xs: np.ndarray, gap: float) -> list[np.ndarray]:
    """The columns that hold any of `xs`, split wherever more than `gap` are empty."""
    start = np.floor(xs.min())
    columns = np.flatnonzero(np.bincount((xs - start).astype(int))) + start
    return np.split(columns, np.flatnonzero(np.diff(columns) > gap) + 1)
