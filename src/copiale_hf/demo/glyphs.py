"""Pictures of the Copiale symbols, drawn by the package's pen, and what each means."""

from functools import cache
from itertools import groupby

import cv2
import numpy as np

from ..ciphers import copiale_key
from ..synthesis import LineGenerator, SynthesisSettings
from ..synthesis.composing import MIDDLE, Hand
from ..synthesis.glyph import X_HEIGHT
from ..synthesis.inking import sharp_ink
from .pictures import data_url

KINDS = {"letter": "Letters", "repeat": "Letters", "space": "Word breaks", "logogram": "Words and names"}
STEADY_HAND = Hand(slant=0.05, spacing=0.3, irregularity=0.6)
_CELL = 3 * X_HEIGHT + 8


@cache
def generator() -> LineGenerator:
    return LineGenerator(SynthesisSettings("clean"))


@cache
def numbers() -> dict[str, int]:
    """Of the symbols that have a picture, in the key's order."""
    drawn = (token for token in copiale_key().entries if token in generator().key.entries)
    return {token: number for number, token in enumerate(drawn)}


def stylesheet() -> str:
    """A mask for each symbol, so that it takes the colour of the text around it."""
    return "".join(
        f".g{number}{{mask-image:url({data_url(_picture(token), '.png')})}}" for token, number in numbers().items()
    )


def meaning(token: str) -> str:
    entry = copiale_key().entry(token)
    return {"space": "word break", "repeat": "doubles", "unknown": "unknown"}.get(entry.kind) or entry.readings[0]


@cache
def palette() -> list[tuple[str, list[str]]]:
    """The symbols in groups of a kind."""
    groups = groupby(numbers(), lambda token: KINDS.get(copiale_key().entry(token).kind, "Punctuation"))
    return [(title, list(tokens)) for title, tokens in groups]


def _picture(token: str) -> np.ndarray:
    line = generator().compose([token], Hand(), np.random.default_rng(0))
    centre = float(line.centres[0]), MIDDLE - X_HEIGHT / 6
    cover = (255 * sharp_ink(cv2.getRectSubPix(line.field, (_CELL, _CELL), centre))).astype(np.uint8)
    return np.dstack([np.zeros((_CELL, _CELL, 3), np.uint8), cover])
