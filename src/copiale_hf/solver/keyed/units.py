"""The pieces of a reading: each code, where it stands, and the plaintext that it gives."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from ...ciphers import Key, Transcription, split_code


class Unit(NamedTuple):
    start: int
    """It takes the transcription's symbols from `start` up to `end`: none if repair has supplied the whole code."""
    end: int
    code: str
    text: str
    """With a space at either end where a word breaks."""
    status: Literal["read", "open", "unreadable", "changed"] = "read"
    """`open`: the key has no reading for the code."""


def joined(units: Iterable[Unit]) -> str:
    return " ".join("".join(unit.text for unit in units).split())


def is_name(reading: str) -> bool:
    """A title, name or abbreviation from a nomenclator: a word of its own, which keeps its capitals."""
    capitalised = reading[:1].isupper() and reading[1:2].islower()
    return capitalised or (len(reading) > 1 and ("." in reading or " " in reading))


def shows_word_breaks(transcription: Transcription, key: Key) -> bool:
    gaps = sum(symbol.break_before for symbol in transcription.symbols)
    return 20 * gaps >= len(transcription.symbols) or any(entry.kind == "space" for entry in key.entries.values())


def needs_language(transcription: Transcription, key: Key) -> bool:
    """Whether the key leaves anything to choose: code boundaries, a polyphone's reading, or word breaks."""
    return not shows_word_breaks(transcription, key) or any(
        len(entry.readings) > 1 or len(split_code(code, transcription.division, transcription.names)) > 1
        for code, entry in key.entries.items()
    )


def look_up(transcription: Transcription, key: Key) -> list[Unit]:
    """The reading where each symbol is one code with one meaning."""
    names = {code: f" {e.readings[0]} " for code, e in key.entries.items() if e.readings and is_name(e.readings[0])}
    units: list[Unit] = []
    for line in transcription.lines:
        symbols = line.symbols
        codes = [key.canonical(symbol.name) for symbol in symbols]
        for symbol, code, piece in zip(symbols, codes, key.pieces(codes), strict=True):
            text = " " * symbol.break_before + names.get(code, piece)
            is_open = key.entry(code).kind == "unknown"
            status: Literal["read", "open", "unreadable"] = "unreadable" if symbol.unreadable else "open"
            units.append(Unit(len(units), len(units) + 1, code, text, status if is_open else "read"))
    return units


def context(units: Sequence[Unit], index: int, shown: str, reach: int = 18) -> str:
    """The plaintext around a unit, with `shown` in its place."""
    text = units[index].text
    before = "".join(unit.text for unit in units[max(index - reach, 0) : index]) + " " * text.startswith(" ")
    after = " " * text.endswith(" ") + "".join(unit.text for unit in units[index + 1 : index + 1 + reach])
    return " ".join(f"…{before}{shown}{after}…".split())
