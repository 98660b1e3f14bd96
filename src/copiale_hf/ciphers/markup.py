"""DECODE's headers and tags. A broken tag never takes more than the rest of its line."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from .transcription import PassageKind

_KNOWN_HEADERS = "KEY|LANGUAGE|COMMENTS?|STATUS|DATE|PAGE|(?:IMAGE|CATALOG|TRANSCRIBER)[ \t_]NAME"
# `#` and `:` are symbols in some ciphers, and Knight's catchword lines open with `# `.
HEADER = re.compile(
    rf"^[^\S\n]*#[^\S\n]*(?P<name>(?:{_KNOWN_HEADERS})(?=[^\S\n]*:)|[A-Z][A-Z \t_-]*[A-Z](?=:(?!\S)))"
    r"[^\S\n]*:(?P<value>.*)",
    re.IGNORECASE | re.MULTILINE,
)
_OPENING = re.compile(
    r"\^?<[^\S\n]*(?P<tag>CLEARTEXT|PLAINTEXT|CATCHWORD|NOTE)\b:?(?:[^\S\n]+(?P<language>[A-Z]{2})\??(?=[\s>]))?"
    r"|(?<!\S)<(?-i:(?P<other>[A-Z]{2,}))(?=[^\S\n][^<>\n]*>)",
    re.IGNORECASE,
)
_INSIDE = re.compile(
    rf"(?P<stop>\^?<[^\S\n]*(?:CLEARTEXT|PLAINTEXT|CATCHWORD)\b|{HEADER.pattern})|(?P<nested><[A-Z])|>",
    re.IGNORECASE | re.MULTILINE,
)
_KINDS: dict[str, PassageKind | Literal["catchword"]] = {
    "CLEARTEXT": "cleartext",
    "PLAINTEXT": "plaintext",
    "CATCHWORD": "catchword",
}


@dataclass(frozen=True)
class Segment:
    """A stretch of one line of the source."""

    kind: PassageKind | Literal["cipher", "catchword", "header"]
    start: int
    end: int
    label: str = ""
    """A header's name, or a tag's language."""
    unclosed: bool = False


def normalized(text: str) -> str:
    return unicodedata.normalize("NFC", re.sub(r"\r\n?", "\n", re.sub("[\ufeff\u200b]", "", text)))


def header_name(header: re.Match[str]) -> str:
    return " ".join(header["name"].upper().replace("_", " ").split())


def segments(source: str) -> Iterator[Segment]:
    """The source as header values, the contents of tags, and what stands outside both, which is taken as cipher."""
    position = 0
    while position < len(source):
        line_end = _line_end(source, position)
        if header := HEADER.match(source, position, line_end):
            yield Segment("header", *header.span("value"), header_name(header))
            position = line_end + 1
            continue
        while opening := _OPENING.search(source, position, line_end):
            yield from _by_line(source, Segment("cipher", position, opening.start()))
            kind = _KINDS.get((opening["tag"] or "").upper(), "note")
            start = opening.start("language") if kind == "catchword" and opening["language"] else opening.end()
            end, closed = _tag_end(source, start, line_end)
            yield from _by_line(source, Segment(kind, start, end, (opening["language"] or "").lower(), not closed))
            position = end + closed
            if position > line_end:
                line_end = _line_end(source, position)
        yield from _by_line(source, Segment("cipher", position, line_end))
        position = line_end + 1


def _tag_end(source: str, start: int, line_end: int) -> tuple[int, bool]:
    """Where a tag's contents end, and whether its own `>` ends them."""
    depth = 1
    for found in _INSIDE.finditer(source, start):
        if found["stop"]:
            return min(found.start(), line_end), False
        if found["nested"] and found.start() >= line_end and source[found.start() - 1] == "\n":
            break
        depth += 1 if found["nested"] else -1
        if not depth:
            return found.start(), True
    return line_end, False


def _by_line(source: str, segment: Segment) -> Iterator[Segment]:
    start = segment.start
    for text in source[segment.start : segment.end].split("\n"):
        if text.strip():
            yield Segment(segment.kind, start, start + len(text), segment.label, segment.unclosed)
        start += len(text) + 1


def _line_end(source: str, position: int) -> int:
    end = source.find("\n", position)
    return len(source) if end < 0 else end
