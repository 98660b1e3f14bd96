"""The result of `read`."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..errors import InputError, OptionError
from ..files import StrPath
from .export import render
from .export.writing import open_writer
from .results import Decipher, Line, Page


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

    def with_symbol(self, line: int, symbol: int, token: str | None) -> "Document":
        """A copy in which `lines[line].symbols[symbol]` is `token`, or is removed, and the line deciphered again."""
        old, decipher = self.lines[line], self.decipher
        if decipher is None:
            raise OptionError("symbols can be corrected only in a reading by the key method")

        def corrected(page: Page) -> Page:
            lines = (own.with_symbol(symbol, token, decipher) if own is old else own for own in page.lines)
            return replace(page, lines=tuple(lines))

        return replace(self, pages=tuple(map(corrected, self.pages)))
