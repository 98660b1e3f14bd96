"""A text line's place on its page, and the straightened crop that is cut from there."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

Box = tuple[int, int, int, int]
_LONGEST_PIECE = 8192  # OpenCV warps nothing wider than 32,767 pixels.


def axes(angle: float) -> np.ndarray:
    """Rows: the directions along and down a line that falls by `angle` radians. `points @ axes.T` levels it."""
    return np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])


@dataclass(frozen=True, eq=False)
class Strip:
    """A band of constant height that may slope and bend.

    In the page's coordinates turned by `angle`, its top edge runs through the points (`xs`, `tops`).
    """

    angle: float
    xs: np.ndarray
    tops: np.ndarray
    height: int
    baseline_row: float
    page_size: tuple[int, int]

    @classmethod
    def whole(cls, image: np.ndarray) -> Strip:
        height, width = image.shape
        return cls(0.0, np.array([0, width]), np.zeros(2), height, 0.65 * height, (width, height))

    @property
    def width(self) -> int:
        return int(self.xs[-1] - self.xs[0])

    @property
    def polygon(self) -> list[tuple[int, int]]:
        return self._row(0) + self._row(self.height)[::-1]

    @property
    def baseline(self) -> list[tuple[int, int]]:
        return self._row(self.baseline_row)

    @property
    def box(self) -> Box:
        xs, ys = zip(*self.polygon, strict=True)
        return min(xs), min(ys), max(xs), max(ys)

    def page_boxes(self, boxes: Sequence[Box]) -> list[Box]:
        """The upright page boxes around boxes of the crop."""
        sides = np.array(boxes, float).reshape(-1, 4)
        corners = self._on_page(sides[:, [0, 2, 2, 0]], sides[:, [1, 1, 3, 3]])
        return [tuple(box) for box in np.hstack([corners.min(axis=1), corners.max(axis=1)]).tolist()]

    def turned_back(self, quarters: int) -> Strip:
        """From a page that was turned anticlockwise by so many quarters, to the page as it was."""
        width, height = self.page_size
        old_origin = [(0, 0), (0, height), (width, height), (width, 0)][quarters]
        along, down = axes(self.angle) @ old_origin
        size = (height, width) if quarters % 2 else (width, height)
        xs, tops = self.xs - round(along), self.tops - down
        return replace(self, angle=self.angle + quarters * np.pi / 2, xs=xs, tops=tops, page_size=size)

    def cut(self, page: np.ndarray, scale: float = 1.0, labels: bool = False) -> np.ndarray:
        """The straightened crop, from the page or from a copy of it that is `scale` times its size.

        What lies outside the page is paper. With `labels`, it is 0, and values are not blended.
        """
        columns = np.union1d(self.xs - self.xs[0], np.arange(0, self.width, _LONGEST_PIECE))
        columns = np.unique(np.rint(columns * scale).astype(int))
        height = max(1, round(self.height * scale))
        crop = np.zeros((height, max(1, columns[-1])), page.dtype)
        sides = np.column_stack([columns[:-1], columns[1:]])
        corners = self._exactly(np.tile(sides, 2) / scale, np.array([0, 0, height, height]) / scale) * scale
        last = np.array(page.shape[::-1]) - 1
        lows = np.floor(corners.min(axis=1) - 1).astype(int).clip(0, last)
        highs = np.ceil(corners.max(axis=1) + 1).astype(int).clip(0, last) + 1
        along, down = (corners[:, 1] - corners[:, 0]) / np.diff(sides), (corners[:, 2] - corners[:, 0]) / height
        matrices = np.dstack([along, down, corners[:, 0] - lows + (along + down - 1) / 2])
        needs_paper = ((lows == 0) | (highs > last)).any(axis=1) & (not labels)
        flags = (cv2.INTER_NEAREST if labels else cv2.INTER_LINEAR) | cv2.WARP_INVERSE_MAP
        for piece, (left, right) in enumerate(sides.tolist()):
            source = page[lows[piece, 1] : highs[piece, 1], lows[piece, 0] : highs[piece, 0]]
            paper = float(np.median(source[::8, ::8])) if needs_paper[piece] else 0.0
            size = right - left, height
            crop[:, left:right] = cv2.warpAffine(source, matrices[piece], size, flags=flags, borderValue=(paper,))
        return crop

    def _exactly(self, columns: np.ndarray, rows: np.ndarray | float) -> np.ndarray:
        xs = columns + self.xs[0]
        return np.stack([xs, np.interp(xs, self.xs, self.tops) + rows], axis=-1) @ axes(self.angle)

    def _on_page(self, columns: np.ndarray, rows: np.ndarray | float) -> np.ndarray:
        return np.rint(self._exactly(columns, rows).clip(0, self.page_size)).astype(int)

    def _row(self, row: float) -> list[tuple[int, int]]:
        return [(x, y) for x, y in self._on_page(self.xs - self.xs[0], row).tolist()]


@dataclass(frozen=True, eq=False)
class PageLine:
    image: np.ndarray
    """The straightened grey crop, at the page's resolution."""
    strip: Strip
    is_faint: bool = False
    """Much paler than the page's other lines, so perhaps show-through."""
