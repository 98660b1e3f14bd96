"""Glyphs from a TrueType or OpenType font."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ..errors import InputError
from .fitting import FixedGlyphs, fit_glyphs

SIZE = 128
_IN_NO_FONT = "\U0010ffff"


def load_font(path: Path, characters: Mapping[str, str]) -> FixedGlyphs:
    """`characters` gives, for each token, the character that shows it in this font."""
    try:
        with path.open("rb") as file:
            font = ImageFont.truetype(file, SIZE)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or 'not a font, nor a folder of crops'}") from error
    missing = _render(font, _IN_NO_FONT)
    inks = {token: _render(font, character) for token, character in characters.items()}
    found = {token: [ink] for token, ink in inks.items() if ink.max() > 127 and not np.array_equal(ink, missing)}
    if not found:
        raise InputError(f"{path}: this font has none of the key's symbols")
    return fit_glyphs(found)


def _render(font: ImageFont.FreeTypeFont, text: str) -> np.ndarray:
    canvas = Image.new("L", (SIZE * (2 + len(text)), SIZE * 2))
    ImageDraw.Draw(canvas).text((SIZE // 2, SIZE * 1.3), text, fill=255, font=font, anchor="ls")
    return np.asarray(canvas)
