"""ALTO 4.3. A line's strings are its symbols; having no place for a second text, it keeps the plaintext in a tag."""

from ... import __version__
from ...imaging.layout_xml import CONTENT, PLAINTEXT
from ..line_reading import Box
from ..results import Line, Page
from .xml import Element, ImageReference, add, chance, points, root, serialised, text_box

NAMESPACE = "http://www.loc.gov/standards/alto/ns-v4#"


def document(page: Page, image: ImageReference) -> str:
    top = root("alto", NAMESPACE, "http://www.loc.gov/standards/alto/v4/alto-4-3.xsd")
    description = add(top, "Description")
    add(description, "MeasurementUnit", "pixel")
    add(add(description, "sourceImageInformation"), "fileName", image.name)
    software = add(add(description, "Processing", ID="reading"), "processingSoftware")
    add(software, "softwareName", "copiale-hf")
    add(software, "softwareVersion", __version__)
    tags = add(top, "Tags")
    width, height = page.size
    sheet = add(add(top, "Layout"), "Page", ID="p1", PHYSICAL_IMG_NR=image.page, WIDTH=width, HEIGHT=height)
    space = add(sheet, "PrintSpace", **_place((0, 0, width, height)))
    if page.lines:
        block = add(space, "TextBlock", ID="b1", **_place(text_box(page)))
        for line in page.lines:
            _add_line(block, tags, line)
    return serialised(top)


def _add_line(block: Element, tags: Element, line: Line) -> None:
    name = f"l{line.number}"
    element = add(block, "TextLine", ID=name, BASELINE=points(line.strip.baseline), **_place(line.box))
    add(add(element, "Shape"), "Polygon", POINTS=points(line.strip.polygon))
    if tag := _tag(line):
        add(tags, "OtherTag", ID=f"{name}_tag", **tag)
        element.set("TAGREFS", f"{name}_tag")
    if line.flag or not line.symbols:
        # A line must have a string.
        add(element, "String", CONTENT=line.plaintext or "", WC=chance(line.confidence), **_place(line.box))
        return
    for number, symbol in enumerate(line.symbols, 1):
        if number > 1:
            add(element, "SP")
        string = add(
            element,
            "String",
            ID=f"{name}_{number}",
            CONTENT=symbol.token,
            WC=chance(symbol.confidence),
            **_place(symbol.box),
        )
        for token, _ in symbol.alternatives:
            add(string, "ALTERNATIVE", token)


def _tag(line: Line) -> dict[str, str]:
    if line.flag:
        return {"TYPE": "flag", "LABEL": line.flag}
    if line.symbols is None:
        return {"TYPE": CONTENT, "LABEL": PLAINTEXT}
    return {"TYPE": PLAINTEXT, "LABEL": PLAINTEXT, "DESCRIPTION": line.plaintext} if line.plaintext else {}


def _place(box: Box) -> dict[str, int]:
    left, top, right, bottom = box
    return {"HPOS": left, "VPOS": top, "WIDTH": right - left, "HEIGHT": bottom - top}
