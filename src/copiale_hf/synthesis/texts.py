"""What generated lines say."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import numpy as np

from ..ciphers import SPACE, Key
from ..errors import InputError, OptionError
from ..files import read_text
from ..language import SHIPPED_LANGUAGES, load_language, read_corpus
from ..language.corpus import text_files

RANDOM = "random"
RARE_SYMBOL_WEIGHT = 40
MARK_WEIGHT = 0.25
"""Of dots and commas. Were they as common as letters, every speck would be read as one."""

Labels = Sequence[tuple[str | None, str | None]]
"""The transcription and plaintext of each row of a dataset."""


class TextSource(Protocol):
    def tokens(self, length: int, rng: np.random.Generator) -> list[str]:
        """The symbols of a line of about `length` plaintext characters. SPACE stands for a visible gap."""
        ...


def write_out(text: str, key: Key, rng: np.random.Generator) -> list[str]:
    """Encipher text, with visible gaps between its words if the key has no symbol for them."""
    if key.has_word_breaks:
        return key.encipher(text, rng)
    return [token for word in text.split() for token in (SPACE, *key.encipher(word, rng))][1:]


class Prose:
    """Stretches of running text, cut anywhere, as a scribe's lines are."""

    def __init__(self, text: str, key: Key) -> None:
        self.text, self.key = text, key

    def passage(self, length: int, rng: np.random.Generator) -> str:
        start = rng.integers(max(1, len(self.text) - length))
        return self.text[start : start + length]

    def tokens(self, length: int, rng: np.random.Generator) -> list[str]:
        for _ in range(50):
            tokens = write_out(self.passage(length + 12, rng), self.key, rng)[rng.integers(3) :]
            written = np.cumsum([len(piece) for piece in self.key.pieces(tokens)])
            if tokens := tokens[: np.searchsorted(written, length) + 1]:
                return tokens
        raise InputError("the key can write none of the text")


class ModelProse(Prose):
    """Text made up by a language model."""

    def __init__(self, language: str, key: Key) -> None:
        self.model, self.key = load_language(language, spaced=True), key

    def passage(self, length: int, rng: np.random.Generator) -> str:
        return self.model.sample(length, rng)


class Transcribed:
    """Stretches of lines that are already in cipher."""

    def __init__(self, lines: Sequence[Sequence[str]]) -> None:
        self.stream = [token for line in lines for token in line]
        self.line_starts = np.cumsum([0, *map(len, lines[:-1])])

    def tokens(self, length: int, rng: np.random.Generator) -> list[str]:
        start = rng.choice(self.line_starts) if rng.random() < 0.3 else rng.integers(len(self.stream))
        return self.stream[start : start + length]


class RandomSymbols:
    """Symbols with no language in them, the rare ones more often than a manuscript has them."""

    def __init__(self, key: Key) -> None:
        self.symbols = list(key.entries)
        counts = np.array([entry.count for entry in key.entries.values()])
        self.weights = np.sqrt(counts + RARE_SYMBOL_WEIGHT) if counts.any() else None
        self.means = [MARK_WEIGHT if entry.kind == "mark" else 1 for entry in key.entries.values()]

    def tokens(self, length: int, rng: np.random.Generator) -> list[str]:
        # Where nobody knows which symbols are common, each line has its own.
        weights = rng.exponential(self.means) if self.weights is None else self.weights
        drawn = np.searchsorted(weights.cumsum()[:-1], weights.sum() * rng.random(length))
        return [self.symbols[index] for index in drawn]


def load_text_source(source: str, key: Key, split: str | None) -> TextSource:
    if source == RANDOM:
        return RandomSymbols(key)
    path = Path(source)
    if not any(entry.readings for entry in key.entries.values()):
        raise OptionError(f"{source}: text needs a key; without one, use the text source `{RANDOM}`")
    if source in SHIPPED_LANGUAGES or path.suffix.lower() == ".npz":
        return ModelProse(source, key)
    works = read_corpus([path])[split] if split else map(read_text, text_files([path]))
    return _prose(" ".join(works), key, source)


def labels_as_text_source(labels: Labels, key: Key, name: str) -> TextSource:
    """From a dataset's transcriptions or, if it has none, its plaintext."""
    if not any(transcription for transcription, _ in labels):
        return _prose(" ".join(plaintext or "" for _, plaintext in labels), key, name)
    lines = [[key.canonical(token) for token in (transcription or "").split()] for transcription, _ in labels]
    lines = [drawn for line in lines if (drawn := [t for t in line if t in key.entries or t == SPACE])]
    if not lines:
        raise InputError(f"{name}: its transcriptions hold no symbol that there is a glyph for")
    return Transcribed(lines)


def _prose(text: str, key: Key, name: str) -> Prose:
    if not key.writable(text[:100_000]):
        raise InputError(f"{name}: no text that the key can write")
    return Prose(re.sub(r"[\s,;]+", " ", text), key)
