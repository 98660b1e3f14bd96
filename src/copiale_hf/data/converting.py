"""From any source that can be loaded to a config of a Parquet dataset."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path

from ..errors import InputError, OptionError
from ..files import StrPath
from .card import check_name
from .columns import COLUMNS, Row, cell_text
from .images import embedded
from .sources import open_rows, split_names
from .writing import SHARD_ROWS, write_shard, writing_splits


def convert_dataset(
    source: StrPath,
    output: Path,
    *,
    config: str = "default",
    split: str | None = None,
    columns: Mapping[str, str] | None = None,
    images: Path | None = None,
) -> dict[str, Counter[str]]:
    """Pack `source` with its images' own bytes, and return for each split how many rows fill each column.

    `split` names a source that has no splits, or picks one from a source that has several.
    """
    if _is_inside(output, source) or _is_inside(source, output / config):
        raise OptionError(f"{output}: this overlaps the source; name another folder for the dataset")
    splits = {name: name for name in split_names(source)}
    if split:
        check_name(split, "split")
        splits = {split: next(iter(splits)) if len(splits) == 1 else split}
    filled: dict[str, Counter[str]] = {name: Counter() for name in splits}
    streams = {name: open_rows(source, theirs, columns=columns, images=images) for name, theirs in splits.items()}
    firsts = {name: list(islice(stream, 1)) for name, stream in streams.items()}
    if empty := [name for name, first in firsts.items() if not first]:
        raise InputError(f"{source}: the split {empty[0]} has no rows")
    blank = dict.fromkeys(column for (first,) in firsts.values() for column in first)
    with writing_splits(output, config, "Converted from labelled lines") as (folder, shards):
        for name, stream in streams.items():
            rows = _checked((blank | row for row in chain(firsts[name], stream)), filled[name], source)
            for number, first in enumerate(rows):
                shards.append(write_shard(folder, name, number, chain([first], islice(rows, SHARD_ROWS - 1))))
    return filled


def _is_inside(path: StrPath, folder: StrPath) -> bool:
    return Path(path).resolve().is_relative_to(Path(folder).resolve())


def _checked(rows: Iterable[Row], filled: Counter[str], source: StrPath) -> Iterator[Row]:
    ids = set()
    for row in rows:
        if row["id"] in ids:
            raise InputError(f"{source}: the id {row['id']!r} is on two rows")
        ids.add(row["id"])
        filled.update(column for column in COLUMNS if row[column] is not None)
        yield {column: value if column in COLUMNS else cell_text(value) for column, value in embedded(row).items()}
