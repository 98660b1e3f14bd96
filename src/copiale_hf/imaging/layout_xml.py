"""Parsing PAGE and ALTO files, of any version: their lines in reading order, with their text."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from lxml import etree

from ..errors import InputError, LimitError
from ..files import StrPath

MAX_XML_BYTES = 100_000_000
PLAINTEXT = "plaintext"
"""The `comments` of a PAGE TextEquiv, or the `TYPE` of an ALTO tag, that holds a line's plaintext."""
CONTENT = "content"
"""The `TYPE` of the ALTO tag that marks a line whose strings are themselves plaintext."""

Element = Any


class NotLayoutError(InputError):
    """Well-formed XML of another kind, such as the METS file of an export."""


@dataclass(frozen=True, eq=False)
class LayoutLine:
    id: str
    polygon: np.ndarray
    baseline: np.ndarray
    """Both are (points, 2), and either may be empty."""
    transcription: str | None
    plaintext: str | None


@dataclass(frozen=True)
class Layout:
    path: Path
    image_name: str
    image_page: int
    """The page meant, where the image is a PDF or a multi-page TIFF."""
    size: tuple[float, float]
    """Width and height in the file's own unit; zero where it gives none."""
    lines: list[LayoutLine]


def read_layouts(path: StrPath) -> list[Layout]:
    """The pages that a PAGE or ALTO file describes."""
    path = Path(path)
    root = _parse(path)
    parse_page = {"PcGts": _page, "alto": _alto}.get(etree.QName(root).localname)
    if parse_page is None:
        raise NotLayoutError(f"{path}: neither PAGE nor ALTO XML")
    try:
        layouts = [parse_page(path, root, page) for page in root.iter("{*}Page")]
    except ValueError as error:
        raise InputError(f"{path}: a coordinate or an index is not valid ({error})") from error
    if not layouts:
        raise InputError(f"{path}: has no Page element")
    return layouts


def _parse(path: Path) -> Element:
    parser = etree.XMLParser(resolve_entities=False, load_dtd=False, no_network=True, remove_comments=True)
    try:
        if path.stat().st_size > MAX_XML_BYTES:
            raise LimitError(f"{path}: larger than the limit of {MAX_XML_BYTES:,} bytes")
        root: Element = etree.fromstring(path.read_bytes(), parser)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except etree.XMLSyntaxError as error:
        raise InputError(f"{path}: not well-formed XML ({error.msg})") from error
    declarations = root.getroottree().docinfo.internalDTD
    if (declarations is not None and declarations.entities()) or next(root.iter(etree.Entity), None) is not None:
        raise InputError(f"{path}: uses XML entities, which are never resolved; write out their text")
    return root


def _page(path: Path, root: Element, page: Element) -> Layout:
    regions = sorted(page.iter("{*}TextRegion", "{*}TableCell"), key=_transkribus_place)
    elements = [line for region in regions for line in sorted(region.findall("{*}TextLine"), key=_own_index)]
    order = page.find("{*}ReadingOrder")
    elements = _in_order(elements, [] if order is None else _page_references(order), "id")
    number = re.search(r"source \{page:(\d+)", page.get("custom", ""))
    size = _size(page, "imageWidth", "imageHeight")
    lines = [_page_line(element) for element in elements]
    return Layout(path, page.get("imageFilename", ""), int(number[1]) if number else 1, size, lines)


def _own_index(element: Element) -> float:
    custom = re.search(r"readingOrder\s*\{\s*index:\s*(\d+)", element.get("custom", ""))
    return float(custom[1] if custom else element.get("index", "inf"))


def _transkribus_place(region: Element) -> list[float]:
    return [_own_index(element) for element in [*region.iterancestors()][::-1] + [region]]


def _page_references(group: Element) -> list[str]:
    references = []
    for member in sorted(group.iterchildren(etree.Element), key=_own_index):
        references += [member.get("regionRef", ""), *_page_references(member)]
    return references


def _page_line(line: Element) -> LayoutLine:
    words = (_page_text(word, plaintext=False) for word in line.findall("{*}Word"))
    transcription = _page_text(line, plaintext=False) or _clean(words)
    polygon, baseline = (_page_points(line.find(tag)) for tag in ("{*}Coords", "{*}Baseline"))
    return LayoutLine(line.get("id", ""), polygon, baseline, transcription, _page_text(line, plaintext=True))


