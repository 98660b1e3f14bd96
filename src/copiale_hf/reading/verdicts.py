"""How far a line's reading can be trusted, and whether it is of the model's script at all."""

from collections.abc import Sequence

from ..ciphers import Key
from ..models.tokenization_copiale import UNKNOWN
from .line_reading import Flag, LineReading, Symbol

FOREIGN_BELOW = 0.68
MOST_WORD_BREAKS, FEWEST_TO_TELL = 0.72, 12
CLEAR, FEWEST_CLEAR = 0.9, 8


def judge_symbols(symbols: Sequence[Symbol], key: Key | None) -> tuple[float, Flag | None]:
    """The confidence is the share of symbols that the recogniser expects to have right."""
    if not symbols:
        return 0.0, "blank"
    confidence = sum(symbol.confidence for symbol in symbols if symbol.token != UNKNOWN) / len(symbols)
    # Ordinary writing is read with confidence where a cipher borrows its letters, but then spells no text.
    breaks = sum(key.entry(symbol.token).kind == "space" for symbol in symbols) if key else 0
    is_cleartext = len(symbols) >= FEWEST_TO_TELL and breaks > MOST_WORD_BREAKS * len(symbols)
    return confidence, "foreign" if confidence < FOREIGN_BELOW or is_cleartext else None


def is_clear(reading: LineReading) -> bool:
    """Whether a faint line is writing. Show-through is mirrored, and no long stretch of it reads well."""
    length = len(reading.symbols or reading.plaintext or "")
    return not reading.flag and reading.confidence >= CLEAR and length >= FEWEST_CLEAR
