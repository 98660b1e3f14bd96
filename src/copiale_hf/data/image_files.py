"""Finding the files of a folder, and the image that a label names."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection
from functools import cached_property
from pathlib import Path, PurePosixPath

from ..errors import InputError
from ..imaging.opening import IMAGE_SUFFIXES

LINE_IMAGE_SUFFIXES = IMAGE_SUFFIXES - {".pdf"}

_DERIVED = re.compile(r"\.(gt|bin|nrm)$", re.IGNORECASE)  # as in OCRopus: 01.bin.png beside 01.gt.txt


def files_under(folder: Path, suffixes: Collection[str] | None = None) -> list[Path]:
    """Visible files at any depth, in natural order: `2` before `10`."""
    files = [
        file
        for file in folder.rglob("*")
        if (suffixes is None or file.suffix.lower() in suffixes)
        and not any(part.startswith(".") for part in file.relative_to(folder).parts)
        and file.is_file()
    ]
    return sorted(files, key=lambda file: (re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(file)), file))


def is_image_name(name: str) -> bool:
    return name[name.rfind(".") :].lower() in LINE_IMAGE_SUFFIXES


def line_name(name: str) -> str:
    """A file's name as an id: without the ending that says image or label."""
    name = unicodedata.normalize("NFC", name.replace("\\", "/")).removeprefix("./")
    if is_image_name(name) or name.lower().endswith(".txt"):
        name = name.rpartition(".")[0]
    return _DERIVED.sub("", name)


class ImageFinder:
    """Looks for an image where its name says, and then anywhere under the folder, whatever its ending."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        found = defaultdict(list)
        for file in files_under(self.folder, LINE_IMAGE_SUFFIXES):
            found[line_name(file.name)].append(file)
        return found

    def find(self, name: str) -> Path | None:
        direct = self.folder / name.replace("\\", "/")
        if is_image_name(name) and direct.is_file():
            return direct
        wanted = PurePosixPath(line_name(name))
        # A name with folders never takes the like-named line of another page.
        found = [file for file in self._by_name.get(wanted.name, []) if _ends_with(file.parent, wanted.parent)]
        found = [file for file in found if file.parent == direct.parent] or found
        if len(found) > 1:
            raise InputError(f"{self.folder}: {name} could be {found[0]} or {found[1]}")
        return found[0] if found else None


def _ends_with(folder: Path, ending: PurePosixPath) -> bool:
    return not ending.parts or folder.parts[-len(ending.parts) :] == ending.parts
