"""A repository as it waits on disk, and what its files are made from."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from huggingface_hub.utils import filter_repo_objects
from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

Kind = Literal["model", "dataset", "space"]

_HERE = Path(__file__).parent
# A wheel carries its own copy of the checkout's LICENSE, metrics/ and spaces/: see force-include in pyproject.toml.
PROJECT = _HERE / "project" if (_HERE / "project").is_dir() else _HERE.parents[2]

_TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=select_autoescape(["html.j2"]),
    undefined=StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)


@dataclass(frozen=True)
class Repository:
    kind: Kind
    id: str
    folder: Path
    patterns: tuple[str, ...] = ("*",)
    """The files of the folder that belong to it."""
    replaces: tuple[str, ...] = ()
    """Files on the Hub that are deleted when the folder no longer has them."""
    sdk: str | None = None

    @property
    def name(self) -> str:
        return self.id.rpartition("/")[2]

    def files(self) -> list[str]:
        found = (file.relative_to(self.folder).as_posix() for file in self.folder.rglob("*") if file.is_file())
        return sorted(filter_repo_objects(found, allow_patterns=list(self.patterns)))


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(f"{template}.j2").render(values)
