"""Cutting a page into its text lines."""

from dataclasses import dataclass

import numpy as np

from .blocks import Block, find_blocks
from .ink import Ink, find_ink
from .ridges import Ridge, find_ridges, line_unit
from .strips import PageLine, Strip, axes

# Distances are in units of about one glyph's height.
_CORE = 0.25
_REACH = 1.7


@dataclass(frozen=True, eq=False)
class _Blots:
    """A block's levelled points, each with its nearest ridge, and what follows for each blot."""

    points: np.ndarray
    ids: np.ndarray
    nearest: np.ndarray
    offsets: np.ndarray


@dataclass(frozen=True, eq=False)
class _Line:
    ridge: Ridge
    angle: float
    unit: float
    bodies: np.ndarray
    """The glyph-sized blots that cross its core."""
    left: float
    right: float
    above: float
    below: float


def find_lines(page: np.ndarray) -> list[PageLine]:
    """The lines of a grey page in reading order, straightened, and cleared of their neighbours' strokes."""
    ink = find_ink(page)
    if ink is None:
        return []
    lines = [line for block in find_blocks(ink) for line in _block_lines(ink, block)]
    claimed = np.zeros(len(ink.is_glyph), bool)
    for line in lines:
        claimed[line.bodies] = True
    return [_cut(page, ink, line, claimed) for line in lines]


def _block_lines(ink: Ink, block: Block) -> list[_Line]:
    points, blots = (ink.points[block.members] + 0.5) @ axes(block.angle).T, ink.blots[block.members]
    glyphs = ink.is_glyph[blots]
    unit = line_unit(points[glyphs], ink.glyph_height)
    ridges = find_ridges(points[glyphs], unit)
    areas = np.bincount(blots, minlength=len(ink.is_glyph))
    order = np.argsort(points[:, 1])
    points, blots = points[order], blots[order]
    taken = np.zeros(len(areas), bool)
    lines: list[_Line] = []
    for ridge in ridges:
        start, stop = np.searchsorted(points[:, 1], [ridge.ys.min() - _REACH * unit, ridge.ys.max() + _REACH * unit])
        xs, near = points[start:stop, 0], blots[start:stop]
        offsets = points[start:stop, 1] - ridge.at(xs)
        along = (xs > ridge.xs[0] - unit) & (xs < ridge.xs[-1] + unit)
        in_core = np.bincount(near[along & (np.abs(offsets) < _CORE * unit)], minlength=len(areas))
        bodies = ink.is_glyph & (in_core > 0.04 * areas)
        fresh = bodies & ~taken
        if not fresh.any() or in_core[fresh].sum() < 0.25 * in_core[bodies].sum():
            continue
        own = bodies[near] & (np.abs(offsets) < _REACH * unit)
        if not _is_writing(xs[own], offsets[own], unit, block.in_margin, bool(lines)):
            continue
        taken |= bodies
        left, right = _with_marks(
            xs[own].min(), xs[own].max(), xs[(np.abs(offsets) < 0.6 * unit) & (areas[near] > 0.01 * unit**2)], unit
        )
        lines.append(
            _Line(
                ridge, block.angle, unit, np.flatnonzero(bodies), left, right, -offsets[own].min(), offsets[own].max()
            )
        )
    return _top_down(lines)


def _is_writing(xs: np.ndarray, offsets: np.ndarray, unit: float, in_margin: bool, has_rivals: bool) -> bool:
    if not has_rivals and not in_margin:
        return True
    covered = len(np.unique(xs.astype(int)))
    return covered > (2.5 if in_margin else 0.6) * unit and np.ptp(offsets) > 0.5 * unit


def _with_marks(left: float, right: float, marks: np.ndarray, unit: float) -> tuple[float, float]:
    """The line's ends, moved past the small or flat symbols, such as `:` and `=`, that stand next to them."""
    columns = np.unique(np.concatenate([marks.astype(int), np.arange(int(left), int(right) + 1)]))
    runs = np.split(columns, np.flatnonzero(np.diff(columns) > 0.8 * unit) + 1)
    run = next(run for run in runs if run[0] <= int(left) <= run[-1])
    return max(float(run[0]), left - 3 * unit), min(float(run[-1] + 1), right + 3 * unit)


def _top_down(lines: list[_Line]) -> list[_Line]:
    """Order lines by their height against the longest one, which shares the page's curvature."""
    if not lines:
        return []
    guide = max(lines, key=lambda line: line.right - line.left).ridge
    return sorted(lines, key=lambda line: float(line.ridge.at(x := (line.left + line.right) / 2) - guide.at(x)))


def _cut(page: np.ndarray, ink: Ink, line: _Line, claimed: np.ndarray) -> PageLine:
    unit, step = line.unit, ink.step
    left, right = line.left - 0.4 * unit, line.right + 0.4 * unit
    xs = np.unique(np.rint(np.linspace(left, right, 2 + int((right - left) / (5 * unit))) * step).astype(int))
    above, below = max(line.above + 0.08 * unit, 0.9 * unit), max(line.below + 0.08 * unit, 0.8 * unit)
    tops = (line.ridge.at(xs / step) - above) * step
    strip = Strip(line.angle, xs, tops, round((above + below) * step), (above + 0.3 * unit) * step, page.shape[::-1])
    image = strip.cut(page)
    return PageLine(image, strip)
