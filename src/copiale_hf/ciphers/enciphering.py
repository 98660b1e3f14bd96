"""Writing text in cipher with a scribe's habits: favourite homophones, groups and doubling."""

import re
import unicodedata
from bisect import bisect
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from .entry import Entry

if TYPE_CHECKING:
    import numpy as np

UNSEEN_WEIGHT = 0.5


@dataclass
class Homophones:
    """The codes for one piece of plaintext."""

    entry: Entry
    codes: list[str] = field(default_factory=list)
    cumulative: list[float] = field(default_factory=list)

    def add(self, code: str, count: int) -> None:
        self.codes.append(code)
        self.cumulative.append((self.cumulative[-1] if self.cumulative else 0) + (count or UNSEEN_WEIGHT))

    def pick(self, draw: float) -> str:
        return self.codes[bisect(self.cumulative, draw * self.cumulative[-1])]


class Scribe:
    def __init__(self, entries: Mapping[str, Entry]) -> None:
        self.units: dict[str, Homophones] = {}
        self.repeat: Homophones | None = None
        for code, entry in entries.items():
            if entry.kind == "repeat":
                self.repeat = self.repeat or Homophones(entry)
                self.repeat.add(code, entry.count)
            for reading in filter(None, entry.readings):
                self.units.setdefault(reading.lower(), Homophones(entry)).add(code, entry.count)
        self.has_space = " " in self.units
        if not self.has_space:
            # With no word break to put before it, a repeat sign would double a letter instead of reading as a mark.
            self.units = {unit: codes for unit, codes in self.units.items() if codes.entry.kind != "repeat"}
        self.apart = {unit for unit, codes in self.units.items() if codes.entry.stands_apart}
        self.characters = set("".join(self.units))
        longest_first = sorted(self.units, key=len, reverse=True)
        self.pattern = re.compile("|".join(map(re.escape, longest_first)) or "(?!)")

    def writable(self, text: str) -> str:
        return " ".join("".join(f" {unit} " if unit in self.apart else unit for unit in self._divide(text)).split())

    def encipher(self, text: str, rng: np.random.Generator) -> list[str]:
        pending = self._divide(text)[::-1]
        draws = _draws(rng, 2 * len(pending) + 1)
        codes = []
        last_letter = ""
        while pending:
            unit = pending.pop()
            homophones = self.units[unit]
            is_letter = homophones.entry.kind == "letter"
            if is_letter and len(unit) > 1 and next(draws) >= homophones.entry.rate and (parts := self._spell(unit)):
                pending += reversed(parts)
            elif unit == last_letter and self.repeat and next(draws) < self.repeat.entry.rate:
                codes.append(self.repeat.pick(next(draws)))
                last_letter = ""
            else:
                codes.append(homophones.pick(next(draws)))
                last_letter = unit[-1] if is_letter else ""
        return codes

    def _divide(self, text: str) -> list[str]:
        """The longest units that write the text, with single word breaks between words and around marks."""
        text = unicodedata.normalize("NFC", text.lower())
        text = text.translate(
            {ord(character): self._substitute(character) for character in set(text) - self.characters}
        )
        units: list[str] = []
        for unit in self.pattern.findall(text):
            if unit == " " and (not units or units[-1] == " "):
                continue
            if self.has_space and unit != " " and units and units[-1] != " " and self.apart & {unit, units[-1]}:
                units.append(" ")
            units.append(unit)
        return units[:-1] if units[-1:] == [" "] else units

    def _substitute(self, character: str) -> str:
        """The bare form of a letter that the key lacks (é as e, ß as ss); a word break for other characters."""
        if character in "'’" or unicodedata.combining(character):
            return ""
        if not character.isalpha():
            return " "
        return "".join(c for c in unicodedata.normalize("NFKD", character.casefold()) if c in self.characters)

    def _spell(self, group: str) -> list[str]:
        """The group in shorter units, or nothing if the key has none for it."""
        parts = [group[0], *self.pattern.findall(group[1:])]
        writable = group[0] in self.units and "".join(parts) == group and not self.apart.intersection(parts)
        return parts if writable else []


def _draws(rng: np.random.Generator, batch: int) -> Iterator[float]:
    while True:
        yield from rng.random(batch).tolist()
