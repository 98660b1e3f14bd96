"""A journal of the pages that a job has read, from which it carries on after an interruption."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from .. import __version__
from ..ciphers import Key
from ..errors import InputError
from ..files import StrPath, file_states
from ..imaging.segmentation import LayoutMode
from ..imaging.sources import PageSource
from ..imaging.strips import Strip
from .line_reading import LineReading, Symbol
from .reader import PageReader
from .results import Line, Page

JOURNAL_VERSION = 1


class Journal:
    """JSON lines: first the job's settings, then a page on each. Only whole lines count."""

    def __init__(
        self, output: Path, settings: dict[str, Any], files: Iterable[StrPath | None], resume: bool = True
    ) -> None:
        """A change in the settings, or in the `files` and folders that they name, starts the job anew."""
        self.path = output.resolve().with_name(output.resolve().name + ".journal")
        states = [
            {name: str(value) for name, value in settings.items()},
            *(file_states(name) for name in files if name),
        ]
        self._head = (
            json.dumps({"journal": JOURNAL_VERSION, "package": __version__, "settings": states}).encode() + b"\n"
        )
        self._places: dict[str, int] = {}
        self._end = 0
        if resume and self.path.exists():
            self._index()

    def __len__(self) -> int:
        return len(self._places)

    def read(
        self, reader: PageReader, sources: Sequence[PageSource | InputError], layout: LayoutMode
    ) -> Iterator[Page | InputError]:
        """As `reader.read_sources`, but taking from the journal the pages that it has, and adding the others."""
        marks = [_mark(source) if isinstance(source, PageSource) else "" for source in sources]
        fresh = reader.read_sources(
            [s for s, mark in zip(sources, marks, strict=True) if mark not in self._places], layout
        )
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("a+b") as file:
            file.truncate(self._end)
            file.write(b"" if self._end else self._head)
            for source, mark in zip(sources, marks, strict=True):
                if isinstance(source, PageSource) and mark in self._places:
                    file.seek(self._places[mark])
                    yield _restore(json.loads(file.readline()), source, reader.key)
                    continue
                outcome = next(fresh)
                if isinstance(outcome, Page):
                    file.write(
                        json.dumps(_record(outcome, mark), default=lambda value: value.tolist()).encode() + b"\n"
                    )
                    file.flush()
                yield outcome

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)

    def _index(self) -> None:
        with self.path.open("rb") as file:
            if file.readline() != self._head:
                return
            self._end = file.tell()
            for line in file:
                try:
                    mark = json.loads(line[: line.index(b"\n")])["mark"]
                except ValueError, KeyError, TypeError:
                    return
                self._places[mark] = self._end
                self._end += len(line)


def _mark(source: PageSource) -> str:
    return json.dumps([source.number, *map(file_states, source.paths)])


def _record(page: Page, mark: str) -> dict[str, Any]:
    lines = [
        {
            "strip": vars(line.strip),
            "reading": [line.plaintext, line.confidence, line.flag],
            "symbols": line.symbols
            and [vars(symbol) | {"box": box} for symbol, box in zip(line.symbols, line.crop_boxes, strict=True)],
        }
        for line in page.lines
    ]
    return {"mark": mark, "size": page.size, "lines": lines}


def _restore(record: dict[str, Any], source: PageSource, key: Key | None) -> Page:
    lines = []
    for number, line in enumerate(record["lines"], 1):
        strip = Strip(**line["strip"] | {name: np.array(line["strip"][name]) for name in ("xs", "tops")})
        symbols = None if line["symbols"] is None else tuple(Symbol(**symbol) for symbol in line["symbols"])
        lines.append(Line.placed(LineReading(symbols, *line["reading"]), number, strip))
    return Page(source, tuple(record["size"]), tuple(lines), key)
