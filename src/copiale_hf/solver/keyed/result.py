"""A deciphered letter."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from ...ciphers import Key, Line, Passage, Transcription
from ...files import StrPath
from .changes import Change, apply_changes
from .units import Unit, joined
lazy from ...language import load_language
lazy from .languages import choose_language
lazy from .open_codes import open_codes
lazy from .rendering import render

if TYPE_CHECKING:
    from .open_codes import OpenCode


class ReadLine(NamedTuple):
    source: Line
    parts: list[list[Unit] | Passage]
    """A code that runs over the end of a line belongs to the line where it starts."""

    @property
    def plaintext(self) -> str:
        """With cleartext in angle brackets."""
        shown = (part for part in self.parts if isinstance(part, list) or part.kind == "cleartext")
        return " ".join(filter(None, (joined(part) if isinstance(part, list) else f"<{part.text}>" for part in shown)))

    @property
    def is_text(self) -> bool:
        """False for a line of notes or interlinear plaintext alone."""
        return any(isinstance(part, list) or part.kind == "cleartext" for part in self.parts)


class Decryption(str):
    """The plaintext, a line for each line of the letter. It is a `str`, and carries how it was reached."""

    transcription: Transcription
    key: Key
    units: Sequence[Unit]
    lines: list[ReadLine]
    language: StrPath | None
    """None if the key left nothing to choose and no language was named."""
    changes: Sequence[Change]
    warnings: Sequence[str]

    @classmethod
    def of(
        cls,
        transcription: Transcription,
        key: Key,
        units: Sequence[Unit],
        language: StrPath | None = None,
        changes: Sequence[Change] = (),
        warnings: Sequence[str] = (),
    ) -> Decryption:
        lines = _lay_out(transcription, units)
        self = cls("\n".join(line.plaintext for line in lines if line.is_text))
        self.transcription, self.key, self.units, self.lines = transcription, key, units, lines
        self.language, self.changes, self.warnings = language, changes, (*transcription.warnings, *warnings)
        return self

    @property
    def plaintext(self) -> str:
        return str(self)

    @cached_property
    def open_codes(self) -> list[OpenCode]:
        """The codes that the key lacks, with their contexts and likeliest readings."""
        if not any(unit.status == "open" for unit in self.units):
            return []
        language = choose_language(self.transcription, self.key, self.language)
        return open_codes(self.units, self.transcription, load_language(language, True), load_language(language, False))

    def corrected(self, accepted: Iterable[Change] | None = None) -> str:
        """The transcription's text with the accepted changes: by default, all."""
        return apply_changes(self.transcription, self.changes if accepted is None else accepted)

    def render(self, format: str = "text") -> str:
        """As `text`, `json` or `html`."""
        return render(self, format)


def _lay_out(transcription: Transcription, units: Sequence[Unit]) -> list[ReadLine]:
    lines = []
    position = taken = 0
    for line in transcription.lines:
        parts: list[list[Unit] | Passage] = []
        run: list[Unit] | None = None
        for item in line.items:
            if isinstance(item, Passage):
                parts.append(item)
                run = None if item.kind == "cleartext" else run
                continue
            if run is None:
                parts.append(run := [])
            position += 1
            while taken < len(units) and units[taken].start < position:
                run.append(units[taken])
                taken += 1
        lines.append(ReadLine(line, parts))
    return lines
