"""Labelled lines in the layouts that people hold, read one row at a time. No `datasets` import.

A row's `image` is None, or `{"path": ..., "bytes": ...}` as `datasets` stores it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from ..errors import InputError
from ..files import read_text
from .columns import BARE_LABEL, COLUMNS, LABELS, Row, cell_text, column_sources, standard_row
from .image_files import LINE_IMAGE_SUFFIXES, ImageFinder, files_under, is_image_name, line_name
from .tables import FILE_COLUMNS, TABLE_SUFFIXES, read_table
lazy from .layout_pages import layout_files, layout_rows

_SPLIT_NAMES = {
    "train": ("train", "training"),
    "validation": ("validation", "valid", "val", "dev"),
    "test": ("test", "testing"),
}


def split_paths(source: Path) -> dict[str, Path]:
    """The subfolders or label files that are named for splits; without any, all of `source` is `train`."""
    splits: dict[str, Path] = {}
    if source.is_dir() and not _metadata(source):
        for split, names in _SPLIT_NAMES.items():
            named = sorted(path for path in source.iterdir() if path.stem.lower() in names)
            found = [path for path in named if path.suffix.lower() in TABLE_SUFFIXES]
            found = found or [path for path in named if path.is_dir()]
            if len(found) > 1:
                raise InputError(f"{source}: both {found[0].name} and {found[1].name} could be the {split} split")
            if found:
                splits[split] = found[0]
    return splits or {"train": source}


def read_rows(source: Path, columns: Mapping[str, str] | None = None, images: Path | None = None) -> Iterator[Row]:
    """The rows of one split. `images` is where a label file's images are, if not in or under its own folder."""
    if source.is_dir():
        return _folder_rows(source, columns, images)
    if source.suffix.lower() == ".xml":
        return _standard(layout_rows([source], source), columns, source)
    if source.suffix.lower() not in TABLE_SUFFIXES:
        raise InputError(f"{source}: not a dataset; give a folder, or a Parquet, XML, JSON, JSONL, CSV or TSV file")
    return _table_rows(source, columns, images)


def _metadata(folder: Path) -> list[Path]:
    return [path for path in _tables(folder) if path.stem.lower() == "metadata"]


def _tables(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() in TABLE_SUFFIXES and path.is_file())


def _folder_rows(folder: Path, columns: Mapping[str, str] | None, images: Path | None) -> Iterator[Row]:
    tables = _metadata(folder)
    if not tables:
        files = files_under(folder)
        if nested := [file for file in files if file.stem == "metadata" and file.suffix in TABLE_SUFFIXES]:
            return iter(_joined_tables(folder, nested, columns))
        xml = [file for file in files if file.suffix.lower() == ".xml"]
        if xml and (layouts := layout_files(xml)):
            return _standard(layout_rows(layouts, folder), columns, folder)
        if pairs := _pair_with_labels(folder, files):
            return _standard(_sidecar_rows(folder, pairs), columns, folder)
        tables = [table for table in _tables(folder) if table.stem.lower() not in ("readme", "license")]
    if len(tables) > 1:
        raise InputError(f"{folder}: name the file that holds the labels, such as {tables[0]}")
    if not tables:
        raise InputError(f"{folder}: no labels found: no metadata.jsonl, .txt beside the images, table, PAGE or ALTO")
    return _table_rows(tables[0], columns, images)


def _standard(rows: Iterable[Row], columns: Mapping[str, str] | None, name: Path) -> Iterator[Row]:
    sources = None
    for index, row in enumerate(rows):
        sources = sources or column_sources(row, columns, name)
        yield standard_row(row, index, sources)


def _table_rows(table: Path, columns: Mapping[str, str] | None, images: Path | None) -> Iterator[Row]:
    records = read_table(table, frozenset((columns or {}).values()))
    present = {column.lower(): column for column in records[0]}
    file_column = next((present[name] for name in FILE_COLUMNS if name in present), None)
    sources = column_sources(records[0], ({"image": file_column} if file_column else {}) | dict(columns or {}), table)
    if not any(label in sources for label in LABELS):
        raise InputError(
            f"{table}: no column transcription or plaintext; it has {', '.join(records[0])}. "
            "Name yours with --column transcription=NAME"
        )
    # In `id<TAB>text`, ids name the images. Other tables without a file column are text alone.
    named_by = sources.get("image") or (
        sources.get("id") if images or table.suffix.lower() in (".tsv", ".txt") else None
    )
    names = [str(record[named_by] or "").strip() if named_by else "" for record in records]
    finder = ImageFinder(images or table.parent)
    found = [finder.find(name) if name else None for name in names]
    missing = [name for name, file in zip(names, found, strict=True) if named_by and file is None]
    if missing and (any(found) or images or "image" in sources or any(map(is_image_name, missing))):
        raise InputError(
            f"{table}: {len(missing):,} of {len(names):,} images are not under {finder.folder}; "
            f"the first is {missing[0]!r}"
        )
    for index, (record, name, file) in enumerate(zip(records, names, found, strict=True)):
        row = standard_row(record, index, sources) | {"image": _stored(file) if file else None}
        if name and (sources.get("id") == named_by or record.get(sources.get("id", "")) is None):
            row["id"] = line_name(name)
        yield {column: value if column in COLUMNS else cell_text(value) for column, value in row.items()}


def _joined_tables(folder: Path, tables: list[Path], columns: Mapping[str, str] | None) -> list[Row]:
    rows = [
        row | {"id": f"{table.parent.relative_to(folder).as_posix()}/{row['id']}"}
        for table in tables
        for row in _table_rows(table, columns, None)
    ]
    blank = dict.fromkeys(column for row in rows for column in row)
    return [blank | row for row in rows]


def _stored(file: Path) -> Row:
    return {"path": str(file.absolute()), "bytes": None}


def _pair_with_labels(folder: Path, files: list[Path]) -> dict[Path, Path | None]:
    """Each image's text file: beside it, or the only one of that name in a folder of labels. Empty if none has one."""
    labels = defaultdict(list)
    for file in files:
        if file.suffix.lower() == ".txt":
            labels[line_name(file.name)].append(file)
    pictures = [file for file in files if file.suffix.lower() in LINE_IMAGE_SUFFIXES]
    picture_folders = {picture.parent for picture in pictures}
    pairs = {}
    for picture in pictures:
        candidates = labels.get(line_name(picture.name), [])
        beside = [label for label in candidates if label.parent == picture.parent]
        # OCR output is often left as 01.txt beside the ground truth, 01.gt.txt.
        beside = [label for label in beside if label.name.lower().endswith(".gt.txt")] or beside
        found = beside or [label for label in candidates if label.parent not in picture_folders]
        if len(found) > 1:
            raise InputError(f"{folder}: the label of {picture.name} could be {found[0]} or {found[1]}")
        pairs[picture] = found[0] if found else None
    return pairs if any(pairs.values()) else {}


def _sidecar_rows(folder: Path, pairs: Mapping[Path, Path | None]) -> Iterator[Row]:
    for picture, label in pairs.items():
        text = read_text(label).strip() if label else None
        if text and "\n" in text:
            raise InputError(f"{label}: holds several lines, but a label is the one line of its image")
        yield {"id": line_name(picture.relative_to(folder).as_posix()), "image": _stored(picture), BARE_LABEL: text}
