"""Reading images, folders, TIFF, PDF and layout XML: pages in, lines of symbols and plaintext out."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from typing import Any, get_args

from ..ciphers import Key, load_key
from ..errors import InputError, LimitError, OptionError
from ..files import StrPath
from ..imaging.segmentation import LayoutMode
from ..imaging.sources import Input, PageSource, list_sources
from ..imaging.strips import PageLine
from .document import Document
from .line_readers import load_line_reader
from .line_reading import LineReader
from .results import Line, Page, with_page_verdict

MODELS_KEY = "model"
_BATCH_LINES, _BATCH_PIXELS = 16, 12_000_000


@dataclass(frozen=True)
class _Cut:
    source: PageSource
    size: tuple[int, int]
    lines: list[PageLine]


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
    ) -> "PageReader":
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
        """One outcome for each source. A second thread opens and cuts the next pages while the model reads."""
        if layout not in get_args(LayoutMode):
            raise OptionError(f"unknown layout {layout!r}; choose from {', '.join(get_args(LayoutMode))}")
        batches = _batches(sources, layout)
        with ThreadPoolExecutor(1) as cutter:
            batch = next(batches, None)
            while batch:
                upcoming = cutter.submit(next, batches, None)
                yield from self._read_batch(batch)
                batch = upcoming.result()

    def _read_batch(self, batch: list[_Cut | InputError]) -> Iterator[Page | InputError]:
        images = [line.image for cut in batch if isinstance(cut, _Cut) for line in cut.lines]
        readings = iter(self.line_reader.read(images) if images else ())
        for cut in batch:
            if isinstance(cut, InputError):
                yield cut
            else:
                lines = [Line.placed(next(readings), number, line.strip) for number, line in enumerate(cut.lines, 1)]
                yield Page(cut.source, cut.size, with_page_verdict(lines), self.key)


def read(inputs: Input | Iterable[Input], *, layout: LayoutMode = "auto", **options: Any) -> Document:
    """Read paths (images, folders, TIFF, PDF, PAGE or ALTO XML), Pillow images or arrays.

    The options are those of `PageReader.load`. An input that fails among others gives a warning.
    """
    reader = PageReader.load(**options) if options else _default_reader()
    document = reader.read(inputs, layout)
    for error in document.errors:
        warnings.warn(str(error), stacklevel=2)
    return document


@cache
def _default_reader() -> PageReader:
    return PageReader.load()


def _batches(sources: Sequence[PageSource | InputError], layout: LayoutMode) -> Iterator[list[_Cut | InputError]]:
    """Whole pages, or enough single lines to keep the model busy."""
    batch: list[_Cut | InputError] = []
    for source in sources:
        batch.append(source if isinstance(source, InputError) else _cut(source, layout))
        sizes = [line.image.size for cut in batch if isinstance(cut, _Cut) for line in cut.lines]
        if max(len(sizes), len(batch)) >= _BATCH_LINES or sum(sizes) >= _BATCH_PIXELS:
            yield batch
            batch = []
    if batch:
        yield batch


def _cut(source: PageSource, layout: LayoutMode) -> _Cut | InputError:
    try:
        image = source.load()
        return _Cut(source, (image.shape[1], image.shape[0]), source.lines(image, layout))
    except InputError as error:
        # The traceback would keep the page's pixels alive.
        return type(error)(*error.args)
