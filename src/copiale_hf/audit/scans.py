"""Page scans with a DECODE transcription, as leaves."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath

from ..ciphers.parsing import MAX_BYTES
from ..errors import InputError
from ..files import read_text
from ..imaging.opening import IMAGE_SUFFIXES, StoredPage, open_pages
from ..imaging.segmentation import find_lines
from .material import Leaf, TextLine, Warn, check_limits
from .tokens import line_tokens, parse_glyphs


def leaves_of_scans(
    file: Path, scans: Sequence[Path], symbols: str = "auto", keep_marks: bool = True, warn: Warn = print
) -> list[Leaf]:
    """A page whose scan is missing or cannot be opened is reported and left out."""
    transcription = parse_glyphs(read_text(file, MAX_BYTES), str(file), symbols)
    for warning in transcription.warnings:
        warn(warning)
    names = transcription.pages
    pages: list[list[TextLine]] = [[] for _ in names]
    for line in transcription.lines:
        if tokens := line_tokens(line, keep_marks):
            pages[line.page - 1].append(TextLine(f"{file.name}:{line.number}", tokens))
    check_limits(pages, str(file))

    # A file may name a scan twice, as for the two pages of an open book.
    by_scan: dict[str | int, list[TextLine]] = {}
    for number, (name, lines) in enumerate(zip(names, pages, strict=True)):
        by_scan.setdefault(name or number, []).extend(lines)
    labels = [name if isinstance(name, str) else f"page {name + 1}" for name in by_scan]
    leaves = []
    for label, lines, found in zip(labels, by_scan.values(), _find_scans(file, labels, scans, warn), strict=True):
        if all(token.cleartext for line in lines for token in line.tokens):
            continue
        if not found:
            warn(f"{file}: no scan is named {label}, so that page is not checked")
            continue
        try:
            stored = [page for scan in found for page in ([scan] if isinstance(scan, StoredPage) else open_pages(scan))]
            leaves.append(
                Leaf(label, [line.image for page in stored for line in find_lines(page.load(), "auto")], lines)
            )
        except InputError as error:
            warn(error)
    return leaves


def _find_scans(
    file: Path, names: Sequence[str], scans: Sequence[Path], warn: Warn
) -> Sequence[Sequence[Path | StoredPage]]:
    """Each page's scans: by name, whatever the case and ending; or in order, if no name fits."""
    named = [[scan for scan in scans if _stem(scan.name) == _stem(name)] for name in names]
    for place, (name, found) in enumerate(zip(names, named, strict=True)):
        named[place] = [scan for scan in found if scan.name == name] or found
        if len(named[place]) > 1:
            raise InputError(f"{file}: the scan {name} could be {found[0]} or {found[1]}")
    if any(named):
        return named
    stored = [page for scan in scans for page in open_pages(scan)]
    if stored and names == ["page 1"]:
        return [stored]
    if len(stored) != len(names):
        raise InputError(
            f"{file}: no scan is named like its pages (the first is {names[0]}), "
            f"and {len(stored)} scans cannot be paired in order with {len(names)} pages"
        )
    warn(f"{file}: no scan is named like its pages, so they are paired in order, from {names[0]} with {stored[0]}")
    return [[page] for page in stored]


def _stem(name: str) -> str:
    path = PureWindowsPath(unicodedata.normalize("NFC", name).casefold())
    return path.stem if path.suffix in IMAGE_SUFFIXES else path.name
