"""A reading packet: all that a second reader needs, and nothing of the first reader's conjectures."""

from dataclasses import replace
from itertools import groupby

from ...ciphers import Symbol, format_key
from .result import Decryption
from .units import Unit

TASK = """\
READING PACKET

Propose a continuous reading of the cipher below, and account for every departure from its symbols.
Each row gives the symbols as transcribed, and under them a literal decoding. Where the key allows several
divisions or readings, a language model has chosen one: you may choose another.
? unreadable; (1?) doubtful; (1/2) either; ^ a mark above; _ a null; / a word break; [..] not in the key.
"""
ROW_WIDTH = 110


def reading_packet(literal: Decryption) -> str:
    """`literal` is a reading made without repair."""
    sections = [TASK, "KEY\n\n" + format_key(replace(literal.key, headers={}))]
    for page, lines in groupby(literal.lines, lambda line: line.source.page):
        rows = []
        for line in lines:
            for part in line.parts:
                if isinstance(part, list):
                    rows += _rows(f"{line.source.number:>5}  ", [_cell(literal, unit) for unit in part])
        if rows:
            sections.append(f"PAGE {page} {literal.transcription.pages[page - 1]}".strip() + "\n\n" + "\n".join(rows))
    return "\n".join(sections)


def _cell(literal: Decryption, unit: Unit) -> tuple[str, str]:
    symbols = literal.transcription.symbols[unit.start : unit.end]
    joint = " " if literal.transcription.division == "tokens" else ""
    written = joint.join(map(_as_transcribed, symbols))
    if unit.status != "read":
        return written, "[..]"
    return written, unit.text.strip() or ("/" if literal.key.entry(unit.code).kind == "space" else "_")


def _as_transcribed(symbol: Symbol) -> str:
    name = f"({'/'.join([symbol.name, *symbol.alternatives])})" if symbol.alternatives else symbol.name
    return f"({name}?)" if symbol.doubtful else name


def _rows(label: str, cells: list[tuple[str, str]]) -> list[str]:
    rows: list[tuple[str, str]] = []
    for code, reading in cells:
        width = max(len(code), len(reading)) + 1
        if not rows or len(rows[-1][0]) + width > ROW_WIDTH:
            rows.append((label, " " * len(label)))
        rows[-1] = (rows[-1][0] + code.ljust(width), rows[-1][1] + reading.ljust(width))
    return [f"{above.rstrip()}\n{below.rstrip()}\n" for above, below in rows]
