"""Files that list labels: JSON Lines, JSON, CSV and `id<TAB>text`. Every value stays text."""

import csv
import io
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..files import read_text
from .columns import BARE_LABEL, COLUMNS, Row

TABLE_SUFFIXES = (".jsonl", ".json", ".csv", ".tsv", ".txt")
FILE_COLUMNS = ("file_name", "file name", "filename", "file", "image")

_HEADINGS = {*COLUMNS, *FILE_COLUMNS, BARE_LABEL}
_QUOTED = re.compile(r'"(?! )(?:[^"]|"")*"')


def read_table(path: Path, named: frozenset[str] = frozenset()) -> list[Row]:
    """The rows, all with the same keys. `named` holds the user's own column names, by which a header is known."""
    text, suffix = read_text(path), path.suffix.lower()
    headings = _HEADINGS | {name.lower() for name in named}
    if suffix == ".jsonl":
        lines = enumerate(text.split("\n"), 1)
        records = [_parse_json(line, path, number) for number, line in lines if line.strip()]
    elif suffix == ".json":
        records = _json_records(_parse_json(text, path, 1))
    elif suffix == ".csv":
        records = list(_csv_records(text, path, headings))
    else:
        records = list(_tab_records(text, path, headings))
    if not records:
        raise InputError(f"{path}: no rows")
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict):
            raise InputError(f"{path}: row {number} is not an object with named fields")
    rows = [{key.strip(): value for key, value in record.items()} for record in records]
    blank = dict.fromkeys(key for row in rows for key in row)
    return [blank | row for row in rows]


def _parse_json(text: str, path: Path, first_line: int) -> Any:
    def without_repeats(pairs: list[tuple[str, Any]]) -> Row:
        record: Row = {}
        for key, value in pairs:
            if record.setdefault(key, value) != value:
                raise InputError(f"{path}: {key!r} is given twice, with different values")
        return record

    try:
        document = json.loads(text, parse_int=str, parse_float=str, object_pairs_hook=without_repeats)
        if "\\u" in text:
            json.dumps(document, ensure_ascii=False).encode()
        return document
    except UnicodeEncodeError as error:
        raise InputError(f"{path}: line {first_line}: a \\u escape is half of a surrogate pair") from error
    except json.JSONDecodeError as error:
        raise InputError(f"{path}: line {first_line + error.lineno - 1}: not JSON ({error.msg})") from error
    except RecursionError as error:
        raise InputError(f"{path}: line {first_line}: the JSON is nested too deeply") from error


def _json_records(document: Any) -> list[Any]:
    """A list of rows, or `{file: {transcription, plaintext}}`, or `{file: text}`."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    return [
        {"file_name": file, **(labels if isinstance(labels, dict) else {BARE_LABEL: labels})}
        for file, labels in document.items()
    ]


def _is_header(cells: list[str], headings: set[str]) -> bool:
    return len(cells) > 1 and any(cell.strip().lower() in headings for cell in cells)


def _record(header: list[str], cells: list[str], where: str) -> Row:
    if any(cell.strip() for cell in cells[len(header) :]):
        raise InputError(f"{where} has {len(cells)} fields where the header has {len(header)}")
    names = [name.strip().lower() for name in header if name.strip()]
    if len(set(names)) < len(names):
        raise InputError(f"{where}: its header names a column twice")
    return {name: cell.strip() for name, cell in zip(header, cells, strict=False) if name.strip()}


def _csv_records(text: str, path: Path, headings: set[str]) -> Iterator[Row]:
    """Whatever stands above the header is a title; the header shows the delimiter."""
    lines = io.StringIO(text)
    try:
        for title_lines, line in enumerate(lines, 1):
            for delimiter in ",;\t":
                header = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
                if _is_header(header, headings):
                    reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=True)
                    for cells in reader:
                        if any(cell.strip() for cell in cells):
                            yield _record(header, cells, f"{path}: line {title_lines + reader.line_num}")
                    return
    except csv.Error as error:
        raise InputError(f"{path}: not valid CSV ({error}); a quotation mark in a label must be doubled") from error
    raise InputError(f"{path}: no header that names columns such as file_name and transcription")


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if '"' in cell else cell


def _tab_records(text: str, path: Path, headings: set[str]) -> Iterator[Row]:
    """A quotation mark is a cipher symbol, unless every one in the file is a spreadsheet's quoting."""
    header = None
    lines = [(number, line.split("\t")) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if all(_QUOTED.fullmatch(cell) for _, cells in lines for cell in cells if '"' in cell):
        lines = [(number, [_unquoted(cell) for cell in cells]) for number, cells in lines]
    for place, (_, cells) in enumerate(lines[:5]):
        if len(cells) > 1 and cells[0].strip().lower() in headings:
            header, lines = cells, lines[place + 1 :]
            break
    for number, cells in lines:
        if header:
            yield _record(header, cells, f"{path}: line {number}")
        elif len(cells) < 2:
            raise InputError(f"{path}: line {number} has no tab; each line is an id, a tab and the text")
        elif sum(bool(cell.strip()) for cell in cells[1:]) > 1:
            raise InputError(f"{path}: line {number} has more than two fields; add a header line that names them")
        else:
            yield {"id": cells[0].strip(), BARE_LABEL: "".join(cells[1:])}
