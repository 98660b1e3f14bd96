"""Writing a config of a Parquet dataset, so that a failed run leaves the old one whole."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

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
    groups = batches(rows, _GROUP_ROWS)
    first = next(groups)
    schema, count = _schema(first[0]), 0
    with pq.ParquetWriter(path, schema, use_dictionary=False, compression="zstd") as writer:
        for group in chain([first], groups):
            writer.write_table(pa.Table.from_pylist(group, schema))
            count += len(group)
    with path.open("rb") as file:
        return Shard(split, count, hashlib.file_digest(file, "sha256").hexdigest())


def batches(rows: Iterable[Row], size: int) -> Iterator[list[Row]]:
    remaining = iter(rows)
    while batch := list(islice(remaining, size)):
        yield batch


def _schema(columns: Iterable[str]) -> pa.Schema:
    # The metadata is how `datasets` knows an image column. Writing it here spares each worker that import.
    features = {
        name: {"_type": "Image"} if name == "image" else {"dtype": "string", "_type": "Value"} for name in columns
    }
    fields = [(name, _IMAGE if name == "image" else pa.string()) for name in features]
    return pa.schema(fields, {"huggingface": json.dumps({"info": {"features": features}})})


@contextmanager
def writing_config(dataset: Path, config: str, about: str) -> Iterator[tuple[Path, list[Shard]]]:
    """Yield a scratch folder and a list for its shards; they become the config once the block has ended well."""
    check_name(config, "config")
    card = DatasetCard.open(dataset, config)
    scratch, old = (dataset / f".{os.getpid()}.{state}.{config}" for state in ("new", "old"))
    made = not dataset.exists()
    scratch.mkdir(parents=True)
    shards: list[Shard] = []
    try:
        yield scratch, shards
        sizes = {
            split: sum(shard.rows for shard in shards if shard.split == split) for split in (s.split for s in shards)
        }
        digest = hashlib.sha256("".join(shard.split + shard.digest for shard in shards).encode()).hexdigest()
        if (dataset / config).exists():
            (dataset / config).rename(old)
        scratch.rename(dataset / config)
        card.save(config, about, sizes, digest)
    finally:
        for leftover in (scratch, old):
            shutil.rmtree(leftover, ignore_errors=True)
        if made and not any(dataset.iterdir()):
            dataset.rmdir()
