"""Writing repositories to a folder instead of the Hub."""

import json
import shutil
import tempfile
from pathlib import Path

from ..errors import OptionError
from ..files import read_text, write_text
from .repository import Repository

RECORD = ".copiale-publish.json"
"""Names the folders that a dry run wrote, which are the only ones that a later one replaces."""
RECORD_VERSION = 1


def write_preview(repository: Repository, output: Path, inputs: list[Path]) -> str:
    target, written = output / repository.name, _written(output)
    if any(source.resolve().is_relative_to(target.resolve()) for source in inputs):
        raise OptionError(f"{target}: this is an input; name another folder with --output")
    if target.exists() and repository.name not in written:
        raise OptionError(f"{target}: no dry run wrote this; name another folder with --output")
    files = repository.files()
    record = {"version": RECORD_VERSION, "repositories": sorted({*written, repository.name})}
    write_text(output / RECORD, json.dumps(record) + "\n")
    with tempfile.TemporaryDirectory(prefix=".", dir=output) as scratch:
        new = Path(scratch, "new")
        for file in files:
            (new / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(repository.folder / file, new / file)
        if target.exists():
            target.rename(Path(scratch, "old"))
        new.rename(target)
    return str(target)


def _written(output: Path) -> list[str]:
    if not (output / RECORD).exists():
        return []
    try:
        return list(json.loads(read_text(output / RECORD))["repositories"])
    except (ValueError, KeyError, TypeError) as error:
        raise OptionError(f"{output / RECORD}: damaged; name another folder with --output") from error
