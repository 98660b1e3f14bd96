"""What one code of a key stands for."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["letter", "space", "null", "repeat", "logogram", "mark", "unknown"]

SPACE = "<SPACE>"
"""A word break: a token in a transcription, and a reading in a key file."""
REPEAT = "<REPEAT>"
"""The reading of a code that doubles the letter before it."""
UNREADABLE = "?"


@dataclass(frozen=True)
class Entry:
    kind: Kind
    """`letter` covers groups, syllables and words too."""
    readings: tuple[str, ...] = ()
    """Several for a polyphone. A `repeat` has one if it reads as a mark where no letter precedes it."""
    count: int = 0
    """Uses in the manuscript, which weigh the choice among homophones."""
    rate: float = 0.8
    """For a group or a repeat: how often the scribe uses it where single letters would do."""

    @classmethod
    def of(cls, *readings: str, count: int = 0) -> Entry:
        """The entry for this plaintext: "" is a null, " " a word break, `*name*` a logogram."""
        if not readings:
            return cls("unknown", (), count)
        first = readings[0]
        if first == REPEAT:
            return cls("repeat", readings[1:], count)
        if len(readings) > 1:
            return cls("letter", readings, count)
        if first in ("", " "):
            return cls("space" if first else "null", readings, count)
        if len(first) > 2 and first[0] == first[-1] == "*":
            return cls("logogram", readings, count)
        return cls("letter" if any(map(str.isalnum, first)) else "mark", readings, count)

    @property
    def stands_apart(self) -> bool:
        """Whether its reading stands between spaces."""
        return self.kind in ("logogram", "mark", "repeat")


WORD_BREAK = Entry.of(" ")
UNKNOWN = Entry("unknown")
