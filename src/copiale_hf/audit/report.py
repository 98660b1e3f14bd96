"""An audit's findings as text and as JSON."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from .auditing import Audit
from .findings import Kind, Suspect

FORMAT_VERSION = 1
CAUTION = "These figures are agreement with the transcription, not accuracy; a vote share is not a probability."


def is_report(file: Path) -> bool:
    """Whether the file begins as an audit's text, JSON or review sheets do."""
    with file.open("rb") as stream:
        return stream.read(20).startswith((b"Evaluation  ", b'{\n "version"', b"<!doctype html>"))


def table_rows(audit: Audit) -> list[tuple[str, str, str]]:
    return [
        (row.evaluation, f"{row.glyphs:,}", "n/a" if row.agreement is None else f"{row.agreement:.1%}")
        for row in audit.table
    ]


def summary(audit: Audit) -> str:
    counts = ", ".join(f"{kind}: {sum(suspect.kind is kind for suspect in audit.suspects):,}" for kind in Kind)
    noun = "suspect" if len(audit.suspects) == 1 else "suspects"
    return f"{len(audit.suspects):,} {noun} in {len(audit.lines):,} lines ({counts})"


def as_text(audit: Audit, top: int) -> str:
    parts = [_columns([("Evaluation", "Glyphs", "Agreement"), *table_rows(audit)], "<>>"), CAUTION]
    if audit.notes:
        parts.append("\n".join(audit.notes))
    shown = audit.suspects[:top]
    parts.append(summary(audit) + (f"; the first {len(shown)}:" if 0 < len(shown) < len(audit.suspects) else ""))
    if shown:
        heading = ("Rank", "Line", "Position", "Kind", "Transcribed", "Looks like", "Share", "Score")
        parts.append(_columns([heading, *(_cells(rank, suspect) for rank, suspect in enumerate(shown, 1))], "><><<<>>"))
    return "\n\n".join(parts)


def as_json(audit: Audit) -> str:
    """With every suspect."""
    report = {
        "version": FORMAT_VERSION,
        "lines": len(audit.lines),
        "table": [asdict(row) for row in audit.table],
        "notes": audit.notes,
        "suspects": [_record(rank, suspect) for rank, suspect in enumerate(audit.suspects, 1)],
    }
    return json.dumps(report, ensure_ascii=False, indent=1)


def _record(rank: int, suspect: Suspect) -> dict[str, Any]:
    figures = {"share": suspect.share, "margin": suspect.margin, "score": suspect.score}
    return {
        "rank": rank,
        "kind": suspect.kind,
        "folio": suspect.line.leaf.folio,
        "line": suspect.line.text.name,
        "position": suspect.position,
        "transcribed": suspect.transcribed,
        "proposed": suspect.proposed,
    } | {name: None if value is None else round(value, 4) for name, value in figures.items()}


def _cells(rank: int, suspect: Suspect) -> tuple[str, ...]:
    share = "" if suspect.share is None else f"{suspect.share:.2f}"
    place = (str(rank), suspect.line.text.name, str(suspect.position))
    return (*place, suspect.kind, suspect.transcribed or "", suspect.proposed or "", share, f"{suspect.score:.2f}")


def _columns(rows: list[tuple[str, ...]], sides: str) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(f"{cell:{side}{width}}" for cell, side, width in zip(row, sides, widths, strict=True)) for row in rows
    )
