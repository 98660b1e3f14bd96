"""A transcription: cipher symbols, with the cleartext and the notes that stand among them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

PassageKind = Literal["cleartext", "plaintext", "note"]


class Symbol(NamedTuple):
    text: str
    """Without its marks: `7`. Of several alternatives, the first. `?` if unreadable."""
    marks: tuple[str, ...]
    """Above (`^.`, `^,`, `^-`) and below (`_.`, `__`). Underlining that runs along the text is no mark."""
    alternatives: tuple[str, ...]
    """The transcriber's further readings, marks included: `("2",)` for `1/2`."""
    doubtful: bool
    unreadable: bool
    break_before: bool
    """Whether a known word break precedes it."""
    page: int
    """From 1."""
    line: int
    """The line of the file, from 1."""
    start: int
    """Where it stands in `Transcription.source`."""
    end: int

    @property
    def name(self) -> str:
        """What a key calls it: `7^.`."""
        return self.text + "".join(self.marks)


class Passage(NamedTuple):
    kind: PassageKind
    """`plaintext` is a decipherment written between the lines; `note` is not in the manuscript."""
    text: str
    language: str
    """In lower case, as the tag gives it; empty if it gives none."""
    line: int
    position: int
    """The number of cipher symbols before it."""


class Line(NamedTuple):
    number: int
    page: int
    items: tuple[Symbol | Passage, ...]
    catchword: bool = False
    """Whether it repeats the opening of the next page."""

    @property
    def symbols(self) -> tuple[Symbol, ...]:
        return tuple(item for item in self.items if isinstance(item, Symbol))


@dataclass(frozen=True, eq=False)
class Transcription:
    name: str
    source: str
    """The whole text, in NFC with `\\n` line ends."""
    lines: tuple[Line, ...]
    """Those that hold symbols or passages."""
    pages: tuple[str, ...]
    """The image name of each page; empty where the file gives none."""
    headers: Mapping[str, str]
    """By upper-case name; the first of each."""
    division: Literal["tokens", "characters"]
    """With `tokens` a symbol is a whole code. With `characters` a code may take several symbols."""
    warnings: tuple[str, ...]
    """What was broken or guessed, each as `name: line N: cause`."""

    @cached_property
    def symbols(self) -> tuple[Symbol, ...]:
        return tuple(symbol for line in self.lines for symbol in line.symbols)

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(symbol.name for symbol in self.symbols)

    @cached_property
    def passages(self) -> tuple[Passage, ...]:
        return tuple(item for line in self.lines for item in line.items if isinstance(item, Passage))

    def runs(self, across_pages: bool = False) -> list[range]:
        """The stretches of `symbols` that no cleartext, catchword or page end interrupts."""
        cuts = {0, len(self.symbols), *(passage.position for passage in self.passages if passage.kind == "cleartext")}
        position, page = 0, 1
        for line in self.lines:
            end = position + len(line.symbols)
            if line.catchword:
                cuts |= {position, end}
            if line.page != page and not across_pages:
                cuts.add(position)
            position, page = end, line.page
        ordered = sorted(cuts)
        return [range(start, stop) for start, stop in zip(ordered, ordered[1:], strict=False)]
