"""A run's folder: the best model so far at its top, the last checkpoint, and the record of what was run."""

import json
import shutil
from pathlib import Path
from typing import Any

from .. import __version__
from ..errors import InputError, OptionError
from ..files import read_text, write_text
from .recipe import Recipe

RECORD = "training_run.json"
RECORD_VERSION = 1
STAGING = ".unfinished"
_FREE_TO_CHANGE = {"workers", "output", "push_to_hub"}


def read_record(folder: Path) -> dict[str, Any] | None:
    if not (folder / RECORD).exists():
        return None
    try:
        return {**json.loads(read_text(folder / RECORD))}
    except (ValueError, TypeError) as error:
        raise InputError(f"{folder / RECORD}: not a record of a training run") from error


def write_record(recipe: Recipe, **facts: Any) -> None:
    record = {"version": RECORD_VERSION, "copiale_hf": __version__, "recipe": _essence(recipe)}
    write_text(recipe.folder / RECORD, json.dumps((read_record(recipe.folder) or {}) | record | facts, indent=1) + "\n")


def _essence(recipe: Recipe) -> dict[str, Any]:
    return recipe.model_dump(mode="json", exclude=_FREE_TO_CHANGE)


def refuse_other_run(recipe: Recipe, **facts: Any) -> None:
    """A folder is either new, or holds this same run. A run that never took a step may be replaced."""
    folder, record = recipe.folder, read_record(recipe.folder)
    if record is None and folder.exists() and any(folder.glob("[!.]*")):
        raise OptionError(f"{folder}: this folder holds other files; name a new output folder")
    if record is None or (last_checkpoint(folder) is None and "validation" not in record):
        return
    saved = record | record.get("recipe", {})
    if changed := [name for name, value in (_essence(recipe) | facts).items() if saved.get(name, value) != value]:
        raise OptionError(f"{folder}: holds a run that differs in {', '.join(changed)}; name a new output folder")


def _checkpoints(folder: Path) -> list[Path]:
    numbered = (path for path in folder.glob("checkpoint-*") if path.name.partition("-")[2].isdigit())
    return sorted(numbered, key=lambda path: int(path.name.partition("-")[2]))


def last_checkpoint(folder: Path) -> Path | None:
    return next(reversed(_checkpoints(folder)), None)


def commit_checkpoint(folder: Path, name: str) -> None:
    """Move a fully written checkpoint into view, and only then remove the older ones."""
    (folder / STAGING / name).rename(folder / name)
    for older in _checkpoints(folder)[:-1]:
        older.rename(folder / STAGING / older.name)
    shutil.rmtree(folder / STAGING)


def save_best(folder: Path, model: Any, processor: Any) -> None:
    """Replace the model file by file. Only the weights differ between saves, so it is whole at every moment."""
    staged = folder / STAGING / "best"
    model.save_pretrained(staged)
    processor.save_pretrained(staged)
    for file in sorted(staged.rglob("*"), key=lambda path: path.name == "config.json"):
        if file.is_file():
            target = folder / file.relative_to(staged)
            target.parent.mkdir(exist_ok=True)
            file.replace(target)
    shutil.rmtree(staged)
