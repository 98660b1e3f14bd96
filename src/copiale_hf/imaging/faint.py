"""Writing so much paler than the rest of its page that the page's ink threshold misses it.

Show-through looks the same, so these lines are only candidates: a model has to read them to tell.
"""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from .ink import FAINTEST_INK, shrink
from .segmentation import find_lines
from .strips import PageLine

_LINE_HEIGHT = 32
"""Of the copy on which the page is searched for anything left."""
_PALEST_USUAL_INK = 0.7
_FEWEST_GLYPHS = 6


def with_faint_lines(page: np.ndarray, lines: list[PageLine]) -> list[PageLine]:
    """The lines, and in their places those that show once they are painted out."""
    if not lines or lines[0].image is page:
        return lines
    step = max(1, round(np.median([line.strip.height for line in lines]) / _LINE_HEIGHT))
    small = shrink(page, step)
    paper = cv2.medianBlur(small, _LINE_HEIGHT + 1)
    contrast, taken = cv2.absdiff(small, paper), np.zeros_like(small)
    for line in lines:
        cv2.fillPoly(taken, [np.array(line.strip.polygon, np.int32) // step], 1)
    written = contrast[(contrast > FAINTEST_INK) & (taken > 0)]
    if not len(written):
        return lines
    # What is dark and in no line, such as a facing page, was left out on purpose.
    dark = (contrast > _PALEST_USUAL_INK * np.percentile(written, 90)).view(np.uint8)
    taken |= cv2.dilate(dark, np.ones((9, 9), np.uint8))
    blots = cv2.connectedComponentsWithStats((contrast > FAINTEST_INK).view(np.uint8) & ~taken)[2][1:]
    is_glyph = (blots[:, cv2.CC_STAT_HEIGHT] > _LINE_HEIGHT / 5) & (blots[:, cv2.CC_STAT_HEIGHT] < 2 * _LINE_HEIGHT)
    if np.count_nonzero(is_glyph & (blots[:, cv2.CC_STAT_AREA] > _LINE_HEIGHT / 2)) < _FEWEST_GLYPHS:
        return lines
    size = page.shape[::-1]
    rest = cv2.copyTo(cv2.resize(paper, size), cv2.resize(taken, size, interpolation=cv2.INTER_NEAREST), page.copy())
    merged = list(lines)
    for line in find_lines(rest):
        is_glyph_high = line.strip.height > _LINE_HEIGHT * step / 2
        if is_glyph_high and line.strip.cut(taken, 1 / step, labels=True).mean() < 0.5:
            merged.insert(_place(line, merged), replace(line, is_faint=True))
    return merged


def _place(new: PageLine, lines: Sequence[PageLine]) -> int:
    """After the last line above it in its column, else at the head of that column, else last."""
    left, top, right, bottom = new.strip.box
    boxes = np.array([line.strip.box for line in lines])
    column = np.flatnonzero((boxes[:, 0] < right) & (boxes[:, 2] > left))
    above = column[boxes[column, 1] + boxes[column, 3] < top + bottom]
    return int(above[-1] + 1 if len(above) else column[0] if len(column) else len(lines))
