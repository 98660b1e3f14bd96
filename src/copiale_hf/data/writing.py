"""Writing splits of a Parquet dataset, so that a failed run leaves the old ones whole."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import batched, chain
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from ..errors import InputError
from .card import DatasetCard, check_name
from .columns import Row

SHARD_ROWS = 1000
_GROUP_ROWS = 100
_IMAGE = pa.struct([("bytes", pa.binary()), ("path", pa.string())])


@dataclass(frozen=True)
class Shard:
    split: str
    rows: int
    digest: str


def write_shard(folder: Path, split: str, number: int, rows: Iterable[Row]) -> Shard:
    """Write rows of text and stored images, holding only a hundred at a time."""
    path = folder / f"{split}-{number:05d}.parquet"
    groups = batched(rows, _GROUP_ROWS, strict=False)
    first = next(groups)
    schema, count = _schema(first[0]), 0
    with pq.ParquetWriter(path, schema, use_dictionary=False, compression="zstd") as writer:
        for group in chain([first], groups):
            writer.write_table(pa.Table.from_pylist(group, schema))
            count += len(group)
    with path.open("rb") as file:
        return Shard(split, count, hashlib.file_digest(file, "sha256").hexdigest())


def _schema(columns: Iterable[str]) -> pa.Schema:
    # The metadata is how `datasets` knows an image column. Writing it here spares each worker that import.
    features = {
        name: {"_type": "Image"} if name == "image" else {"dtype": "string", "_type": "Value"} for name in columns
    }
    fields = [(name, _IMAGE if name == "image" else pa.string()) for name in features]
    return pa.schema(fields, {"huggingface": json.dumps({"info": {"features": features}})})


@contextmanager
def writing_splits(dataset: Path, config: str, content: str) -> Iterator[tuple[Path, list[Shard]]]:
    """Yield a scratch folder and a list for its shards, which replace their splits once the block has ended well."""
    check_name(config, "config")
    DatasetCard.open(dataset, config)
    target, scratch = dataset / config, dataset / f".{os.getpid()}.{config}"
    made = not dataset.exists()
    scratch.mkdir(parents=True)
    shards: list[Shard] = []
    try:
        yield scratch, shards
        splits = {shard.split: _summary(shards, shard.split, content) for shard in shards}
        old = sorted(target.glob("*.parquet"))
        new = sorted(scratch.glob("*.parquet"))
        kept = [file for file in old if file.name.partition("-")[0] not in splits]
        _require_same_columns([*kept, *new], target)
        card = DatasetCard.open(dataset, config)  # read again: another config may have been added meanwhile
        target.mkdir(exist_ok=True)
        for file in new:
            file.replace(target / file.name)
        for file in {*old} - {*kept} - {target / file.name for file in new}:
            file.unlink()
        card.save(config, splits)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        if made and not any(dataset.iterdir()):
            dataset.rmdir()


def _summary(shards: list[Shard], split: str, content: str) -> dict[str, Any]:
    own = [shard for shard in shards if shard.split == split]
    digest = hashlib.sha256("".join(shard.digest for shard in own).encode()).hexdigest()
    return {"rows": sum(shard.rows for shard in own), "content": content, "sha256": digest}


def _require_same_columns(files: list[Path], config: Path) -> None:
    columns = [set(pq.read_schema(file).names) for file in files]
    if odd := set.union(*columns) - set.intersection(*columns):
        raise InputError(f"{config}: only some splits would have the column {min(odd)!r}; use another --config")
