"""Pages that were scanned sideways or upside down, which only the model can tell from a foreign script."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..imaging.segmentation import find_lines
from ..imaging.skew import lies_sideways
from ..imaging.strips import PageLine
from .cutting import CutPage
from .line_reading import LineReader, LineReading

SAMPLE_LINES, SURE_ENOUGH = 3, 0.85


def reads_badly(lines: Sequence[LineReading]) -> bool:
    return len(lines) > 1 and np.median([0 if line.flag else line.confidence for line in lines]).item() < SURE_ENOUGH


def turned_upright(cut: CutPage, reader: LineReader) -> CutPage | None:
    """The page cut another way up, if its longest lines then read well."""
    image = cut.source.load()
    trials = [(2, cut.lines, True)]
    if lies_sideways(image):
        lines = find_lines(np.ascontiguousarray(np.rot90(image)))
        trials = [(1, lines, False), (3, lines, True), *trials]
    for quarters, lines, flipped in trials:
        longest = [line.image for line in sorted(lines, key=lambda line: -line.strip.width)[:SAMPLE_LINES]]
        if len(longest) < SAMPLE_LINES:
            continue
        readings = reader.read([np.ascontiguousarray(np.rot90(crop, 2 * flipped)) for crop in longest])
        if all(reading.flag is None and reading.confidence >= SURE_ENOUGH for reading in readings):
            upright = find_lines(np.ascontiguousarray(np.rot90(image, quarters)))
            return replace(cut, lines=[PageLine(line.image, line.strip.turned_back(quarters)) for line in upright])
    return None
