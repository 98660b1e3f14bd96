"""What a generator draws, and from which sources."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from os import PathLike

from ..errors import LimitError, OptionError
from ..language import SPLITS

PRESETS = ("default", "paper", "clean")
MAX_LENGTH = 1000

Mix = Mapping[str, float]


@dataclass(frozen=True)
class SynthesisSettings:
    preset: str = "default"
    """`default`: like real scans. `paper`: the published degradations. `clean`: a varied hand on white."""
    glyphs: Mix = field(default_factory=lambda: {"pen": 1.0})
    """Weights of `pen` (built in), folders of crops, and font files."""
    texts: Mix = field(default_factory=lambda: {"de": 1.0})
    """Weights of text files, folders of them, datasets, language codes or models, and `random` symbols."""
    split: str | None = None
    """Keep to this fixed part of each text file: train, validation or test."""
    key: str | None = "copiale"
    """A key file; None draws symbols that have no plaintext."""
    length: tuple[int, int] | None = None
    """Least and most plaintext characters (symbols, for `random`) in a line."""
    word_gaps: float = 0.0
    """The share of lines with a visible gap every few symbols."""
    foreign: float = 0.0
    """The share of lines that are empty or hold symbols of no script, transcribed `<unk>`."""
    seed: int = 0

    def __post_init__(self) -> None:
        if self.preset not in PRESETS:
            raise OptionError(f"unknown preset {self.preset!r}; choose from {', '.join(PRESETS)}")
        if self.split not in (None, *SPLITS):
            raise OptionError(f"unknown split {self.split!r}; choose from {', '.join(SPLITS)}")
        for name in ("glyphs", "texts"):
            object.__setattr__(self, name, as_mix(getattr(self, name), name))
        object.__setattr__(self, "length", self.length and tuple(self.length))
        shortest, longest = self.lengths
        if not 1 <= shortest <= longest:
            raise OptionError(f"line lengths from {shortest} to {longest}: the first must be from 1 to the second")
        if longest > MAX_LENGTH:
            raise LimitError(f"a line length of {longest:,} is past the limit of {MAX_LENGTH:,}")
        for name in ("word_gaps", "foreign"):
            if not isinstance(share := getattr(self, name), int | float) or not 0 <= share <= 1:
                raise OptionError(f"{name}: must be a share from 0 to 1, not {share!r}")
        if not isinstance(self.key, str | PathLike | None):
            raise OptionError(f"key: must name a key file, not {self.key!r}")
        if self.seed < 0:
            raise OptionError("the seed must not be negative")

    @property
    def lengths(self) -> tuple[int, int]:
        return self.length or ((12, 40) if self.preset == "paper" else (30, 56))


def as_mix(sources: str | Iterable[str] | Mix, name: str) -> dict[str, float]:
    """Weights by source, from one source, several of equal weight, or a mapping."""
    if not isinstance(sources, Mapping):
        sources = dict.fromkeys([sources] if isinstance(sources, str) else sources, 1.0)
    if not all(isinstance(weight, int | float) and 0 <= weight < float("inf") for weight in sources.values()):
        raise OptionError(f"{name}: each weight must be a number of at least 0")
    mix = {str(source): float(weight) for source, weight in sources.items() if weight > 0}
    if not mix:
        raise OptionError(f"{name}: name at least one source")
    return mix


def parse_mix(words: Iterable[str]) -> dict[str, float]:
    """`["a.txt=2", "de"]` as `{"a.txt": 2, "de": 1}`."""
    weighted = ((word, re.fullmatch(r"(.+)=(\d+\.?\d*|\.\d+)", word)) for word in words)
    return dict((found[1], float(found[2])) if found else (word, 1.0) for word, found in weighted)
