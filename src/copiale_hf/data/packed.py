"""Datasets that the `datasets` library reads: Parquet and Arrow on disk, and anything on the Hub."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import datasets
import pyarrow as pa
import yaml
from datasets import Dataset, Features, Image, IterableDataset, Value
from datasets.exceptions import DatasetsError
from huggingface_hub.utils import httpx

from ..errors import CopialeError, InputError
from ..files import StrPath
from .columns import COLUMNS, LABELS, column_sources, label_text, standard_row
from .sources import choose_split, is_saved_to_disk

type Lines = Dataset | IterableDataset

_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*")


def features_of(columns: Iterable[str]) -> Features:
    return Features({column: Image() if column == "image" else Value("string") for column in columns})


@contextmanager
def naming(source: StrPath) -> Iterator[None]:
    try:
        yield
    except CopialeError:
        raise
    except (DatasetsError, OSError, ValueError, pa.ArrowException, yaml.YAMLError, httpx.HTTPError) as error:
        what = (
            "cannot be read as a dataset"
            if Path(source).exists()
            else "no such file or folder, nor did the Hub give it"
        )
        reason = str(error.__cause__ or error).strip().partition("\n")[0]
        raise InputError(f"{source}: {what} ({reason})") from error


def hub_id(source: StrPath) -> str:
    if not _HUB_ID.fullmatch(str(source)):
        raise InputError(f"{source}: no such file or folder")
    return str(source)


def open_splits(
    source: StrPath, config: str | None, revision: str | None, streaming: bool
) -> dict[str, Callable[[], Lines]]:
    """A loader for each split, so that only the wanted one is read."""
    path = Path(source)
    if config and path.exists() and not (path / "README.md").is_file():
        raise InputError(f"{source}: has no configs, so not {config!r} either")
    # Named files are cached by their modification times. A folder is cached by its name and card, and goes stale.
    load = partial(Dataset.from_parquet, streaming=streaming, split="train")
    if path.is_file():
        return {"train": partial(load, str(path))}
    with naming(source):
        if is_saved_to_disk(path):
            saved = datasets.load_from_disk(str(path))
            by_split = {"train": saved} if isinstance(saved, Dataset) else saved
            return {split: partial(by_split.__getitem__, split) for split in by_split}
        name = str(path.absolute()) if path.exists() else hub_id(source)
        files = datasets.load_dataset_builder(name, config, revision=revision).config.data_files
    if path.exists():
        return {str(split): partial(load, list(map(str, parts))) for split, parts in files.items()}
    download = partial(datasets.load_dataset, name, config, revision=revision, streaming=streaming)
    return {str(split): partial(download, split=str(split)) for split in files}


def load_packed(
    source: StrPath,
    split: str | None,
    config: str | None,
    columns: Mapping[str, str] | None,
    revision: str | None,
    streaming: bool,
    decode: bool,
) -> Lines:
    splits = open_splits(source, config, revision, streaming)
    with naming(source):
        return _standardize(splits[choose_split(source, list(splits), split)](), columns, source, decode)


def _standardize(lines: Lines, columns: Mapping[str, str] | None, name: StrPath, decode: bool) -> Lines:
    theirs = lines.features or lines._resolve_features().features
    sources = column_sources(theirs, columns, name)
    if not any(label in sources for label in LABELS):
        raise InputError(f"{name}: no column transcription or plaintext; it has {', '.join(theirs)}")
    if "image" in sources:
        lines = lines.cast_column(sources["image"], Image(decode=False))
    if isinstance(lines, IterableDataset):
        others = {ours: theirs[source] for ours, source in sources.items() if ours not in COLUMNS}
        features = Features(features_of(COLUMNS) | {"image": Image(decode=decode)} | others)
        rename = partial(standard_row, sources=sources)
        # Features given to `map` are taken on trust; only `cast` has the images decoded.
        return lines.map(rename, with_indices=True, remove_columns=list(set(theirs) - set(features))).cast(features)
    # Only the text columns are rewritten: `map` would copy every image.
    text = {ours: lines.data[sources[ours]].to_pylist() for ours in ("id", *LABELS) if ours in sources}
    ids = [str(index if given is None else given) for index, given in enumerate(text.get("id", [None] * len(lines)))]
    labels = {label: list(map(label_text, text.get(label, [None] * len(lines)))) for label in LABELS}
    added = {"id": ids, **labels} | ({} if "image" in sources else {"image": [None] * len(lines)})
    parts = [Dataset.from_dict(added, features_of(added))]
    if kept := {source: ours for ours, source in sources.items() if ours not in added}:
        renamed = {source: ours for source, ours in kept.items() if source != ours}
        parts.append(lines.select_columns(list(kept)).rename_columns(renamed))
    joined = datasets.concatenate_datasets(parts, axis=1)
    ordered = joined.select_columns([*COLUMNS, *(column for column in sources if column not in COLUMNS)])
    return ordered.cast_column("image", Image(decode=decode))
