"""Choosing repositories, staging all of them, and delivering each to the Hub or to a folder."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from huggingface_hub.errors import HFValidationError
from huggingface_hub.utils import validate_repo_id

from ..errors import CopialeError, InputError, OptionError
from ..files import ASSETS
from .metric_repository import METRICS, stage_metric
from .preview import write_preview
from .repository import Repository
from .space_repository import stage_space
from .uploading import require_login, upload

# Lazy: a dataset needs no torch, and a model no pyarrow.
lazy from .dataset_repository import packed_dataset, stage_synthetic
lazy from .model_repository import stage_model

SYNTHETIC_LINES = 2000
PARTS = {
    "models": ["copiale-crnn", "copiale-seq2seq", "copiale-did"],
    "metrics": [f"copiale-{metric}" for metric in METRICS],
    "space": ["copiale-demo"],
    "dataset": ["copiale-synthetic"],
}
_PART_OF = {name: part for part, names in PARTS.items() for name in names}


@dataclass(frozen=True)
class Publication:
    org: str
    own: Sequence[Path] = ()
    """Models and packed datasets, to publish instead of the project's."""
    name: str | None = None
    only: Sequence[str] = ()
    lines: int | None = None
    public: bool = False
    preview: Path | None = None
    """Write here instead of uploading."""


def publish(publication: Publication, report: Callable[[str], None]) -> Iterator[str | CopialeError]:
    """Yield each repository's address or folder, or why it failed. Nothing is delivered unless all can be staged."""
    sources = _own_sources(publication) if publication.own else _project_sources(publication)
    for name in sources:
        try:
            validate_repo_id(f"{publication.org}/{name}")
        except HFValidationError as error:
            raise OptionError(f"{publication.org}/{name}: Hub names have only letters, digits, -, _ and .") from error
    deliver = partial(upload, public=publication.public)
    if publication.preview:
        deliver = partial(write_preview, output=publication.preview, inputs=list(publication.own))
    else:
        require_login(publication.org)
    with tempfile.TemporaryDirectory() as scratch:
        staged = []
        for name, source in sources.items():
            report(f"preparing {name}")
            staged.append(_stage(name, source, publication, Path(scratch, name)))
        for repository in staged:
            try:
                yield deliver(repository)
            except CopialeError as error:
                yield error


def _project_sources(publication: Publication) -> dict[str, Path | None]:
    if publication.name:
        raise OptionError("--name needs a folder of your own to publish")
    if unknown := set(publication.only) - PARTS.keys():
        raise OptionError(f"unknown part {min(unknown)!r}; choose from {', '.join(PARTS)}")
    parts = publication.only or PARTS
    if publication.lines and "dataset" not in parts:
        raise OptionError("--lines sizes the dataset, which --only leaves out")
    return {name: None for name, part in _PART_OF.items() if part in parts}


def _own_sources(publication: Publication) -> dict[str, Path | None]:
    if publication.only or publication.lines:
        raise OptionError("--only and --lines are for the project's repositories, not for a folder of your own")
    sources: dict[str, Path | None] = {}
    for folder in publication.own:
        if not folder.is_dir():
            raise InputError(f"{folder}: no such folder; name a trained model or a packed dataset")
        name = publication.name or folder.resolve().name
        if name in sources:
            raise OptionError(f"{folder}: a second repository named {name}; publish each by itself, with its --name")
        if name in _PART_OF and not publication.name:
            raise OptionError(f"{folder}: it would take the place of the project's {name}; give it a --name")
        sources[name] = folder
    return sources


def _stage(name: str, own: Path | None, publication: Publication, folder: Path) -> Repository:
    repo_id, part = f"{publication.org}/{name}", None if own else _PART_OF[name]
    if part == "space":
        return stage_space(repo_id, folder)
    if part == "metrics":
        return stage_metric(name.removeprefix("copiale-"), repo_id, folder)
    if part == "models" or (own and (own / "config.json").is_file()):
        return stage_model(own or ASSETS / "models" / name, repo_id, folder, shipped=not own)

    if own and not any(own.glob("*/*.parquet")):
        raise InputError(f"{own}: neither a model nor a packed dataset; `copiale dataset convert` packs labelled lines")
    if own:
        return packed_dataset(own, repo_id)
    return stage_synthetic(repo_id, folder, publication.lines or SYNTHETIC_LINES)
