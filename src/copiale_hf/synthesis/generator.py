"""Labelled line images from text, a key and glyphs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from ..ciphers import SPACE, Entry, Key, copiale_font_characters, copiale_key, load_key
from ..errors import InputError, LimitError, OptionError
from . import paper_ageing
from .ageing import age
from .composing import ComposedLine, Hand, compose
from .crop_glyphs import load_crops
from .font_glyphs import load_font
from .glyph import Glyph, GlyphSource
from .inking import add_neighbours, bend, flowing_ink, sharp_ink
from .pen_glyphs import DIGIT, INVENTED, PenGlyphs
from .settings import MAX_LENGTH, SynthesisSettings
from .texts import Labels, TextSource, labels_as_text_source, load_text_source, write_out

FEWEST_IN_FOREIGN_SCRIPT = 6
MOST_INK_OF_A_MARK = 0.06


@dataclass(frozen=True)
class SyntheticLine:
    image: np.ndarray
    """Grey uint8."""
    tokens: list[str]
    plaintext: str | None
    boxes: np.ndarray
    """(symbols, 4): left, top, right and bottom of each symbol."""
    centres: np.ndarray
    """The middle column of each symbol, leaving aside what overhangs its neighbours."""

    @property
    def transcription(self) -> str:
        return " ".join(self.tokens)


class LineGenerator:
    """`line(index)` depends only on the settings and the index."""

    def __init__(self, settings: SynthesisSettings | None = None, datasets: Mapping[str, Labels] | None = None) -> None:
        """`datasets` holds the labels of those text sources that are datasets; see `data.generating`."""
        self.settings = settings = settings or SynthesisSettings()
        self.full_key = named_key(settings.key)
        self._sources = [self._glyph_source(source) for source in settings.glyphs]
        self._source_weights = np.array(list(settings.glyphs.values()))
        drawn = {token: source for source in self._sources for token in source.tokens if token != INVENTED}
        known = self.full_key.entries if self.full_key else {}
        entries = {token: known.get(token) or _entry_by_size(token, source) for token, source in drawn.items()}
        if known and not entries.keys() & known.keys():
            raise InputError(f"{', '.join(settings.glyphs)}: no glyph is named like a symbol of the key {settings.key}")
        self.key = Key(entries, self.full_key.aliases if self.full_key else {})
        """The symbols that there are glyphs for."""
        self._datasets = datasets or {}
        self._has = {token: np.array([token in source.tokens for source in self._sources]) for token in entries}

    def line(self, index: int) -> SyntheticLine:
        rng = np.random.default_rng([self.settings.seed, index])
        return self.render(self.tokens(rng), rng)

    def tokens(self, rng: np.random.Generator, length: int | None = None) -> list[str]:
        """The symbols of a line, without drawing it."""
        length = length or int(rng.integers(*self.settings.lengths, endpoint=True))
        sources, shares = self._texts
        tokens = sources[rng.choice(len(sources), p=shares)].tokens(length, rng)
        if rng.random() < self.settings.foreign:
            share = (0.0, 0.1, 0.1, 1.0, 1.0, 1.0)[rng.integers(6)]
            tokens = [INVENTED if rng.random() < share else token for token in tokens] if share else []
        if rng.random() < self.settings.word_gaps:
            tokens = [part for token in tokens for part in ((token, SPACE) if rng.random() < 0.16 else (token,))]
        return tokens

    def write(self, text: str, rng: np.random.Generator) -> SyntheticLine:
        """Encipher and draw as much of the text as there are glyphs for."""
        if self.full_key is None:
            raise OptionError("writing text needs a key")
        return self.render(write_out(text, self.key, rng), rng)

    def render(self, tokens: Sequence[str], rng: np.random.Generator) -> SyntheticLine:
        if self.settings.preset == "paper":
            line = paper_ageing.transform(self.compose(tokens, Hand(), rng), rng)
            image = paper_ageing.degrade(sharp_ink(line.field), rng)
        elif self.settings.preset == "clean":
            line = bend(self.compose(tokens, Hand.random(rng), rng), rng)
            image = (255 - 235 * sharp_ink(line.field)).astype(np.uint8)
        else:
            line = self.compose(tokens, Hand.random(rng), rng)
            line = bend(ComposedLine(add_neighbours(line.field, rng), line.boxes, line.centres), rng)
            image = age(flowing_ink(line.field, rng), rng, line.boxes)
        boxes = np.rint(line.boxes).clip(0, image.shape[::-1] * 2).astype(int)
        symbols = [token for token in tokens if token != SPACE]
        return SyntheticLine(image, symbols, self.plaintext(tokens), boxes, line.centres)

    def plaintext(self, tokens: Sequence[str], unread: str | None = None) -> str | None:
        """`unread` is written for a symbol that has no reading, instead of its name in brackets."""
        if self.full_key is None:
            return None
        # A visible gap is a word break only in a cipher that has no symbol for one.
        tokens = [token for token in tokens if token != SPACE or not self.key.has_word_breaks]
        pieces = self.key.pieces(tokens)
        if unread is not None:
            pieces = [unread if piece == f"[{token}]" else piece for token, piece in zip(tokens, pieces, strict=True)]
        return " ".join("".join(pieces).split())

    def compose(self, tokens: Sequence[str], hand: Hand, rng: np.random.Generator) -> ComposedLine:
        """The symbols side by side, before any ink or ageing. A line favours one glyph source."""
        if len(tokens) > 2 * MAX_LENGTH:
            raise LimitError(f"a line of {len(tokens):,} symbols is past the limit of {2 * MAX_LENGTH:,}")
        weights = rng.dirichlet(2 * self._source_weights / self._source_weights.sum()) + 1e-4 * self._source_weights
        if len(tokens) >= FEWEST_IN_FOREIGN_SCRIPT and set(tokens) <= {INVENTED, SPACE}:
            script = int(rng.integers(5))
            glyphs = [None if token == SPACE else self._foreign_glyph(script, weights, rng) for token in tokens]
        else:
            glyphs = [self._glyph(token, weights, rng) for token in tokens]
        return compose(glyphs, hand, rng)

    def _foreign_glyph(self, script: int, weights: np.ndarray, rng: np.random.Generator) -> Glyph:
        """Invented symbols, digits, or this script turned over, which has real ink and unknown shapes."""
        if script == 0 and "7" not in self._has:
            return self._pen.draw(DIGIT, rng)
        glyph = self._glyph(list(self._has)[rng.integers(len(self._has))], weights, rng)
        if glyph is None or script < 2 or (script == 2 and rng.random() < 0.5):
            return self._pen.draw(INVENTED, rng)
        return glyph.flipped(across=script > 2 or rng.random() < 0.5, down=script != 3)

    def _glyph(self, token: str, weights: np.ndarray, rng: np.random.Generator) -> Glyph | None:
        if token == SPACE:
            return None
        if token == INVENTED:
            return self._pen.draw(token, rng)
        if token not in self._has:
            raise InputError(f"no glyph for the symbol {token!r}")
        cumulative = (weights * self._has[token]).cumsum()
        return self._sources[cumulative.searchsorted(rng.random() * cumulative[-1], "right")].draw(token, rng)

    def _glyph_source(self, source: str) -> GlyphSource:
        if source == "pen":
            return self._pen
        if Path(source).is_dir():
            return load_crops(Path(source))
        own_key = self.full_key if self.settings.key != "copiale" else None
        characters = {code: code for code in own_key.entries} if own_key else copiale_font_characters()
        return load_font(Path(source), characters)

    @cached_property
    def _pen(self) -> PenGlyphs:
        return PenGlyphs()

    @cached_property
    def _texts(self) -> tuple[list[TextSource], np.ndarray]:
        weights = np.array(list(self.settings.texts.values()))
        sources = [
            labels_as_text_source(self._datasets[source], self.key, source)
            if source in self._datasets
            else load_text_source(source, self.key, self.settings.split)
            for source in self.settings.texts
        ]
        return sources, weights / weights.sum()


def _entry_by_size(token: str, source: GlyphSource) -> Entry:
    rng = np.random.default_rng(0)
    ink = np.median([source.draw(token, rng).ink for _ in range(5)])
    return Entry("mark" if ink < MOST_INK_OF_A_MARK else "unknown")


def named_key(name: str | None) -> Key | None:
    """The Copiale key, the key in a file, or none."""
    if name is None:
        return None
    if name == "copiale":
        return copiale_key()
    return load_key(name)
