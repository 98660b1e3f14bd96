"""One visitor's scan, its reading with their corrections, and where in it they are."""

from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

import numpy as np
from gradio.utils import get_upload_folder

from ...ciphers import copiale_key
from ...errors import InputError
from ...imaging.opening import IMAGE_SUFFIXES
from ...models.tokenization_copiale import UNKNOWN
from ...reading.document import Document
from ...reading.results import DOUBTFUL_BELOW, Line, Page
from ..limits import PAGES
from ..lines import InkedLine, reader, with_pieces
from ..shelf import Shelf


@dataclass(frozen=True)
class Version:
    document: Document
    checked: frozenset[int] = frozenset()
    """The lines that the visitor has corrected or approved."""
    line: int = 0
    """The last of them."""


class Desk:
    def __init__(self, name: str, content: bytes) -> None:
        # Layout XML is not taken, since it names other files on the machine that reads it.
        if Path(name).suffix.lower() not in IMAGE_SUFFIXES:
            raise InputError(f"{name}: this is not an image or a PDF. Save the scan as PNG, JPEG, TIFF or PDF.")
        self._folder = TemporaryDirectory(dir=get_upload_folder())
        self.shelf, self.busy = Shelf(), Lock()
        self.scan = Path(self._folder.name, name)
        self.scan.write_bytes(content)
        try:
            document = reader().read(self.scan, max_pages=PAGES)
        except InputError:
            self.close()
            raise
        pages = tuple(replace(page, source=replace(page.source, file=name)) for page in document.pages)
        self.versions = [Version(replace(document, pages=pages))]
        self.places = [(number, row) for number, page in enumerate(pages) for row in range(len(page.lines))]
        """The page and row of each line."""
        self.page_index = -1
        self.crops: list[np.ndarray] = []
        self.line_index: int | None = None
        self.symbol_index: int | None = None
        self.open_page(0)

    def close(self) -> None:
        self.shelf.clear()
        self._folder.cleanup()

    @property
    def document(self) -> Document:
        return self.versions[-1].document

    @property
    def checked(self) -> frozenset[int]:
        return self.versions[-1].checked

    @property
    def page(self) -> Page:
        return self.document.pages[self.page_index]

    @property
    def rows(self) -> dict[int, Line]:
        """The lines of the open page, by their index in the document."""
        return {at: self.page.lines[row] for at, (page, row) in enumerate(self.places) if page == self.page_index}

    def inked(self, version: int = -1) -> InkedLine | None:
        if self.line_index is None:
            return None
        line = self.versions[version].document.lines[self.line_index]
        return InkedLine(line, self.crops[self.places[self.line_index][1]])

    @property
    def doubts(self) -> list[tuple[int, int]]:
        """The line and symbol of each."""
        return [
            (line_index, symbol_index)
            for line_index, line in enumerate(self.document.lines)
            for symbol_index, (symbol, _) in enumerate(with_pieces(line))
            if symbol.confidence < DOUBTFUL_BELOW
        ]

    def open_page(self, page: int) -> None:
        if page != self.page_index:
            self.page_index, self.crops = page, self.document.pages[page].crops()
        readable = [index for index, line in self.rows.items() if not line.flag]
        self.line_index, self.symbol_index = next(iter(readable or self.rows), None), None

    def select(self, line: int, symbol: int | None = None) -> None:
        self.open_page(self.places[line][0])
        self.line_index, self.symbol_index = line, symbol

    def next_doubt(self) -> None:
        here = (self.line_index or 0, -1 if self.symbol_index is None else self.symbol_index)
        if doubts := self.doubts:
            self.select(*next((doubt for doubt in doubts if doubt > here), doubts[0]))

    def correct(self, line: int, symbol: int, token: str | None) -> None:
        """None removes the symbol."""
        if token not in (None, UNKNOWN, *copiale_key().entries):
            raise InputError(f"{token}: this is not a Copiale symbol")
        self._record(self.document.with_symbol(line, symbol, token), line)
        self.select(line, None if token is None else symbol)

    def split(self, line: int, symbol: int) -> None:
        self._record(self.document.with_split(line, symbol), line)
        self.select(line, symbol + 1)

    def approve(self, line: int) -> None:
        """Take each of its symbols as right."""
        document = self.document
        for index, (symbol, _) in enumerate(with_pieces(document.lines[line])):
            if symbol.confidence < DOUBTFUL_BELOW:
                document = document.with_symbol(line, index, symbol.token)
        self._record(document, line)
        self.select(line)

    def undo(self) -> None:
        if len(self.versions) > 1:
            self.select(self.versions.pop().line)

    def _record(self, document: Document, line: int) -> None:
        self.versions.append(Version(document, self.checked | {line}, line))
