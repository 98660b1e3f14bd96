"""The output formats. Four run on from page to page; PAGE and ALTO hold one page each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise, starmap

from ...errors import OptionError
from ..results import Page
from . import alto, html, page_xml, tables, text
from .xml import ImageReference, reference_to


@dataclass(frozen=True)
class RunningFormat:
    body: Callable[[Page], str]
    head: Callable[[], str] = str
    foot: str = ""
    between: Callable[[Page, Page], str] = lambda before, after: ""


RUNNING_FORMATS = {
    "text": RunningFormat(text.body, between=text.between),
    "jsonl": RunningFormat(tables.jsonl_body),
    "csv": RunningFormat(tables.csv_body, tables.csv_head),
    "html": RunningFormat(html.body, html.head, html.FOOT),
}
XML_FORMATS: dict[str, Callable[[Page, ImageReference], str]] = {"page": page_xml.document, "alto": alto.document}
FORMATS = (*RUNNING_FORMATS, *XML_FORMATS)


def check_format(format: str) -> None:
    if format not in FORMATS:
        raise OptionError(f"unknown format {format!r}; choose from {', '.join(FORMATS)}")


def check_one_page(count: int, format: str) -> None:
    if count != 1:
        raise OptionError(f"the {format} format holds one page and there are {count}; name a folder for the output")


def render(pages: Sequence[Page], format: str) -> str:
    check_format(format)
    if format in XML_FORMATS:
        check_one_page(len(pages), format)
        return XML_FORMATS[format](pages[0], reference_to(pages[0].source))
    running = RUNNING_FORMATS[format]
    gaps = ["", *starmap(running.between, pairwise(pages))]
    whole = (
        running.head()
        + "".join(gap + running.body(page) for gap, page in zip(gaps, pages, strict=False))
        + running.foot
    )
    return whole.removesuffix("\n") if format == "text" else whole
