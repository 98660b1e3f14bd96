"""The changes that repair proposes to a transcription, and writing the accepted ones back into it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from ...ciphers import Transcription
from ...errors import InputError
from .units import Unit, context


class Edit(NamedTuple):
    """A change as the decoder sees it."""

    unit: int
    position: int
    """Among the symbols. An insertion goes before it."""
    kind: str
    name: str
    cost: float


class Change(NamedTuple):
    line: int
    column: int
    """In characters, from 1."""
    was: str
    """As it stands in the file; empty for an insertion."""
    now: str
    """Empty for a deletion."""
    kind: str = ""
    cost: float = 0.0
    page: int = 0
    context: str = ""

    def __str__(self) -> str:
        return f"line {self.line}, column {self.column}: [{self.was}] to [{self.now}] ({self.kind}): {self.context}"


def locate(edits: Iterable[Edit], units: Sequence[Unit], transcription: Transcription) -> list[Change]:
    changes = []
    source, symbols = transcription.source, transcription.symbols
    for edit in edits:
        # A code's last symbol is supplied after the one before it, which may end a line or precede cleartext.
        appended = edit.kind == "insert" and edit.position > units[edit.unit].start
        symbol = symbols[edit.position - appended]
        written = source[symbol.start : symbol.end]
        underline = "__" if edit.name and "__" in written and "__" not in symbol.marks else ""
        offset = symbol.end if appended else symbol.start
        column = offset - source.rfind("\n", 0, offset)
        was = "" if edit.kind == "insert" else written
        shown = context(units, edit.unit, f"({units[edit.unit].text.strip()})")
        changes.append(
            Change(symbol.line, column, was, edit.name + underline, edit.kind, edit.cost, symbol.page, shown)
        )
    return changes


def apply_changes(transcription: Transcription, changes: Iterable[Change]) -> str:
    """The transcription's text with these changes, and all else as it was."""
    source = transcription.source
    line_starts = [0]
    for line in source.split("\n"):
        line_starts.append(line_starts[-1] + len(line) + 1)
    ends = {symbol.start: symbol.end for symbol in transcription.symbols}
    symbol_ends = set(ends.values())
    gaps = Counter(source[a.end : b.start] for a, b in pairwise(transcription.symbols) if a.line == b.line)
    gap = gaps.most_common(1)[0][0] if gaps else " "
    pieces, done = [], 0
    for change in sorted(changes, key=lambda change: (change.line, change.column, bool(change.was))):
        place = f"{transcription.name}: line {change.line}, column {change.column}"
        in_file = 0 < change.line < len(line_starts) and change.column > 0
        start = line_starts[change.line - 1] + change.column - 1 if in_file else -1
        end = start + len(change.was)
        fits = ends.get(start) == end if change.was else start in ends or start in symbol_ends
        if not fits or source[start:end] != change.was or start >= line_starts[change.line]:
            raise InputError(f"{place}: no [{change.was}] stands here; the changes are for another text")
        if start < done:
            raise InputError(f"{place}: two changes are accepted for one symbol")
        now = change.now
        if not change.was:
            now = now + gap if start in ends else gap + now
        elif not now and source.startswith(gap, end) and end + len(gap) in ends:
            end += len(gap)
        pieces += [source[done:start], now]
        done = end
    return "".join(pieces) + source[done:]
