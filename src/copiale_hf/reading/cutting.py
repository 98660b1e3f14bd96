"""Opening and cutting the next pages on threads, while the model reads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..errors import InputError
from ..imaging.segmentation import LayoutMode
from ..imaging.sources import PageSource
from ..imaging.strips import PageLine
from .threads import in_order, thread_count

BATCH_LINES, BATCH_PIXELS = 32, 16_000_000


@dataclass(frozen=True)
class CutPage:
    source: PageSource
    size: tuple[int, int]
    lines: list[PageLine]


def cut_in_batches(
    sources: Sequence[PageSource | InputError], layout: LayoutMode
) -> Iterator[list[CutPage | InputError]]:
    """In order: a page or two, or enough single lines to keep the model busy."""
    batch: list[CutPage | InputError] = []
    for cut in in_order(lambda source: _cut(source, layout), sources, thread_count()):
        batch.append(cut)
        sizes = [line.image.size for page in batch if isinstance(page, CutPage) for line in page.lines]
        if max(len(sizes), len(batch)) >= BATCH_LINES or sum(sizes) >= BATCH_PIXELS:
            yield batch
            batch = []
    if batch:
        yield batch


def _cut(source: PageSource | InputError, layout: LayoutMode) -> CutPage | InputError:
    if isinstance(source, InputError):
        return source
    try:
        image = source.load()
        return CutPage(source, (image.shape[1], image.shape[0]), source.lines(image, layout))
    except InputError as error:
        return type(error)(*error.args)  # Its traceback would keep the page's pixels alive.
