"""Bring a line image to one size and contrast, judging by its ink alone. It travels with published models.

Everything is measured on the points where a row of pixels enters a stroke. Their number does not depend on how thick
the pen is, and ruled lines have none.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from ..errors import LimitError

MAX_WIDTH = 30_000
"""Columns of a normalised line: about 2,000 symbols."""
WORKING_HEIGHT, SMALLEST_SPREAD = 100, 15
FAINTEST_INK = 14
MAX_SLOPE = 0.12
# As shares of the output's height: the middle half of the ink, its centre, and the distance between strokes.
SPREAD, CENTRE, STROKE_PITCH = 0.21, 0.555, 0.162


@dataclass(frozen=True)
class NormalizedLine:
    ink: np.ndarray
    """uint8, 0 for paper and 255 for ink."""
    left: float
    column_width: float
    tops: np.ndarray
    """For each column, where its first row lies in the source."""
    row_height: float
    source_size: tuple[int, ...]
    """The source's width and height."""

    def source_boxes(self, boxes: np.ndarray) -> np.ndarray:
        """Where (left, top, right, bottom) boxes of the normalised line lie in the source, in whole pixels."""
        tops = self.tops[boxes[:, ::2].mean(1).astype(int).clip(0, len(self.tops) - 1)]
        moved = np.empty(boxes.shape)
        moved[:, ::2] = self.left + boxes[:, ::2] * self.column_width
        moved[:, 1::2] = tops[:, None] + boxes[:, 1::2] * self.row_height
        return np.rint(moved).astype(int).clip(0, self.source_size * 2)


def scale_line(gray: np.ndarray, height: int) -> NormalizedLine:
    """The whole image at the given height, with no regard to its ink."""
    width = _checked(max(4, round(gray.shape[1] * height / gray.shape[0])))
    ink = 255 - cv2.resize(gray, (width, height), interpolation=cv2.INTER_AREA)
    return NormalizedLine(ink, 0, gray.shape[1] / width, np.zeros(width), gray.shape[0] / height, gray.shape[::-1])


def normalize_line(gray: np.ndarray, height: int) -> NormalizedLine:
    """The line levelled, without its margins, and with the same symbol size in a wide hand as in a narrow one."""
    size = gray.shape[::-1]
    gray, indent, origin = _without_plain_margins(gray)
    step = max(1, round(len(gray) / WORKING_HEIGHT))
    while True:
        ink = _ink(_shrink(gray, step))
        x, y = _stroke_entries(ink)
        if len(x) < 4:
            return NormalizedLine(np.zeros((height, height), np.uint8), 0, 1, np.zeros(height), 1, size)
        level = _slope(x, y, ink.shape[0]) * (np.arange(ink.shape[1]) - x.mean())
        centre, spread = _band(y - level[x], ink.shape[0])
        reach = 3 * spread + np.abs(level[x]).max() + 2
        top, bottom = max(0, int((centre - reach) * step)), int((centre + reach) * step)
        if step == 1 or spread >= SMALLEST_SPREAD or len(gray[top:bottom]) < step:
            break
        # Tall margins left too few pixels for the writing: look again, closer.
        gray, origin = gray[top:bottom], origin + top
        step = max(1, min(step - 1, round(len(gray) / (1.3 * WORKING_HEIGHT))))
    middle = centre + level
    middle = middle + _wander(x, y - middle[x], spread, len(middle))
    offset = np.abs(y - middle[x])
    row_height = spread / (SPREAD * height)
    column_width = row_height * _aspect(x[offset < spread / 2], spread)
    written = x[offset <= max(1.3 * spread, offset.min())]
    left = written.min() - 0.25 * height * column_width
    width = _checked(round((written.max() - left) / column_width + 0.4 * height))
    columns = left + (np.arange(width) + 0.5) * column_width
    tops = np.interp(columns, np.arange(len(middle)), middle) + 0.5 - CENTRE * height * row_height
    line = _resample(ink, columns, tops, column_width, row_height, height)
    return NormalizedLine(
        _stretch(line), indent + left * step, column_width * step, origin + tops * step, row_height * step, size
    )


def _checked(width: int) -> int:
    if width > MAX_WIDTH:
        raise LimitError(f"the line is {width:,} columns long at reading size, past the limit of {MAX_WIDTH:,}")
    return width


def _without_plain_margins(gray: np.ndarray) -> tuple[np.ndarray, int, int]:
    """The image less any surround of one flat tone, and how many columns and rows came off before it."""
    corner = int(gray[0, 0])
    left, top, width, height = cv2.boundingRect(255 - cv2.inRange(gray, corner - 3, corner + 3))
    # Cut tight, a symbol or two would leave too little paper to tell the ink from.
    if height < 12 or width < 3 * height:
        return gray, 0, 0
    return gray[top : top + height, left : left + width], left, top


def _shrink(gray: np.ndarray, step: int) -> np.ndarray:
    if step == 1:
        return gray
    height, width = gray.shape[0] // step, max(1, gray.shape[1] // step)
    return cv2.resize(gray[: height * step, : width * step], (width, height), interpolation=cv2.INTER_AREA)


