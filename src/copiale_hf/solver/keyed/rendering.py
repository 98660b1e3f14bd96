"""A deciphered letter as text, JSON or a web page."""

import json
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

lazy from jinja2 import Environment

from ...ciphers import Passage
from ...errors import OptionError
from ...files import read_text
from .result import Decryption, ReadLine

if TYPE_CHECKING:
    from .open_codes import OpenCode

JSON_VERSION = 1
CONTEXTS_SHOWN = 5


def render(decryption: Decryption, format: str) -> str:
    if format == "text":
        return f"{decryption}\n"
    if format == "json":
        return json.dumps(_report(decryption), ensure_ascii=False) + "\n"
    if format == "html":
        return _page(decryption)
    raise OptionError(f"format must be text, json or html, not {format!r}")


def list_open_codes(codes: Sequence[OpenCode]) -> str:
    lines = []
    for code in codes:
        lines.append(f"[{code.code}] x {len(code.uses)}: {_readings(code)}")
        lines += [f"    line {use.line}: {use.context}" for use in code.uses[:CONTEXTS_SHOWN]]
    return "\n".join(lines or ["No code is left open."]) + "\n"


def _readings(code: OpenCode) -> str:
    return ", ".join(f"{reading or '<NULL>'} ({odds:g})" for reading, odds in code.readings)


def _report(decryption: Decryption) -> dict[str, Any]:
    return {
        "version": JSON_VERSION,
        "file": decryption.transcription.name,
        "language": decryption.language and str(decryption.language),
        "plaintext": decryption.plaintext,
        "pages": decryption.transcription.pages,
        "lines": [_line(line) for line in decryption.lines],
        "changes": [change._asdict() for change in decryption.changes],
        "open_codes": [
            {
                "code": code.code,
                "readings": [{"plaintext": text, "log10_odds": odds} for text, odds in code.readings],
                "uses": [use._asdict() for use in code.uses],
            }
            for code in decryption.open_codes
        ],
        "warnings": decryption.warnings,
    }


def _line(line: ReadLine) -> dict[str, Any]:
    units = [unit for part in line.parts if isinstance(part, list) for unit in part]
    passages = [part for part in line.parts if isinstance(part, Passage)]
    return {
        "page": line.source.page,
        "line": line.source.number,
        "catchword": line.source.catchword,
        "transcription": " ".join(symbol.name for symbol in line.source.symbols),
        "plaintext": line.plaintext,
        "codes": [{"code": unit.code, "plaintext": unit.text, "status": unit.status} for unit in units],
        "passages": [{"kind": part.kind, "language": part.language, "text": part.text} for part in passages],
    }


def _page(decryption: Decryption) -> str:
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True)
    template = environment.from_string(read_text(Path(__file__).with_name("decryption.html")))
    names = dict(enumerate(decryption.transcription.pages, 1))
    pages = [
        (names.get(page, ""), list(lines)) for page, lines in groupby(decryption.lines, lambda line: line.source.page)
    ]
    title = Path(decryption.transcription.name).name
    return template.render(title=title, pages=pages, decryption=decryption, readings=_readings)
