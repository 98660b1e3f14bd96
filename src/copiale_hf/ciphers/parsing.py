"""Reading transcriptions as people save them."""

import json
import re
from bisect import bisect
from collections.abc import Container
from itertools import groupby
from pathlib import Path

from ..errors import InputError, LimitError, OptionError
from ..files import StrPath, read_text
from .lexing import UNDERLINE, Lexeme, Lexer, loose_punctuation
from .markup import Segment, normalized, segments
from .notation import bare, detect_notation
from .transcription import Line, Passage, Symbol, Transcription
from .untangling import Warn, untangle

MAX_BYTES = 20_000_000
MAX_SYMBOLS = 1_000_000
DIVISIONS = ("auto", "tokens", "characters")
_PAGE_HEADERS = ("IMAGE NAME", "PAGE")


def load_transcription(
    path: StrPath, symbols: str = "auto", known: Container[str] = (), column: str = "transcription"
) -> Transcription:
    """A `.jsonl` file gives a line of cipher for each row, from `column`."""
    text = read_text(path, MAX_BYTES)
    if Path(path).suffix.lower() == ".jsonl":
        text = "\n".join(_cell(row, column, f"{path}: line {n}") for n, row in enumerate(text.split("\n"), 1))
    return parse_transcription(text, str(path), symbols, known)


def parse_transcription(
    text: str, name: str = "<text>", symbols: str = "auto", known: Container[str] = ()
) -> Transcription:
    """`known` holds the codes of a key, if there is one: they are taken as written, even `e?` or `.`."""
    if symbols not in DIVISIONS:
        raise OptionError(f"symbols must be one of {', '.join(DIVISIONS)}, not {symbols!r}")
    if len(text) > MAX_BYTES or len(text.split(None, MAX_SYMBOLS)) > MAX_SYMBOLS:
        raise _too_long(name)
    source = normalized(text)
    line_starts = [0, *(found.end() for found in re.finditer("\n", source))]
    problems: set[tuple[int, str]] = set()

    def warn(offset: int, message: str) -> None:
        problems.add((bisect(line_starts, offset), message))

    parts = [p for p in untangle(source, list(segments(source)), known, warn) if source[p.start : p.end].strip()]
    cipher = [part for part in parts if part.kind in ("cipher", "catchword")]
    texts = [source[part.start : part.end] for part in cipher]
    notation = detect_notation(texts, symbols, known)
    if notation.division == "characters" and len("".join(bare(" ".join(texts)).split())) > MAX_SYMBOLS:
        raise _too_long(name)
    lexer = Lexer(source, notation, known, warn, loose_punctuation(" ".join(texts), notation, known))
    lexemes = {part: lexer.lex(part.start, part.end) for part in cipher}
    stream = [lexeme for found in lexemes.values() for lexeme in found]
    _drop_running_underline(stream, known)
    if notation.numeric:
        _mend_zeros(stream, known, warn)
    lines, pages, headers = _assemble(source, parts, lexemes, line_starts)
    warnings = tuple(f"{name}: line {line}: {message}" for line, message in sorted(problems))
    return Transcription(name, source, lines, pages, headers, notation.division, warnings)


def require_cipher(transcription: Transcription) -> None:
    """Raise if there is nothing to decipher."""
    if not transcription.symbols:
        cause = "it holds only cleartext, headers or notes" if transcription.source.strip() else "it is empty"
        raise InputError(f"{transcription.name}: no cipher symbols; {cause}")


def _assemble(
    source: str, parts: list[Segment], lexemes: dict[Segment, list[Lexeme]], line_starts: list[int]
) -> tuple[tuple[Line, ...], tuple[str, ...], dict[str, str]]:
    lines: list[Line] = []
    pages: list[str] = []
    headers: dict[str, str] = {}
    next_page: str | None = ""
    position = 0
    for number, group in groupby(parts, key=lambda part: bisect(line_starts, part.start)):
        items: list[Symbol | Passage] = []
        page = len(pages) + (next_page is not None)
        catchword = False
        for part in group:
            text = " ".join(source[part.start : part.end].split())
            if part.kind == "header":
                headers.setdefault(part.label, text)
                next_page = text if part.label in _PAGE_HEADERS else next_page
            elif part.kind == "cipher" or part.kind == "catchword":
                catchword = part.kind == "catchword" and not items
                items += [_symbol(lexeme, page, number) for lexeme in lexemes[part]]
                position += len(lexemes[part])
            else:
                items.append(Passage(part.kind, text, part.label, number, position))
        if next_page is not None and any(isinstance(item, Symbol) or item.kind != "note" for item in items):
            pages.append(next_page)
            next_page = None
        if items:
            lines.append(Line(number, page, tuple(items), catchword))
    return tuple(lines), tuple(pages), headers


def _symbol(x: Lexeme, page: int, line: int) -> Symbol:
    return Symbol(x.text, x.marks, x.alternatives, x.doubtful, x.unreadable, x.break_before, page, line, x.start, x.end)


def _drop_running_underline(stream: list[Lexeme], known: Container[str]) -> None:
    """A line drawn under whole passages is a decipherer's; one under single symbols makes other symbols of them."""
    runs = [len(list(run)) for underlined, run in groupby(UNDERLINE in x.marks for x in stream) if underlined]
    if sum(runs) <= 3 * len(runs):
        return
    for lexeme in stream:
        if UNDERLINE in lexeme.marks and lexeme.text + "".join(lexeme.marks) not in known:
            lexeme.marks = tuple(mark for mark in lexeme.marks if mark != UNDERLINE)
            lexeme.alternatives = tuple(name.replace(UNDERLINE, "") for name in lexeme.alternatives)


def _mend_zeros(stream: list[Lexeme], known: Container[str], warn: Warn) -> None:
    """A letter o that is the only letter among digits, and a rare one, is a slip for 0."""
    letters = [lexeme for lexeme in stream if lexeme.text.isalpha()]
    if len(letters) <= 1 + len(stream) // 200 and all(x.text in ("o", "O") and x.text not in known for x in letters):
        for lexeme in letters:
            warn(lexeme.start, f"the letter `{lexeme.text}` is read as the digit 0")
            lexeme.text = "0"


def _cell(row: str, column: str, place: str) -> str:
    if not row.strip():
        return ""
    try:
        cell = json.loads(row)[column]
    except json.JSONDecodeError as error:
        raise InputError(f"{place}: not JSON ({error.msg})") from error
    except (KeyError, TypeError) as error:
        raise InputError(f"{place}: no column {column!r}") from error
    if not isinstance(cell, str):
        raise InputError(f"{place}: {column!r} is not text")
    return cell.replace("\n", " ")


def _too_long(name: str) -> LimitError:
    return LimitError(f"{name}: longer than the limit of {MAX_SYMBOLS:,} symbols or {MAX_BYTES:,} bytes")
