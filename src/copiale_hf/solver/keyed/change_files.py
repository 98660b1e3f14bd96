"""The list of changes as a table in which the user accepts or rejects each."""

import csv
import io
import re
from collections.abc import Iterable

from ...errors import InputError
from ...files import StrPath, read_text
from .changes import Change

VERSION = 1
COLUMNS = ("accept", "line", "column", "was", "now", "kind", "cost", "page", "context")
_ANSWERS = {"yes": True, "y": True, "no": False, "n": False}


def format_changes(changes: Iterable[Change]) -> str:
    table = io.StringIO()
    table.write(f"#CHANGES: version {VERSION}\n")
    writer = csv.writer(table, delimiter="\t", lineterminator="\n")
    writer.writerow(COLUMNS)
    for change in changes:
        # In brackets, a spreadsheet leaves `03`, `1/2` and `=` as they are.
        writer.writerow(["yes", *change._replace(was=f"[{change.was}]", now=f"[{change.now}]")])
    return table.getvalue()


def load_accepted_changes(path: StrPath) -> list[Change]:
    text = read_text(path)
    if (version := re.search(r"#CHANGES: *version +(\d+)", text, re.IGNORECASE)) and int(version[1]) != VERSION:
        raise InputError(f"{path}: version {version[1]} of the list of changes; this program reads version {VERSION}")
    header = re.search(r"^(?=.*\baccept\b).*?([\t,;])", text, re.IGNORECASE | re.MULTILINE)
    if not header:
        raise InputError(f"{path}: no header line with the column `accept`")
    reader = csv.reader(io.StringIO(text[header.start() :]), delimiter=header[1], skipinitialspace=True)
    lines_above = text.count("\n", 0, header.start())
    try:
        names = [name.strip().lower() for name in next(reader)]
        rows = [(lines_above + reader.line_num, row) for row in reader if "".join(row).strip()]
    except csv.Error as error:
        raise InputError(f"{path}: {error}") from error
    if missing := [name for name in COLUMNS[:5] if name not in names]:
        raise InputError(f"{path}: no column `{missing[0]}`")
    cells = ((number, dict(zip(names, map(str.strip, row), strict=False))) for number, row in rows)
    return [change for number, row in cells if (change := _accepted(row, f"{path}: line {number}"))]


def _accepted(row: dict[str, str], place: str) -> Change | None:
    accept, line, column, was, now = (row.get(name, "") for name in COLUMNS[:5])
    if accept.lower() not in _ANSWERS:
        raise InputError(f"{place}: `accept` must be yes or no, not {accept!r}")
    if not _ANSWERS[accept.lower()]:
        return None
    if not all(re.fullmatch(r"\d{1,9}(\.0)?", number) for number in (line, column)):
        raise InputError(f"{place}: `line` and `column` must be whole numbers")
    if not all(re.fullmatch(r"\[.*\]", cell) for cell in (was, now)):
        raise InputError(f"{place}: `was` and `now` must stand in brackets, as in [7]")
    return Change(int(float(line)), int(float(column)), was[1:-1], now[1:-1])
