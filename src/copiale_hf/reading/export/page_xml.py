"""PAGE 2019. A line's first text is its transcription, with a word and a glyph for each symbol."""

from datetime import UTC, datetime

from ... import __version__
from ...imaging.layout_xml import PLAINTEXT
from ..line_reading import Box, Symbol
from ..results import Line, Page
from .xml import Element, ImageReference, add, chance, points, root, serialised, text_box

NAMESPACE = "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"


def document(page: Page, image: ImageReference) -> str:
    top = root("PcGts", NAMESPACE, f"{NAMESPACE}/pagecontent.xsd")
    metadata = add(top, "Metadata")
    now = datetime.now(UTC).isoformat(timespec="seconds")
    for tag, text in (("Creator", f"copiale-hf {__version__}"), ("Created", now), ("LastChange", now)):
        add(metadata, tag, text)
    width, height = page.size
    custom = f"source {{page:{image.page};}}"
    sheet = add(top, "Page", imageFilename=image.name, imageWidth=width, imageHeight=height, custom=custom)
    if page.lines:
        region = add(sheet, "TextRegion", id="r1")
        _add_box(region, text_box(page))
        for line in page.lines:
            _add_line(region, line)
    return serialised(top)


def _add_line(region: Element, line: Line) -> None:
    name = f"l{line.number}"
    custom = f"readingOrder {{index:{line.number - 1};}}" + (f" flag {{type:{line.flag};}}" if line.flag else "")
    element = add(region, "TextLine", id=name, custom=custom)
    add(element, "Coords", points=points(line.strip.polygon))
    add(element, "Baseline", points=points(line.strip.baseline))
    if line.flag:
        return
    for number, symbol in enumerate(line.symbols or (), 1):
        _add_symbol(element, symbol, f"{name}_{number}")
    texts = [("transcription", line.transcription), (PLAINTEXT, line.plaintext)]
    for index, (kind, text) in enumerate(pair for pair in texts if pair[1] is not None):
        add(add(element, "TextEquiv", index=index, conf=chance(line.confidence), comments=kind), "Unicode", text)


def _add_symbol(line: Element, symbol: Symbol, name: str) -> None:
    word = add(line, "Word", id=f"{name}_w", custom="gap {before:true;}" if symbol.gap_before else None)
    _add_box(word, symbol.box)
    glyph = add(word, "Glyph", id=f"{name}_g")
    _add_box(glyph, symbol.box)
    for index, (token, confidence) in enumerate([(symbol.token, symbol.confidence), *symbol.alternatives]):
        add(add(glyph, "TextEquiv", index=index, conf=chance(confidence)), "Unicode", token)
    add(add(word, "TextEquiv", conf=chance(symbol.confidence)), "Unicode", symbol.token)


def _add_box(element: Element, box: Box) -> None:
    left, top, right, bottom = box
    add(element, "Coords", points=points([(left, top), (right, top), (right, bottom), (left, bottom)]))
