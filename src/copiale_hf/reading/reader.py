"""Reading images, folders, TIFF, PDF and layout XML: pages in, lines of symbols and plaintext out."""

import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, get_args

from ..ciphers import Key, load_key
from ..errors import InputError, LimitError, OptionError
from ..files import StrPath, file_states
from ..imaging.segmentation import LayoutMode
from ..imaging.sources import Input, PageSource, list_sources
from .cutting import CutPage, cut_in_batches
from .document import Document
from .line_readers import load_line_reader
from .line_reading import LineReader, LineReading
from .results import Line, Page, with_page_verdict
from .threads import sharing_cores
from .turning import turned_upright
from .verdicts import is_clear

MODELS_KEY = "model"


@dataclass(frozen=True)
class PageReader:
    """A loaded model, to be used for any number of pages."""

    line_reader: LineReader

    @classmethod
    def load(
        cls,
        method: str | None = None,
        model: StrPath | None = None,
        decrypter: StrPath | None = None,
        key: Key | StrPath | None = MODELS_KEY,
        language: StrPath | None = None,
        trust_remote_code: bool = False,
    ) -> PageReader:
        """As `load_line_reader`, but `key` may also be a key file."""
        choice: Any = key if key is None or key == MODELS_KEY or isinstance(key, Key) else load_key(key)
        return cls(load_line_reader(method, model, decrypter, choice, language, trust_remote_code))

    @property
    def key(self) -> Key | None:
        return getattr(self.line_reader, "key", None)

    def read(
        self, inputs: Input | Iterable[Input], layout: LayoutMode = "auto", max_pages: int | None = None
    ) -> Document:
        """Read everything. Inputs that fail are listed in the result's `errors`, unless all do, which raises."""
        sources = list_sources(inputs)
        if max_pages is not None and len(sources) > max_pages:
            raise LimitError(f"{len(sources):,} pages are past the limit of {max_pages:,}")
        outcomes = list(self.read_sources(sources, layout))
        pages = tuple(outcome for outcome in outcomes if isinstance(outcome, Page))
        errors = tuple(outcome for outcome in outcomes if isinstance(outcome, InputError))
        if errors and not pages:
            raise errors[0]
        return Document(pages, errors, getattr(self.line_reader, "decipher", None))

    def stream(self, inputs: Input | Iterable[Input], layout: LayoutMode = "auto") -> Iterator[Page | InputError]:
        """Each page as soon as it is read, or the error that takes its place, in constant memory."""
        return self.read_sources(list_sources(inputs), layout)

    def read_sources(
        self, sources: Sequence[PageSource | InputError], layout: LayoutMode
    ) -> Iterator[Page | InputError]:
        """One outcome for each source."""
        if layout not in get_args(LayoutMode):
            raise OptionError(f"unknown layout {layout!r}; choose from {', '.join(get_args(LayoutMode))}")
        spread = sharing_cores if len(sources) > 1 else map
        for outcomes in spread(self._read_batch, cut_in_batches(sources, layout)):
            yield from outcomes

    def _read_batch(self, batch: list[CutPage | InputError]) -> list[Page | InputError]:
        images = [line.image for cut in batch if isinstance(cut, CutPage) for line in cut.lines]
        try:
            readings = iter(self.line_reader.read(images) if images else ())
        except InputError as error:
            if len(batch) > 1:  # Find the page that it is about, and read the others.
                return [outcome for cut in batch for outcome in self._read_batch([cut])]
            return [type(error)(f"{cut.source}: {error}") for cut in batch if isinstance(cut, CutPage)]

        return [self._page(cut, readings) if isinstance(cut, CutPage) else cut for cut in batch]

    def _page(self, cut: CutPage, readings: Iterator[LineReading], may_turn: bool = True) -> Page:
        found = [(line, next(readings)) for line in cut.lines]
        written = [(line, reading) for line, reading in found if not line.is_faint or is_clear(reading)]
        lines = [Line.placed(reading, number, line.strip) for number, (line, reading) in enumerate(written, 1)]
        if may_turn and not cut.source.layout and (upright := turned_upright(cut, lines, self.line_reader)):
            return self._page(upright, iter(self.line_reader.read([line.image for line in upright.lines])), False)
        return Page(cut.source, cut.size, with_page_verdict(lines), self.key)


def read(
    inputs: Input | Iterable[Input], *, layout: LayoutMode = "auto", reader: LineReader | None = None, **options: Any
) -> Document:
    """Read paths (images, folders, TIFF, PDF, PAGE or ALTO XML), Pillow images or arrays.

    Give a loaded `reader`, or the options of `PageReader.load`. An input that fails among others gives a warning.
    """
    if reader is not None and options:
        raise OptionError(f"a loaded reader has its own {next(iter(options))}")
    states = repr([file_states(value) for value in options.values() if isinstance(value, str | os.PathLike)])
    document = (_kept_reader(states, **options) if reader is None else PageReader(reader)).read(inputs, layout)
    for error in document.errors:
        warnings.warn(str(error), stacklevel=2)
    return document


@lru_cache(maxsize=3)
def _kept_reader(states: str, **options: Any) -> PageReader:
    """`states` only serves to load it anew when the files that the options name have changed."""
    return PageReader.load(**options)
