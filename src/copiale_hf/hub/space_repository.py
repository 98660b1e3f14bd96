"""The demo as a Space that runs by itself."""

import shutil
import sys
from importlib import metadata
from pathlib import Path

from huggingface_hub import SpaceCard
from packaging.requirements import Requirement
from packaging.version import Version

from ..files import ASSETS, read_text, write_text
from .repository import PROJECT, Repository

PACKAGE = ASSETS.parent
_NOT_FOR_THE_SPACE = shutil.ignore_patterns(".*", "__pycache__", "hub", "training_run.json")


def stage_space(repo_id: str, folder: Path) -> Repository:
    """The package goes beside app.py as source: it is not on PyPI, and a Space runs pip before it has its files."""
    shutil.copytree(PACKAGE, folder / PACKAGE.name, ignore=_NOT_FOR_THE_SPACE, copy_function=shutil.copyfile)
    for file in (PROJECT / "spaces" / "demo" / "app.py", PROJECT / "LICENSE"):
        shutil.copyfile(file, folder / file.name)
    write_text(folder / "requirements.txt", "".join(f"{line}\n" for line in _demo_requirements()))
    card = SpaceCard(read_text(PROJECT / "spaces" / "demo" / "README.md"))
    card.data["sdk_version"] = metadata.version("gradio")
    card.data["python_version"] = f"{sys.version_info.major}.{sys.version_info.minor}"
    write_text(folder / "README.md", str(card))
    return Repository("space", repo_id, folder, replaces=(f"{PACKAGE.name}/*",), sdk="gradio")


def _demo_requirements() -> list[str]:
    """At the versions that run here, less a build's tag, as in 2.16.0+cpu, which is unknown to PyPI.

    A Space may install Gradio with its extras, so a library that one of them restricts keeps its range.
    """
    needed = [each for each in _requires("copiale-hf") if not each.marker or each.marker.evaluate({"extra": "demo"})]
    restricted = {each.name for each in _requires("gradio") if each.marker and each.specifier}
    pins = {each.name: f"=={Version(metadata.version(each.name)).public}" for each in needed}
    return sorted({f"{each.name}{each.specifier if each.name in restricted else pins[each.name]}" for each in needed})


def _requires(distribution: str) -> list[Requirement]:
    return [Requirement(line) for line in metadata.requires(distribution) or ()]
