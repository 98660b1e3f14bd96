"""Put the code that a saved model needs beside it, so that it loads with transformers alone."""

import os
import re
import sys
from pathlib import Path
from typing import Any

_RELATIVE_IMPORT = re.compile(r"^from (\.+)([\w.]+) import", re.MULTILINE)


def remote_name(cls: type) -> str:
    """How `auto_map` names a class."""
    return f"{cls.__module__.rsplit('.', 1)[-1]}.{cls.__name__}"


def export_code(cls: type, folder: str | os.PathLike) -> None:
    """Copy the class's module and all that it imports from this package, as one flat folder of siblings."""
    pending, copied = [Path(str(sys.modules[cls.__module__].__file__))], set()
    Path(folder).mkdir(parents=True, exist_ok=True)
    while pending:
        file = pending.pop()
        if file in copied:
            continue
        copied.add(file)
        source = file.read_text(encoding="utf-8")
        for dots, module in _RELATIVE_IMPORT.findall(source):
            pending.append(file.parents[len(dots) - 1].joinpath(*module.split(".")).with_suffix(".py"))
        flat = _RELATIVE_IMPORT.sub(lambda found: f"from .{found[2].rsplit('.', 1)[-1]} import", source)
        (Path(folder) / file.name).write_text(flat, encoding="utf-8")


class SavesItsCode:
    """For a model or processor: `save_pretrained` also writes its code and says which Auto class loads it."""

    def declare_code(self) -> None:
        raise NotImplementedError

    def save_pretrained(self, save_directory: str | os.PathLike, *args: Any, **kwargs: Any) -> Any:
        self.declare_code()
        if kwargs.get("is_main_process", True):
            export_code(type(self), save_directory)
        return super().save_pretrained(str(save_directory), *args, **kwargs)  # type: ignore[misc]

    def _get_files_timestamps(self, working_dir: str | os.PathLike) -> dict[str, float]:
        # transformers pushes only files newer than this listing, which it takes after the code has been written.
        listing = super()._get_files_timestamps(working_dir)  # type: ignore[misc]
        return {name: time for name, time in listing.items() if not name.endswith(".py")}
