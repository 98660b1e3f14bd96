"""Glyphs drawn by the pen model, so that lines can be generated with no files at all."""

import zlib
from collections.abc import Collection

import numpy as np
import yaml

from ..files import ASSETS, read_text
from .glyph import Glyph
from .pen import Stroke, enlarge, invent_strokes, write_glyph

INVENTED = "<unk>"
"""Drawn as a symbol of no script, so that a recogniser learns to say that it does not know one."""
DIGIT = "digit"
VARIANTS, INVENTED_VARIANTS = 200, 3000


class PenGlyphs:
    """The built-in strokes. Each variant depends only on its symbol and number, and is drawn once."""

    def __init__(self) -> None:
        drawings = yaml.load(read_text(ASSETS / "glyphs" / "copiale.yaml"), yaml.CSafeLoader)
        self.tokens: Collection[str] = dict.fromkeys([*drawings["symbols"], INVENTED]).keys()
        self._forms: dict[str, list[str]] = drawings["parts"] | drawings["symbols"]
        self._large = tuple(drawings["large"])
        self._drawn: dict[tuple[str, int], Glyph] = {}

    def draw(self, token: str, rng: np.random.Generator) -> Glyph:
        variant = int(rng.integers(INVENTED_VARIANTS if token == INVENTED else VARIANTS))
        if (token, variant) not in self._drawn:
            hand = np.random.default_rng([zlib.crc32(token.encode()), variant])
            strokes = invent_strokes(hand) if token == INVENTED else self._strokes(token, hand)
            large = token.startswith(self._large)
            self._drawn[token, variant] = write_glyph(enlarge(strokes, hand) if large else strokes, hand)
        return self._drawn[token, variant]

    def _strokes(self, name: str, rng: np.random.Generator) -> list[Stroke]:
        forms = self._forms[name]
        strokes = []
        for text in map(str.strip, forms[rng.integers(len(forms))].split(";")):
            strokes += self._strokes(text[1:], rng) if text.startswith("$") else [_parse_stroke(text)]
        return strokes


def _parse_stroke(text: str) -> Stroke:
    curves: list[list[list[float]]] = []
    for piece in text.split("|"):
        corner = curves[-1][-1:] if curves else []
        curves.append(corner + [[float(number) for number in point.split(",")] for point in piece.split()])
    return [np.array(curve) for curve in curves]
