"""A cipher key, and the literal reading of codes through it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from .enciphering import Scribe
from .entry import SPACE, UNKNOWN, WORD_BREAK, Entry

if TYPE_CHECKING:
    import numpy as np


@dataclass(frozen=True, eq=False)
class Key:
    entries: Mapping[str, Entry]
    """By code, in a stable order."""
    aliases: Mapping[str, str] = field(default_factory=dict)
    """From a code's name in another notation to the code."""
    headers: Mapping[str, str] = field(default_factory=dict)
    """The `#NAME: value` lines of its file."""

    @classmethod
    def from_mapping(cls, mapping: Mapping[str, str | Iterable[str]], headers: Mapping[str, str] | None = None) -> Key:
        """From code to plaintext, or to the several plaintexts of a polyphone (a list, or `a|l`); see `Entry.of`."""
        entries = {
            code: Entry.of(*re.split(r"(?<=.)\|(?=.)", plaintext))
            if isinstance(plaintext, str)
            else Entry.of(*plaintext)
            for code, plaintext in mapping.items()
        }
        return cls(entries, headers=headers or {})

    @cached_property
    def names(self) -> frozenset[str]:
        """Every code, in every notation."""
        return frozenset(self.entries) | frozenset(self.aliases)

    @cached_property
    def has_word_breaks(self) -> bool:
        return any(entry.kind == "space" for entry in self.entries.values())

    def canonical(self, token: str) -> str:
        """The token's name in the key's own notation."""
        return token if token in self.entries else self.aliases.get(token, token)

    def entry(self, token: str) -> Entry:
        return self.entries.get(self.canonical(token), WORD_BREAK if token == SPACE else UNKNOWN)

    def pieces(self, tokens: Iterable[str]) -> list[str]:
        """What each token adds to the plaintext, taking a polyphone's first reading."""
        pieces = []
        last_letter = ""
        for token in tokens:
            entry = self.entry(token)
            if entry.kind == "repeat" and last_letter:
                piece = last_letter
            elif not entry.readings:
                piece = f"[{token}]"
            else:
                piece = f" {entry.readings[0]} " if entry.stands_apart else entry.readings[0]
            if entry.kind != "null":
                last_letter = piece[-1:] if entry.kind == "letter" else ""
            pieces.append(piece if piece.startswith("[") else piece.lower())
        return pieces

    def decipher(self, tokens: Iterable[str]) -> str:
        """Lower-case plaintext with white space collapsed. A code with no reading is shown as `[code]`."""
        return " ".join("".join(self.pieces(tokens)).split())

    def writable(self, text: str) -> str:
        """The text reduced to what the key can write: what `encipher` deciphers back to, polyphones aside."""
        return self._scribe.writable(text)

    def encipher(self, text: str, rng: np.random.Generator) -> list[str]:
        """Codes for the writable part of the text, chosen as often as the manuscript's scribe chose them."""
        return self._scribe.encipher(text, rng)

    @cached_property
    def _scribe(self) -> Scribe:
        return Scribe(self.entries)
