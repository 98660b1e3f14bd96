"""A line as the templates show it: its ink, with each symbol and its letter underneath."""

from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from ..ciphers import copiale_key
from ..reading.line_reading import Symbol
from ..reading.reader import PageReader
from ..reading.results import Line
from .pictures import data_url


class Cell(NamedTuple):
    symbol: Symbol
    piece: str
    left: float
    """Like the width, a share of the line's length."""
    width: float


@dataclass(frozen=True)
class InkedLine:
    line: Line
    crop: np.ndarray

    @property
    def image(self) -> str:
        return data_url(self.crop)

    @property
    def aspect(self) -> float:
        return self.crop.shape[1] / self.crop.shape[0]

    @property
    def cells(self) -> list[Cell]:
        """Side by side, each reaching halfway to its neighbours."""
        if not (symbols := with_pieces(self.line)):
            return []
        boxes = self.line.crop_boxes
        between = [(before[2] + after[0]) / 2 for before, after in pairwise(boxes)]
        sides = np.array([boxes[0][0], *between, boxes[-1][2]]) / self.crop.shape[1]
        # A hairline needs room to be clicked too.
        least = np.linspace(0, 0.55 * np.ptp(sides), len(sides))
        spare = sides - least
        edges = (least + (np.maximum.accumulate(spare) + np.minimum.accumulate(spare[::-1])[::-1]) / 2).tolist()
        return [Cell(*each, left, right - left) for each, (left, right) in zip(symbols, pairwise(edges), strict=True)]


@cache
def reader(method: str = "key") -> PageReader:
    return PageReader.load(method)


def with_pieces(line: Line) -> list[tuple[Symbol, str]]:
    """Each symbol, and what it adds to the plaintext."""
    symbols = () if line.flag else line.symbols or ()
    return list(zip(symbols, copiale_key().pieces(symbol.token for symbol in symbols), strict=True))


def differences(text: str, reference: str) -> list[tuple[str, bool]]:
    """The text in stretches, each with whether it differs. An empty one stands where something is missing."""
    return [(text[op.src_start : op.src_end], op.tag != "equal") for op in Levenshtein.opcodes(text, reference)]
