"""What the PAGE and ALTO writers share."""

import os
import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lxml import etree

from ...imaging.opening import StoredPage
from ...imaging.sources import PageSource
from ..line_reading import Box
from ..results import Page

Element = Any
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CHECKSUM = b"<!-- checksum %08x -->\n"


@dataclass(frozen=True)
class ImageReference:
    name: str
    page: int = 1


def reference_to(source: PageSource, folder: Path | None = None) -> ImageReference:
    """How a file in `folder` names the source's image."""
    if not isinstance(source.image, StoredPage):
        return ImageReference(source.file)
    path = source.image.path
    return ImageReference(
        Path(os.path.relpath(path.resolve(), folder.resolve()) if folder else path).as_posix(), source.image.number
    )


def root(tag: str, namespace: str, schema: str) -> Element:
    instance = "http://www.w3.org/2001/XMLSchema-instance"
    location = {f"{{{instance}}}schemaLocation": f"{namespace} {schema}"}
    return etree.Element(f"{{{namespace}}}{tag}", location, nsmap={None: namespace, "xsi": instance})  # type: ignore[dict-item]


def add(parent: Element, tag: str, text: str | None = None, /, **attributes: object) -> Element:
    """A child in its parent's namespace. Attributes that are None are left out."""
    element = etree.SubElement(parent, parent.tag[: parent.tag.index("}") + 1] + tag)
    element.text = text and _NOT_IN_XML.sub("\ufffd", text)
    for name, value in attributes.items():
        if value is not None:
            element.set(name, _NOT_IN_XML.sub("\ufffd", str(value)))
    return element


def points(pairs: Iterable[tuple[int, int]]) -> str:
    return " ".join(f"{x},{y}" for x, y in pairs)


def chance(value: float) -> str:
    return f"{min(max(value, 0), 1):.4f}"


def text_box(page: Page) -> Box:
    lefts, tops, rights, bottoms = zip(*(line.box for line in page.lines), strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def serialised(element: Element) -> str:
    """The document, ending in a checksum by which `is_untouched` knows it."""
    data = etree.tostring(element, encoding="UTF-8", xml_declaration=True, pretty_print=True)
    return (data + _CHECKSUM % zlib.crc32(data)).decode()


def is_untouched(path: Path) -> bool:
    """Whether the file is as this package wrote it, and so holds nobody's corrections."""
    data, length = path.read_bytes(), len(_CHECKSUM % 0)
    return data[-length:] == _CHECKSUM % zlib.crc32(data[:-length])
