"""Pages that were scanned sideways or upside down, which only the model can tell from a foreign script."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..imaging.faint import with_faint_lines
from ..imaging.segmentation import find_lines
from ..imaging.skew import lies_sideways
from .cutting import CutPage
from .line_reading import LineReader, LineReading

SAMPLE_LINES = 3
# Many symbols pass for others when upside down, so a page that reads fairly well may still read better turned.
DOUBTED_BELOW, SURE_ENOUGH, CLEARLY_BETTER = 0.92, 0.85, 0.05


def turned_upright(cut: CutPage, readings: Sequence[LineReading], reader: LineReader) -> CutPage | None:
    """The page cut another way up, if its `readings` are poor and its longest lines then read well."""
    if len(readings) < 2 or _trust(readings) >= DOUBTED_BELOW:
        return None
    image = cut.source.load()
    trials = [(2, [line for line in cut.lines if not line.is_faint], True)]
    if lies_sideways(image):
        lines = find_lines(np.ascontiguousarray(np.rot90(image)))
        trials = [(1, lines, False), (3, lines, True), *trials]
    for quarters, lines, flipped in trials:
        longest = [line.image for line in sorted(lines, key=lambda line: -line.strip.width)[:SAMPLE_LINES]]
        if len(longest) < 2:
            continue
        sample = reader.read([np.ascontiguousarray(np.rot90(crop, 2 * flipped)) for crop in longest])
        is_better = _trust(sample) >= max(SURE_ENOUGH, _trust(readings) + CLEARLY_BETTER)
        if is_better and not any(reading.flag for reading in sample):
            turned = np.ascontiguousarray(np.rot90(image, quarters))
            upright = with_faint_lines(turned, find_lines(turned))
            return replace(cut, lines=[replace(line, strip=line.strip.turned_back(quarters)) for line in upright])
    return None


def _trust(readings: Sequence[LineReading]) -> float:
    return float(np.median([0 if reading.flag else reading.confidence for reading in readings]))
