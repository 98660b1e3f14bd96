"""A recipe's `push_to_hub`."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ..training.recipe import Recipe
from .uploading import open_repository, require_login, upload
lazy from .model_repository import stage_model


@contextmanager
def pushing_afterwards(recipe: Recipe, report: Callable[[str], None]) -> Iterator[None]:
    """Around a run: make sure beforehand that the Hub will take its best model, and upload that once it has ended."""
    if not recipe.push_to_hub or os.environ.get("RANK", "0") != "0":
        yield
        return
    require_login(recipe.push_to_hub)
    repo_id = open_repository(recipe.push_to_hub, "model").repo_id
    yield

    with tempfile.TemporaryDirectory() as scratch:
        report(upload(stage_model(recipe.folder, repo_id, Path(scratch))))
