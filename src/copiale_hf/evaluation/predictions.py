"""What a system made of each line, and other systems' predictions as files."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ..data.columns import BARE_LABEL, LABELS, Row, label_text
from ..data.image_files import files_under, line_name
from ..data.tables import FILE_COLUMNS, read_table
from ..errors import InputError, OptionError
from ..files import read_text


@dataclass(frozen=True)
class Prediction:
    transcription: str | None = None
    plaintext: str | None = None
    confidence: float | None = None
    symbol_confidences: tuple[float, ...] | None = None


@dataclass
class System:
    name: str
    predictions: list[Prediction]
    """One for each reference, in their order."""
    notes: list[str] = field(default_factory=list)
    attention: Callable[[np.ndarray], tuple[str, np.ndarray]] | None = None


def format_predictions(references: Sequence[Row], system: System) -> str:
    """JSON Lines that `load_predictions` reads."""
    pairs = zip(references, system.predictions, strict=True)
    return "".join(json.dumps({"id": row["id"], **vars(made)}, ensure_ascii=False) + "\n" for row, made in pairs)


def load_predictions(path: Path, references: Sequence[Row], kind: str | None = None, partial: bool = False) -> System:
    """Match a file's predictions to the references by id or image name, or by order if it has neither.

    `kind` says what text without a column name is. With `partial`, the references are the start of a longer list.
    """
    records = [{key.lower(): value for key, value in record.items()} for record in _records(path)]
    columns = {label: label for label in LABELS if label in records[0]}
    if not columns:
        bare = next((name for name in (BARE_LABEL, "prediction") if name in records[0]), None)
        if bare is None:
            raise InputError(f"{path}: no column transcription, plaintext or text; it has {', '.join(records[0])}")
        columns = {kind or _only_kind(references, path): bare}
    named_by = next((name for name in ("id", *FILE_COLUMNS) if name in records[0]), None)
    if named_by:
        groups = _match(records, named_by, references, path)
    elif len(records) == len(references) or (partial and len(records) > len(references)):
        groups = [[record] for record in records[: len(references)]]
    else:
        raise InputError(f"{path}: {len(records):,} predictions without ids for {len(references):,} lines")
    notes = []
    if missing := [row["id"] for row, group in zip(references, groups, strict=True) if not group]:
        notes.append(f"{path.name}: {len(missing):,} lines have no prediction and count as empty, such as {missing[0]}")
    if not partial and (spare := len(records) - sum(map(len, groups))):
        notes.append(f"{path.name}: {spare:,} predictions are for lines that the dataset lacks")
    return System(path.name, [_prediction(group, columns, path) for group in groups], notes)


def _records(path: Path) -> list[Row]:
    if path.is_dir():
        files = files_under(path, [".txt"])
        if not files:
            raise InputError(f"{path}: no .txt files in this folder")
        return [{"id": line_name(file.relative_to(path).as_posix()), BARE_LABEL: read_text(file)} for file in files]
    if path.suffix.lower() == ".txt" and "\t" not in (text := read_text(path)):
        return [{BARE_LABEL: line} for line in text.removesuffix("\n").split("\n")]
    records = read_table(path)
    return list(map(_from_spreadsheet, records)) if path.suffix.lower() == ".csv" else records


def _from_spreadsheet(record: Row) -> Row:
    """Undo what `copiale read` does for a spreadsheet: the `'` before a formula's sign, and lists joined by `;`."""
    record = {column: cell and re.sub(r"^'(?=[-=+@])", "", cell) for column, cell in record.items()}
    listed = record.get("symbol_confidences")
    return record | {"symbol_confidences": listed.split(";")} if listed else record


def _only_kind(references: Sequence[Row], path: Path) -> str:
    kinds = [label for label in LABELS if any(row[label] is not None for row in references)]
    if len(kinds) != 1:
        raise OptionError(f"{path}: say what its text is, with --kind plaintext or --kind transcription")
    return kinds[0]


def _match(records: list[Row], named_by: str, references: Sequence[Row], path: Path) -> list[list[Row]]:
    """Each reference's records: several where `copiale read` found several lines in its image."""
    rows_named = defaultdict(set)
    for index, row in enumerate(references):
        for name in filter(None, (row["id"], row.get("file"))):
            rows_named[line_name(name)].add(index)
    by_id = {row["id"]: index for index, row in enumerate(references)}
    if len(by_id) < len(references):
        raise InputError(f"{path}: cannot be matched by id, since the dataset gives two lines the same id")
    groups: list[list[Row]] = [[] for _ in references]
    for record in records:
        name = str(record[named_by])
        parts = line_name(name).split("/")
        endings = ("/".join(parts[start:]) for start in range(len(parts)))
        found = (
            {by_id[name]} if name in by_id else next((rows_named[end] for end in endings if end in rows_named), set())
        )
        if len(found) > 1:
            raise InputError(f"{path}: {name} could be any of {len(found)} lines of the dataset; use their ids")
        for index in found:
            places = {(other.get("page"), other.get("line")) for other in groups[index]}
            if (record.get("page"), record.get("line")) in places:
                raise InputError(f"{path}: two predictions for {references[index]['id']}")
            groups[index].append(record)
    if not any(groups):
        raise InputError(
            f"{path}: its names ({records[0][named_by]}) match none of the dataset's ({references[0]['id']})"
        )
    return groups


def _prediction(records: list[Row], columns: dict[str, str], path: Path) -> Prediction:
    texts = {}
    for label, column in columns.items():
        parts = [label_text(record[column]) for record in records]
        texts[label] = " ".join(filter(None, parts)) if any(part is not None for part in parts) else None
    try:
        confidences = [float(record["confidence"]) for record in records if record.get("confidence") not in (None, "")]
        of_symbols = tuple(float(value) for record in records for value in record.get("symbol_confidences") or ())
    except (TypeError, ValueError) as error:
        raise InputError(f"{path}: a confidence is not a number ({error})") from error
    if not all(0 <= value <= 1 for value in (*confidences, *of_symbols)):
        raise InputError(f"{path}: a confidence is outside 0 to 1")
    return Prediction(
        texts.get("transcription"), texts.get("plaintext"), min(confidences, default=None), of_symbols or None
    )
