"""Scoring one system, or comparing two, on a dataset."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Literal

from ..ciphers import Key, copiale_key, load_key
from ..data.columns import LABELS, Row
from ..data.images import row_image
from ..data.progress import Progress, unreported
from ..data.sources import open_rows
from ..errors import InputError, OptionError
from ..files import StrPath
from .analysis import analyse
from .predictions import System, format_predictions, load_predictions
from .systems import MODELS_KEY, Method, run_method
from .text_report import render_text
lazy from .html_report import example_rows, render_html


@dataclass(frozen=True)
class Evaluation:
    report: dict[str, Any]
    references: list[Row]
    systems: list[System]
    rows: Callable[[], Iterator[Row]]
    """Reads the dataset again, for the few images that the HTML report shows."""

    def render(self, format: str = "text") -> str:
        """`text`, `json`, `html`, or `predictions`: the first system's, as JSON Lines."""
        if format == "text":
            return render_text(self.report)
        if format == "json":
            return json.dumps(self.report, ensure_ascii=False, indent=2)
        if format == "predictions":
            return format_predictions(self.references, self.systems[0])
        if format != "html":
            raise OptionError(f"unknown format {format!r}; choose from text, json, html, predictions")

        wanted = {index for index in example_rows(self.report) if self.references[index]["has_image"]}
        rows = enumerate(islice(self.rows(), max(wanted, default=-1) + 1))
        return render_html(self.report, {index: row_image(row) for index, row in rows if index in wanted}, self.systems)


def evaluate(
    dataset: StrPath,
    systems: Sequence[Method | Path] = (Method(),),
    *,
    split: str | None = None,
    config: str | None = None,
    columns: Mapping[str, str] | None = None,
    revision: str | None = None,
    images: Path | None = None,
    limit: int | None = None,
    key: StrPath | None = MODELS_KEY,
    kind: str | None = None,
    resamples: int = 1000,
    seed: int = 0,
    progress: Progress = unreported,
) -> Evaluation:
    """Each of one or two `systems` is a method to run or a file of predictions. With `key` None, models transcribe."""
    if not 1 <= len(systems) <= 2:
        raise OptionError(f"evaluate one system or compare two, not {len(systems)}")
    table = None if key is None or key == MODELS_KEY else load_key(key)

    def rows() -> Iterator[Row]:
        return islice(
            open_rows(dataset, split, config=config, columns=columns, revision=revision, images=images), limit
        )

    references = [_reference(row) for row in rows()]
    if all(row[label] is None for row in references for label in LABELS):
        raise InputError(f"{dataset}: no line has a transcription or a plaintext")
    # Files first: a fault in one should show before a model has run for an hour.
    loaded = {
        system: load_predictions(system, references, kind, partial=limit is not None)
        for system in systems
        if isinstance(system, Path)
    }
    chosen: Key | Literal["model"] | None = MODELS_KEY if key == MODELS_KEY else table
    results = [
        loaded[system]
        if isinstance(system, Path)
        else run_method(system, chosen, references, progress(rows(), len(references)))
        for system in systems
    ]
    if len(results) == 2 and results[0].name == results[1].name:
        results[0].name, results[1].name = map(str, systems)
    report = analyse(
        references,
        results,
        dataset=" ".join(filter(None, (str(dataset), config, split))),
        kind=kind,
        canonical=_notation(table or copiale_key(), references),
        resamples=resamples,
        seed=seed,
    )
    return Evaluation(report, references, results, rows)


def _notation(key: Key, references: Sequence[Row]) -> Callable[[str], str]:
    """The key's usual name for each token, unless that would merge two symbols which the references tell apart."""
    tokens = {token for row in references for token in (row["transcription"] or "").split()}
    return key.canonical if len(set(map(key.canonical, tokens))) == len(tokens) else str


def _reference(row: Row) -> Row:
    """A row without its image."""
    image = row["image"]
    kept = {column: row.get(column) for column in ("id", *LABELS, "source")}
    return kept | {
        "has_image": image is not None,
        "file": Path(image["path"]).name if image and image["path"] else None,
    }
