"""The columns that every dataset has, and how a source's own columns become them."""

import json
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from ..errors import InputError, OptionError

LABELS = ("transcription", "plaintext")
COLUMNS = ("id", "image", *LABELS)
# The label of layouts that have only one. It is the transcription unless the user says otherwise.
BARE_LABEL = "text"

Row = dict[str, Any]


def parse_columns(assignments: Iterable[str]) -> dict[str, str]:
    """`["plaintext=german"]` as `{"plaintext": "german"}`."""
    columns = {}
    for assignment in assignments:
        ours, _, theirs = assignment.partition("=")
        if not theirs:
            raise OptionError(f"--column {assignment}: write it as OURS=YOURS, such as plaintext=text")
        columns[ours.strip()] = theirs.strip()
    return columns


def column_sources(present: Collection[str], columns: Mapping[str, str] | None, name: object) -> dict[str, str]:
    """For each column of the result, the source's column that fills it. Others keep their names."""
    by_lower_name = {column.lower(): column for column in present}
    sources = {}
    for ours, theirs in (columns or {}).items():
        if ours not in (*COLUMNS, "source"):
            raise OptionError(f"{ours!r} is not a column that can be named; choose from {', '.join(COLUMNS)}, source")
        if theirs.lower() not in by_lower_name:
            raise InputError(f"{name}: no column {theirs!r}; it has {', '.join(present)}")
        sources[ours] = theirs if theirs in present else by_lower_name[theirs.lower()]
    for column in present:
        ours = column.lower() if column.lower() in (*COLUMNS, "source", BARE_LABEL) else column
        if column not in sources.values():
            sources.setdefault(ours, column)
    if BARE_LABEL in sources and not any(label in sources for label in LABELS):
        sources["transcription"] = sources.pop(BARE_LABEL)
    return sources


def label_text(value: object) -> str | None:
    """A label in NFC with single spaces. A list of tokens is joined."""
    if value is None:
        return None
    text = " ".join(map(str, value)) if isinstance(value, list) else str(value)
    return " ".join(unicodedata.normalize("NFC", text).split())


def cell_text(value: object) -> str | None:
    return value if value is None or isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def standard_row(row: Row, index: int, sources: Mapping[str, str]) -> Row:
    """The row with the four columns first, None where the source lacks one, and its number if it has no id."""
    result = dict.fromkeys(COLUMNS) | {ours: row.get(theirs) for ours, theirs in sources.items()}
    result["id"] = str(index if result["id"] is None else result["id"])
    return result | {label: label_text(result[label]) for label in LABELS}
