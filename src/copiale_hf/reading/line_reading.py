"""What a reader makes of one line image."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

import numpy as np

Box = tuple[int, int, int, int]
Flag = Literal["blank", "foreign"]


@dataclass(frozen=True)
class Symbol:
    token: str
    confidence: float
    box: Box
    """Left, top, right and bottom, in pixels."""
    alternatives: tuple[tuple[str, float], ...] = ()
    """Other tokens that the ink may be, with their probabilities, likeliest first."""
    gap_before: bool = False
    """Whether a visible word gap precedes it."""


@dataclass(frozen=True)
class LineReading:
    symbols: tuple[Symbol, ...] | None
    """None for direct decryption, which has no transcription."""
    plaintext: str | None
    """None without a key. Empty for a flagged line."""
    confidence: float
    flag: Flag | None = None
    """`blank`: no writing. `foreign`: writing, but not in the model's script."""

    @property
    def transcription(self) -> str | None:
        return None if self.symbols is None else " ".join(symbol.token for symbol in self.symbols)


class LineReader(Protocol):
    def read(self, images: Sequence[np.ndarray]) -> list[LineReading]:
        """Read grey uint8 line images of any size. Boxes are in each image's own pixels."""
        ...
