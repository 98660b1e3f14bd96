"""Plain text: the plaintext or, with no key, a transcription that `copiale solve` takes."""

from pathlib import Path

from ...ciphers.entry import UNREADABLE
from ...imaging.opening import page_name
from ...models.tokenization_copiale import UNKNOWN
from ..results import Line, Page


def body(page: Page) -> str:
    # A flagged line image leaves an empty row, so that rows and files stay in step.
    if page.is_one_line:
        return ("" if page.flag else _text(page.lines[0])) + "\n"
    lines = [line for line in page.lines if not line.flag]
    rows = [_text(line) for line in lines]
    if lines and lines[0].plaintext is None:
        file = page.source.paths[-1].name if page.source.layout else Path(page.source.file).name
        rows.insert(0, "#IMAGE NAME: " + " ".join(page_name(file, page.source.number, page.source.count).split()))
    return "".join(row + "\n" for row in rows)


def between(before: Page, after: Page) -> str:
    return "" if before.is_one_line and after.is_one_line else "\n"


def _text(line: Line) -> str:
    if line.plaintext is not None:
        return line.plaintext
    return " ".join(UNREADABLE if token == UNKNOWN else token for token in line.spaced_tokens)
