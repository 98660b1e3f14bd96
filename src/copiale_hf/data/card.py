"""The README.md that tells `datasets` which files make each config, and people what is in them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from ..errors import InputError, OptionError
from ..files import read_text, write_text

FORMAT_VERSION = 1

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?\n)---[ \t]*\n(.*)", re.DOTALL)
_TABLE = re.compile(r"<!-- configs -->.*?<!-- /configs -->", re.DOTALL)
_NEW_HEADER = {"task_categories": ["image-to-text"], "tags": ["cipher", "historical-manuscripts", "copiale-hf"]}
_NEW_BODY = """
# {name}

Text lines of enciphered manuscripts, packed with copiale-hf.

<!-- configs --><!-- /configs -->

| column | content |
|---|---|
| `id` | the line's name |
| `image` | the line |
| `transcription` | its cipher symbols, as tokens joined by spaces |
| `plaintext` | what they say |

A column that the source lacks is null. Load a config with `datasets.load_dataset(folder_or_id, config)`.

## Sources and terms

The images and texts keep the terms of their sources. State them here before you share this dataset.
"""


def check_name(name: str, kind: str) -> None:
    if not re.fullmatch(r"\w+" if kind == "split" else r"\w[\w-]*", name, re.ASCII) or name == "all":
        raise OptionError(f"{name!r} cannot name a {kind}: use letters, digits and _")


@dataclass
class DatasetCard:
    """Saving changes one config's entry and the table of configs; whatever else a user wrote stays."""

    path: Path
    header: dict[str, Any]
    body: str

    @classmethod
    def read(cls, dataset: Path) -> DatasetCard:
        path = dataset / "README.md"
        parts = _FRONT_MATTER.fullmatch(read_text(path)) if path.is_file() else None
        try:
            header = yaml.safe_load(parts[1]) if parts else None
        except yaml.YAMLError as error:
            raise InputError(f"{path}: its header is not valid YAML") from error
        if not parts or not isinstance(header, dict) or not isinstance(header.get("copiale_hf"), dict):
            raise InputError(f"{dataset}: not a dataset that `copiale dataset build` or `convert` wrote")
        if header["copiale_hf"].get("version") != FORMAT_VERSION:
            raise InputError(f"{path}: written in another version of the dataset format; this program writes version 1")
        return cls(path, header, parts[2])

    @classmethod
    def open(cls, dataset: Path, config: str) -> DatasetCard:
        """The card to add `config` to. Files that this program did not write are never replaced."""
        if dataset.exists() and not dataset.is_dir():
            raise OptionError(f"{dataset}: this is a file; name a folder for the dataset")
        card = cls(
            dataset / "README.md",
            _NEW_HEADER | {"configs": [], "copiale_hf": {"version": FORMAT_VERSION, "splits": {}}},
            _NEW_BODY.format(name=dataset.resolve().name),
        )
        if card.path.exists():
            card = cls.read(dataset)
        folder = dataset / config
        ours = config in card.configs and all(file.suffix == ".parquet" for file in folder.glob("[!.]*"))
        if folder.exists() and not ours:
            raise OptionError(f"{folder}: holds files that are not this dataset's; name another folder or config")
        return card

    @property
    def configs(self) -> dict[str, dict[str, Any]]:
        return {entry["config_name"]: entry for entry in self.header.get("configs", [])}

    def splits(self, config: str) -> dict[str, dict[str, Any]]:
        """Each split's `rows`, `content` and `sha256`."""
        return self.header["copiale_hf"]["splits"].get(config, {})

    def save(self, config: str, new_splits: Mapping[str, dict[str, Any]]) -> None:
        splits = self.header["copiale_hf"]["splits"][config] = self.splits(config) | dict(new_splits)
        configs = self.configs
        configs[config] = configs.get(config, {}) | {
            "config_name": config,
            # `datasets` caches by the card, so the hashes are what keeps a rebuilt config from returning old rows.
            "description": ", ".join(f"{split} {about['sha256'][:16]}" for split, about in splits.items()),
            "data_files": [{"split": split, "path": f"{config}/{split}-*.parquet"} for split in splits],
        }
        if "default" in configs or len(configs) == 1:
            for name, entry in configs.items():
                entry["default"] = name == "default" or len(configs) == 1
        self.header["configs"] = list(configs.values())
        table = ["<!-- configs -->", "| config | split | rows | content |", "|---|---|---|---|"]
        for name in configs:
            for split, about in self.splits(name).items():
                table.append(f"| `{name}` | {split} | {about['rows']:,} | {about['content']} |")
        body = _TABLE.sub(lambda _: "\n".join([*table, "<!-- /configs -->"]), self.body)
        write_text(self.path, f"---\n{yaml.safe_dump(self.header, sort_keys=False, allow_unicode=True)}---\n{body}")
