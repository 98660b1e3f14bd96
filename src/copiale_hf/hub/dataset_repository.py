"""Datasets as repositories."""

from pathlib import Path

from ..data.card import DatasetCard
from ..data.synthetic import build_dataset
from .repository import Repository, render

CONFIG = "default"


def packed_dataset(folder: Path, repo_id: str) -> Repository:
    """The card and its configs' shards, where they lie."""
    shards = tuple(f"{config}/*.parquet" for config in DatasetCard.read(folder).configs)
    return Repository("dataset", repo_id, folder, ("README.md", *shards), replaces=shards)


def stage_synthetic(repo_id: str, folder: Path, lines: int) -> Repository:
    """Made-up German in the built-in pen strokes: it needs no files, and holds nothing of anyone else's."""
    build_dataset(CONFIG, folder, texts=["de"], lines=lines)
    card = DatasetCard.read(folder)
    card.header |= {"license": "apache-2.0", "language": ["de"], "tags": [*card.header["tags"], "synthetic"]}
    card.body = render("dataset.md", repo_id=repo_id, lines=lines)
    card.save(CONFIG, {})
    return packed_dataset(folder, repo_id)
