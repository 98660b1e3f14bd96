"""Writing pages as they are read: to standard output, to a file, or to a folder of XML files."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import chain, count
from pathlib import Path
from typing import TextIO

from PIL import Image

from ...errors import OptionError
from ...files import is_stream, refuse_overwriting, replacing, write_text
from ...imaging.opening import IMAGE_SUFFIXES, StoredPage
from ...imaging.sources import PageSource
from ..results import Page
from . import RUNNING_FORMATS, XML_FORMATS, RunningFormat, check_format, check_one_page
from .xml import ImageReference, is_untouched, reference_to

Writer = Callable[[Page], None]
_SUFFIX_FORMATS = {".jsonl": "jsonl", ".csv": "csv", ".html": "html", ".htm": "html", ".xml": "page"}
_UNWRITTEN_SUFFIXES = IMAGE_SUFFIXES | {".json", ".tsv", ".xlsx", ".docx"}


def open_writer(
    output: Path | None, format: str | None, sources: Sequence[PageSource]
) -> AbstractContextManager[Writer]:
    """A function that takes the sources' pages one by one. What would go wrong is refused before any is read."""
    inputs = {path for source in sources for path in source.paths}
    refuse_overwriting(output, inputs)
    format = format or _format_by_suffix(output)
    check_format(format)
    if format in RUNNING_FORMATS:
        if output and output.is_dir():
            raise OptionError(f"{output}: is a folder; name a file for the {format} format")
        return _running(output, RUNNING_FORMATS[format])
    if output and (output.is_dir() or not (output.suffix or output.exists())):
        return nullcontext(_folder_writer(output, format, sources, inputs))
    check_one_page(len(sources), format)
    if output:
        _refuse_losing_corrections(output, "name another file for the output")

    def write(page: Page) -> None:
        document = XML_FORMATS[format](page, reference_to(page.source, output and output.parent))
        if output:
            write_text(output, document)
        else:
            sys.stdout.write(document)

    return nullcontext(write)


def _refuse_losing_corrections(target: Path, advice: str) -> None:
    if target.is_file() and target.stat().st_size and not is_untouched(target):
        raise OptionError(f"{target}: may hold corrections, which would be lost; {advice}")


def _format_by_suffix(output: Path | None) -> str:
    suffix = output.suffix.lower() if output else ""
    if suffix in _UNWRITTEN_SUFFIXES:
        raise OptionError(f"{output}: no format is written as {suffix}; use .txt, {', '.join(_SUFFIX_FORMATS)}")
    return _SUFFIX_FORMATS.get(suffix, "text")


@contextmanager
def _running(output: Path | None, format: RunningFormat) -> Iterator[Writer]:
    """A file grows under the name `.partial`, and takes its own when it is whole and holds something."""
    previous: Page | None = None

    def write(page: Page) -> None:
        nonlocal previous
        stream.write((format.between(previous, page) if previous else format.head()) + format.body(page))
        stream.flush()
        previous = page

    target = output.resolve() if output and not is_stream(output) else None
    partial = target and target.with_name(target.name + ".partial")
    with _opened(partial or output) as stream:
        yield write
        stream.write(format.foot if previous else "")
    if partial and target:
        partial.replace(target) if previous else partial.unlink()


def _opened(path: Path | None) -> AbstractContextManager[TextIO]:
    if path is None:
        return nullcontext(sys.stdout)
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.open("w", encoding="utf-8", newline="")


def _folder_writer(folder: Path, format: str, sources: Sequence[PageSource], inputs: set[Path]) -> Writer:
    targets = _name_files(folder, sources)
    protected = {path.resolve() for path in inputs}
    for target in targets.values():
        if target.resolve() in protected:
            raise OptionError(f"{target}: this is an input; name another folder for the output")
        _refuse_losing_corrections(target, "name another folder for the output")
    for source, target in targets.items():
        if _needs_image(source) and target.with_suffix(".png").exists() and not target.exists():
            raise OptionError(f"{target.with_suffix('.png')}: would be overwritten; name another folder for the output")

    def write(page: Page) -> None:
        target = targets[page.source]
        image = reference_to(page.source, folder)
        if _needs_image(page.source):
            image = ImageReference(target.with_suffix(".png").name)
        write_text(target, XML_FORMATS[format](page, image))
        if _needs_image(page.source):
            with replacing(folder / image.name) as scratch:
                Image.fromarray(page.source.load()).save(scratch, "PNG", compress_level=1)

    return write


def _needs_image(source: PageSource) -> bool:
    """Whether other tools, which take one image file a page, need a copy of the page beside its XML."""
    return not isinstance(source.image, StoredPage) or source.image.in_pdf or source.image.count > 1


def _name_files(folder: Path, sources: Sequence[PageSource]) -> dict[PageSource, Path]:
    targets, taken = {}, set()
    for source in sources:
        stem = Path(source.file).stem + (f"-{source.number:04}" if source.count > 1 else "")
        name = next(name for name in chain([stem], (f"{stem}-{n}" for n in count(2))) if name.casefold() not in taken)
        taken.add(name.casefold())
        targets[source] = folder / f"{name}.xml"
    return targets
