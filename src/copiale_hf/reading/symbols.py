"""From a path through the recogniser's output to symbols with their confidences and boxes."""

from collections.abc import Sequence

import numpy as np
from numba import njit

from ..imaging.line_normalization import CENTRE, SPREAD, NormalizedLine
from .key_decoder import Path
from .line_reading import Symbol

ALTERNATIVES, FAINTEST_ALTERNATIVE = 3, 0.02
INK = 90
# A word gap is wider than both of these: a share of the line's height, and a multiple of the usual gap.
GAP_OF_HEIGHT, GAP_OF_USUAL = 0.17, 2.2


def describe_symbols(
    path: Path, log_probs: np.ndarray, tokens: Sequence[str], line: NormalizedLine, frame_width: int
) -> tuple[Symbol, ...]:
    classes, frames = path
    if not len(classes):
        return ()
    chances = _chances(log_probs, frames)
    confidences = chances[np.arange(len(classes)), classes].tolist()
    chances[np.arange(len(classes)), classes] = 0
    alternatives: list[list[tuple[str, float]]] = [[] for _ in classes]
    for index, other in zip(*np.nonzero(chances >= FAINTEST_ALTERNATIVE), strict=True):
        alternatives[index].append((tokens[other], float(chances[index, other])))
    centres = (frames * frame_width).clip(0, line.ink.shape[1] - 1)
    boxes, gaps = _cut(line.ink, centres)
    wide = gaps > max(GAP_OF_HEIGHT * len(line.ink), GAP_OF_USUAL * np.median(gaps))
    boxes = line.source_boxes(boxes)
    return tuple(
        Symbol(tokens[index], confidence, tuple(box), tuple(sorted(others, key=lambda o: -o[1])[:ALTERNATIVES]), gap)
        for index, confidence, box, others, gap in zip(
            classes.tolist(), confidences, boxes.tolist(), alternatives, wide.tolist(), strict=True
        )
    )


def _chances(log_probs: np.ndarray, frames: np.ndarray) -> np.ndarray:
    """(symbols, classes): what each symbol may be, from its frame and those beside it that no neighbour claims."""
    before, after = np.maximum(frames - 1, 0), np.minimum(frames + 1, len(log_probs) - 1)
    before = np.where(np.diff(frames, prepend=-9) > 2, before, frames)
    after = np.where(np.diff(frames, append=len(log_probs) + 9) > 2, after, frames)
    chances = np.exp(log_probs[np.stack([before, frames, after])])
    chances[..., 0] = 0
    anything = 1 - np.prod(1 - chances.sum(-1, keepdims=True).clip(0, 1), 0)
    summed = chances.sum(0)
    return summed * anything / (summed.sum(-1, keepdims=True) + 1e-12)


@njit(cache=True, nogil=True)
def _cut(ink: np.ndarray, centres: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each symbol's box, cut from its neighbours where the ink is thinnest, and the empty columns before it."""
    height, width = ink.shape
    top, bottom = int((CENTRE - 0.7 * SPREAD) * height), int((CENTRE + 0.7 * SPREAD) * height) + 1
    filled = np.zeros(width, np.int64)
    for row in range(top, bottom):
        for column in range(width):
            filled[column] += ink[row, column] > INK
    boxes, gaps = np.zeros((len(centres), 4), np.int64), np.zeros(len(centres), np.int64)
    left = max(0, centres[0] - height // 3)
    for index, centre in enumerate(centres):
        right = min(width, centre + height // 3)
        if index + 1 < len(centres):
            following, cheapest, empty = centres[index + 1], np.inf, 0
            for column in range(centre, following + 1):
                cost = filled[column] + 16 * ((column - centre) / max(1, following - centre) - 0.5) ** 2
                if cost < cheapest:
                    right, cheapest = column, cost
                empty = 0 if filled[column] else empty + 1
                gaps[index + 1] = max(gaps[index + 1], empty)
        start, end = left, max(right, left + 1)
        while start < min(centre, end - 1) and not filled[start]:
            start += 1
        while end > max(centre, start) + 1 and not filled[end - 1]:
            end -= 1
        boxes[index, 0], boxes[index, 2] = start, end
        boxes[index, 1], boxes[index, 3] = (
            _reach(ink[:, start:end], top + 2, -1),
            _reach(ink[:, start:end], bottom - 3, 1) + 1,
        )
        left = min(right, width - 1)
    return boxes, gaps


@njit(cache=True, nogil=True)
def _reach(ink: np.ndarray, row: int, step: int) -> int:
    """The last inked row in this direction, stepping over the gap before a dot or an underline."""
    last = row
    while 0 <= row < len(ink) and abs(row - last) <= len(ink) // 9:
        for level in ink[row]:
            if level > INK:
                last = row
        row += step
    return last
