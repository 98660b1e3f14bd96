"""The result of `read`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError, OptionError
from ..files import StrPath
from .export import render
from .export.writing import open_writer
from .results import Decipher, Line, Page
lazy from ..synthesis.writing import write_folder

if TYPE_CHECKING:
    from ..synthesis.writing import Labelled


@dataclass(frozen=True)
class Document:
    pages: tuple[Page, ...]
    errors: tuple[InputError, ...] = ()
    """Of the inputs that could not be read."""
    decipher: Decipher | None = field(default=None, repr=False)

    def __str__(self) -> str:
        return self.render()

    @property
    def lines(self) -> list[Line]:
        return [line for page in self.pages for line in page.lines]

    @property
    def notices(self) -> list[str]:
        """A message for each unreadable input and each flagged page or line."""
        return [*map(str, self.errors), *(notice for page in self.pages for notice in page.notices)]

    def render(self, format: str = "text") -> str:
        """As text, jsonl, csv or html; a single page also as page or alto."""
        return render(self.pages, format)

    def export(self) -> list[dict[str, Any]]:
        """An object a line, as in the jsonl format."""
        return [row for page in self.pages for row in page.export()]

    def save(self, path: StrPath, format: str | None = None) -> None:
        """Write a file, by default in its suffix's format; for page and alto, a folder with a file a page."""
        with open_writer(Path(path), format, [page.source for page in self.pages]) as write:
            for page in self.pages:
                write(page)

    def save_training_lines(self, folder: StrPath, lines: Iterable[int]) -> None:
        """Write these of `lines` to a new folder, as the images and labels that `copiale train` and `adapt` take."""
        list(write_folder(Path(folder), self._labelled({id(self.lines[index]) for index in lines})))

    def with_symbol(self, line: int, symbol: int, token: str | None) -> Document:
        """A copy in which `lines[line].symbols[symbol]` is `token`, or is removed, and the line deciphered again."""
        return self._corrected(line, lambda old, decipher: old.with_symbol(symbol, token, decipher))

    def with_split(self, line: int, symbol: int) -> Document:
        """A copy in which that symbol has become two, so that `with_symbol` can name one that was missed."""
        return self._corrected(line, lambda old, decipher: old.with_split(symbol, decipher))

    def _corrected(self, line: int, correct: Callable[[Line, Decipher], Line]) -> Document:
        if self.decipher is None:
            raise OptionError("symbols can be corrected only in a reading by the key method")
        old = self.lines[line]
        new = correct(old, self.decipher)
        pages = (replace(page, lines=tuple(new if own is old else own for own in page.lines)) for page in self.pages)
        return replace(self, pages=tuple(pages))

    def _labelled(self, wanted: set[int]) -> Iterator[Labelled]:
        for page in self.pages:
            if wanted.isdisjoint(map(id, page.lines)):
                continue
            for line, crop in zip(page.lines, page.crops(), strict=True):
                if id(line) in wanted:
                    name = f"{Path(page.source.file).stem}-{page.source.number}-{line.number}"
                    yield crop, {"id": name, "transcription": line.transcription, "plaintext": line.plaintext}