def _ink(gray: np.ndarray) -> np.ndarray:
    """How far each pixel stands out from the paper around it, whichever of the two is darker."""
    size = max(9, gray.shape[0] // 4) | 1
    sparse = gray[::2, ::2]
    contrast = cv2.subtract(sparse, cv2.blur(sparse, (size, size)), dtype=cv2.CV_32F)
    if (contrast * contrast * contrast).sum() > 0:
        gray = 255 - gray
    return cv2.morphologyEx(gray, cv2.MORPH_BLACKHAT, np.ones((size, size), np.uint8))


def _stroke_entries(ink: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    smooth = cv2.GaussianBlur(ink, (3, 3), 0)
    threshold = cv2.threshold(smooth, 0, 255, cv2.THRESH_OTSU)[0]
    floor = _percentiles(smooth, 0.5)[0]
    mask = smooth > max(floor + 0.85 * (threshold - floor), floor + FAINTEST_INK)
    y, x = np.divmod(np.flatnonzero(mask[:, 1:] > mask[:, :-1]), max(1, mask.shape[1] - 1))
    return x + 1, y


def _percentiles(image: np.ndarray, *shares: float) -> np.ndarray:
    counts = cv2.calcHist([image], [0], None, [256], [0, 256]).cumsum()
    return np.searchsorted(counts, np.array(shares) * counts[-1])


def _slope(x: np.ndarray, y: np.ndarray, height: int) -> float:
    """The slope along which the ink piles up most sharply."""
    stride = len(x) // 1200 + 1
    x, y = x[::stride] - x.mean(), y[::stride]
    span = max(float(np.ptp(x)), 1)
    # A few symbols say nothing about slope: an ascender beside a descender would look like one.
    limit = min(MAX_SLOPE, height / span, 0.008 * span / (y.std() + 1))
    slopes = np.linspace(-limit, limit, 25)
    rows = ((y - slopes[:, None] * x + height) / 2).astype(np.intp)
    bins = rows.max() + 1
    profiles = np.bincount((rows + bins * np.arange(25)[:, None]).ravel(), minlength=25 * bins).reshape(25, bins)
    sharpness = (cv2.blur(profiles.astype(np.float32), (3, 1)) ** 2).sum(1)
    return float(np.average(slopes, weights=np.exp(150 * (sharpness / sharpness.max() - 1))))


def _band(y: np.ndarray, height: int) -> tuple[float, float]:
    """The median and interquartile range of the main line's ink, without that of its neighbours."""
    rows = np.arange(-height, 2 * height)
    profile = np.bincount(np.rint(y + height).astype(np.intp).clip(0, len(rows) - 1), minlength=len(rows))
    central = np.exp(-0.5 * (rows / height - 0.5) ** 2 / 0.4**2)
    centre = float(rows[np.argmax(np.convolve(profile, np.hanning(height // 4 + 3), "same") * central)])
    spread = max(height / 12, 2)
    cumulative = profile.cumsum() + 1e-6 * rows
    for _ in range(6):
        low, high = np.interp([centre - 1.5 * spread, centre + 1.5 * spread], rows + 0.5, cumulative)
        first, centre, third = np.interp(low + (high - low) * np.array([0.25, 0.5, 0.75]), cumulative, rows + 0.5)
        spread = max(third - first, 2)
    return float(centre), float(spread)


def _wander(x: np.ndarray, offset: np.ndarray, spread: float, width: int) -> np.ndarray:
    """How far the hand strays from the straight line, at each column."""
    weights = np.exp(-0.5 * (offset / spread) ** 2)
    cells = (x / spread).astype(np.intp)
    count = int(width / spread) + 1
    sums = np.stack([np.bincount(cells, weights * offset, count), np.bincount(cells, weights, count)])
    moment, mass = cv2.GaussianBlur(sums, (31, 1), 5, borderType=cv2.BORDER_CONSTANT)
    return np.interp(np.arange(width) / spread - 0.5, np.arange(count), moment / (mass + 0.3 * spread))


def _aspect(x: np.ndarray, spread: float) -> float:
    """How much wider than usual the hand is, from how closely its strokes follow each other."""
    strokes = len(x) / spread
    length = np.minimum(np.diff(np.sort(x)), 2 * spread).sum()
    if strokes < 2 or length == 0:
        return 1.0
    measured = (length / strokes / spread) / (STROKE_PITCH / SPREAD)
    return float(np.clip(measured ** (strokes / (strokes + 4)), 0.4, 5))


def _resample(
    ink: np.ndarray, columns: np.ndarray, tops: np.ndarray, column_width: float, row_height: float, height: int
) -> np.ndarray:
    size = max(1, round(ink.shape[1] / max(column_width, 1))), max(1, round(ink.shape[0] / max(row_height, 1)))
    small = cv2.resize(ink, size, interpolation=cv2.INTER_AREA)
    map_x = np.tile((columns * size[0] / ink.shape[1] - 0.5).astype(np.float32), (height, 1))
    rows = (np.arange(height, dtype=np.float32)[:, None] + 0.5) * np.float32(row_height)
    map_y = (tops.astype(np.float32) + rows) * np.float32(size[1] / ink.shape[0]) - np.float32(0.5)
    return cv2.remap(small, map_x, map_y, cv2.INTER_LINEAR)


def _stretch(line: np.ndarray) -> np.ndarray:
    height = len(line)
    paper, ink = _percentiles(line[int(0.25 * height) : int(0.8 * height)], 0.35, 0.985)
    ink = max(ink, paper + 2 * FAINTEST_INK, 0.6 * int(line.max()))
    return cv2.LUT(line, np.interp(np.arange(256), [paper, ink], [0, 255]).astype(np.uint8))
