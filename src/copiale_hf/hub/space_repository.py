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
    versions = _installed_requirements()
    shutil.copytree(PACKAGE, folder / PACKAGE.name, ignore=_NOT_FOR_THE_SPACE, copy_function=shutil.copyfile)
    for file in (PROJECT / "spaces" / "demo" / "app.py", PROJECT / "LICENSE"):
        shutil.copyfile(file, folder / file.name)
    write_text(folder / "requirements.txt", "".join(f"{name}=={version}\n" for name, version in versions.items()))
    card = SpaceCard(read_text(PROJECT / "spaces" / "demo" / "README.md"))
    card.data["sdk_version"] = versions["gradio"]
    card.data["python_version"] = f"{sys.version_info.major}.{sys.version_info.minor}"
    write_text(folder / "README.md", str(card))
    return Repository("space", repo_id, folder, replaces=(f"{PACKAGE.name}/*",), sdk="gradio")


def _installed_requirements() -> dict[str, str]:
    """What the demo needs, at the versions that run here. A build's tag, as in 2.13.0+cpu, is unknown to PyPI."""
    requirements = map(Requirement, metadata.requires("copiale-hf") or ())
    needed = {each.name for each in requirements if not each.marker or each.marker.evaluate({"extra": "demo"})}
    return {name: Version(metadata.version(name)).public for name in sorted(needed)}
