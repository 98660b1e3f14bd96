"""JSON lines and CSV: a record for each line of writing."""

import csv
import io
import json
from collections.abc import Iterable, Sequence

from ..results import Page

COLUMNS = (
    *("file", "page", "line", "left", "top", "right", "bottom"),
    *("transcription", "plaintext", "confidence", "flag", "symbol_boxes", "symbol_confidences"),
)


def jsonl_body(page: Page) -> str:
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in page.export())


def csv_head() -> str:
    return _csv([COLUMNS])


def csv_body(page: Page) -> str:
    rows = []
    for row in page.export():
        symbols = row["symbols"] or ()
        row |= dict(zip(("left", "top", "right", "bottom"), row["box"], strict=True))
        row["symbol_boxes"] = ";".join(" ".join(map(str, symbol["box"])) for symbol in symbols)
        row["symbol_confidences"] = ";".join(str(symbol["confidence"]) for symbol in symbols)
        rows.append([_as_text(row[column]) for column in COLUMNS])
    return _csv(rows)


def _as_text(value: object) -> object:
    """Spreadsheets run a cell that starts like a formula, as a line whose first symbol is `=` or `+` does."""
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")) else value


def _csv(rows: Iterable[Sequence[object]]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer).writerows(rows)
    return buffer.getvalue()