def _page_text(element: Element, plaintext: bool) -> str | None:
    texts = [text for text in element.findall("{*}TextEquiv") if (text.get("comments") == PLAINTEXT) == plaintext]
    return _clean([min(texts, key=_own_index).findtext("{*}Unicode")]) if texts else None


def _page_points(element: Element | None) -> np.ndarray:
    if element is None:
        return _points("")
    listed = " ".join(f"{point.get('x')},{point.get('y')}" for point in element.findall("{*}Point"))
    return _points(element.get("points") or listed)


def _alto(path: Path, root: Element, page: Element) -> Layout:
    tags = {tag.get("ID"): tag for tag in root.iterfind("{*}Tags/{*}OtherTag")}
    # A file may offer several reading orders; the first one counts.
    order = root.find("{*}ReadingOrder//{*}OrderedGroup")
    members = [] if order is None else order.iter("{*}ElementRef")
    references = [name for member in members for name in member.get("REF", "").split()]
    lines = [_alto_line(line, tags) for line in _in_order(list(page.iter("{*}TextLine")), references, "ID")]
    image_name = (root.findtext(".//{*}sourceImageInformation/{*}fileName") or "").strip()
    size = _size(page, "WIDTH", "HEIGHT")
    if not all(size) and (root.findtext(".//{*}MeasurementUnit") or "pixel").strip() != "pixel":
        raise ValueError("the unit is not the pixel, and the page has no WIDTH and HEIGHT to scale it by")
    return Layout(path, image_name, int(page.get("PHYSICAL_IMG_NR", "1").partition(".")[0]), size, lines)


def _alto_line(line: Element, tags: dict[str, Element]) -> LayoutLine:
    shape = line.find("{*}Shape/{*}Polygon")
    polygon = _points("" if shape is None else shape.get("POINTS", ""))
    if not len(polygon) and all(line.get(name) for name in ("HPOS", "VPOS", "WIDTH", "HEIGHT")):
        (x, y), (width, height) = _size(line, "HPOS", "VPOS"), _size(line, "WIDTH", "HEIGHT")
        polygon = np.array([[x, y], [x + width, y], [x + width, y + height], [x, y + height]])
    # Before ALTO 4.2 the baseline is a single height, which says nothing of the line's course.
    baseline = line.get("BASELINE", "")
    points = _points(baseline if len(baseline.replace(",", " ").split()) > 2 else "")
    text = _clean(string.get("CONTENT") for string in line.findall("{*}String"))
    own = {tags[name].get("TYPE"): tags[name] for name in line.get("TAGREFS", "").split() if name in tags}
    if CONTENT in own and own[CONTENT].get("LABEL") == PLAINTEXT:
        return LayoutLine(line.get("ID", ""), polygon, points, None, text)
    plaintext = _clean([own[PLAINTEXT].get("DESCRIPTION")]) if PLAINTEXT in own else None
    return LayoutLine(line.get("ID", ""), polygon, points, text, plaintext)


def _in_order(lines: list[Element], references: list[str], attribute: str) -> list[Element]:
    """Lines by the first mention of them, their words or else their nearest region. Those not mentioned go last."""
    ranks = {name: rank for rank, name in reversed(list(enumerate(references)))}

    def rank(line: Element) -> int:
        names = (element.get(attribute) for element in (*line.iter(etree.Element), *line.iterancestors()))
        return next((ranks[name] for name in names if name in ranks), len(references))

    return sorted(lines, key=rank) if ranks else lines


def _size(element: Element, first: str, second: str) -> tuple[float, float]:
    ((x, y),) = _points(f"{element.get(first) or 0} {element.get(second) or 0}")
    return float(x), float(y)


def _points(text: str) -> np.ndarray:
    numbers = np.array([float(number) for number in re.findall(r"[^\s,()]+", text)])
    if len(numbers) % 2 or not (np.abs(numbers) < 1e7).all():
        raise ValueError(f"not pairs of coordinates: {text[:40]!r}")
    return numbers.reshape(-1, 2)


def _clean(parts: Iterable[str | None]) -> str | None:
    return unicodedata.normalize("NFC", " ".join(word for part in parts for word in (part or "").split())) or None
