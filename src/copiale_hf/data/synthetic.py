"""Drawing a synthetic dataset, a shard at a time on every core."""

import multiprocessing
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from itertools import batched
from pathlib import Path

import cv2
import numpy as np

from ..errors import InputError, OptionError
from ..language import SHIPPED_LANGUAGES, SPLITS
from ..synthesis import LineGenerator, SynthesisSettings
from .columns import Row
from .images import encode_image
from .progress import Progress, unreported
from .recipes import RECIPES, Recipe, choose_lines
from .writing import SHARD_ROWS, Shard, write_shard, writing_splits

_worker_generator: LineGenerator


@dataclass(frozen=True)
class _Job:
    folder: Path
    split: str
    number: int
    first_row: int
    texts: tuple[str, ...]


def build_dataset(
    name: str,
    output: Path,
    *,
    data: Path | None = None,
    texts: Sequence[str] = (),
    lines: int | None = None,
    splits: Sequence[str] = (),
    settings: SynthesisSettings | None = None,
    workers: int | None = None,
    progress: Progress = unreported,
) -> dict[str, int]:
    """Build the config `name`, and return its splits' sizes. The files are the same for any number of workers.

    `name` is one of `RECIPES`, whose text is under `data/corpora`, or any name with `texts` of your own.
    `settings` gives the preset, glyphs, key, seed and lengths.
    """
    if name not in RECIPES and not texts:
        raise OptionError(f"unknown dataset {name!r}; choose from {', '.join(RECIPES)}, or give it text with --text")
    recipe = RECIPES.get(name, Recipe("", 1000))
    if not texts:
        corpus = (data or Path()) / "corpora" / recipe.text
        if not corpus.exists():
            raise InputError(f"{corpus}: not found; name the folder of corpora/ with --data, or other text with --text")
        texts = [str(corpus)]
    settings = settings or SynthesisSettings()
    if settings.key is None:
        raise OptionError("a dataset of enciphered text needs a key")
    settings = replace(settings, length=settings.length or recipe.length)
    sizes = recipe.sizes(lines, splits)
    generator = LineGenerator(settings)
    with writing_splits(output, name, _description(texts, settings)) as (folder, shards):
        chosen = choose_lines(texts, sizes, settings.lengths, generator.key, settings.seed, recipe.test_only)
        jobs = [
            _Job(folder, split, number, number * SHARD_ROWS, batch)
            for split in sizes
            for number, batch in enumerate(batched(chosen[split], SHARD_ROWS, strict=False))
        ]
        # Starting a worker costs about as much as drawing a few hundred lines.
        worthwhile = min(os.cpu_count() or 1, -(-sum(sizes.values()) // SHARD_ROWS))
        shards += progress(_draw_all(jobs, generator, min(workers or worthwhile, len(jobs))), len(jobs))
    return sizes


def _description(texts: Sequence[str], settings: SynthesisSettings) -> str:
    """Sources by their names alone: a card may be published, and paths say who built it where."""

    def names(sources: Sequence[str]) -> str:
        return ", ".join(f"`{Path(source).name}`" for source in sources)

    made_up = " (made up by a language model)" if set(texts) & set(SHIPPED_LANGUAGES) else ""
    return (
        f"Synthetic lines of {settings.lengths[0]} to {settings.lengths[1]} characters. Text {names(texts)}{made_up}; "
        f"key {names([str(settings.key)])}; glyphs {names(list(settings.glyphs))}; "
        f"preset `{settings.preset}`; seed {settings.seed}"
    )


def _draw_all(jobs: list[_Job], generator: LineGenerator, workers: int) -> Iterator[Shard]:
    if workers == 1:
        yield from (_draw(job, generator) for job in jobs)
        return
    # A forked child would inherit the locks of OpenCV's and Arrow's threads.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker, (generator.settings,))
    try:
        yield from pool.map(_draw_in_worker, jobs)
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(settings: SynthesisSettings) -> None:
    global _worker_generator
    cv2.setNumThreads(1)
    _worker_generator = LineGenerator(settings)


def _draw_in_worker(job: _Job) -> Shard:
    return _draw(job, _worker_generator)


def _draw(job: _Job, generator: LineGenerator) -> Shard:
    def row(index: int, text: str) -> Row:
        line = generator.write(
            text, np.random.default_rng([generator.settings.seed, SPLITS.index(job.split), index, 1])
        )
        return {
            "id": f"{job.split}-{index:06d}",
            "image": encode_image(line.image),
            "transcription": line.transcription,
            "plaintext": line.plaintext,
        }

    rows = (row(index, text) for index, text in enumerate(job.texts, job.first_row))
    return write_shard(job.folder, job.split, job.number, rows)
