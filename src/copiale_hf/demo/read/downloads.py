"""The links to a reading in each format, and to its checked lines as training data."""

from functools import partial
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from ...reading.document import Document
from ..pictures import encoded
from .desk import Desk

RUNNING = {
    "Plain text": ("text", "txt"),
    "Web page": ("html", "html"),
    "CSV": ("csv", "csv"),
    "JSONL": ("jsonl", "jsonl"),
}
XML = {"PAGE XML": "page", "ALTO XML": "alto"}


def format_links(desk: Desk) -> dict[str, str]:
    offer, document, stem = desk.shelf.offer, desk.document, desk.scan.stem
    running = {label: offer(f"{stem}.{end}", partial(document.render, name)) for label, (name, end) in RUNNING.items()}
    xml = {label: offer(f"{stem}-{name}.zip", partial(_xml, document, name, desk.scan)) for label, name in XML.items()}
    return running | xml


def training_link(desk: Desk) -> str:
    return desk.shelf.offer(f"{desk.scan.stem}-training.zip", partial(_training, desk.document, desk.checked))


def scan_link(desk: Desk) -> str:
    source = desk.page.source
    return desk.shelf.offer(f"page-{source.number}.jpg", lambda: encoded(source.load(), ".jpg", 1400))


def _xml(document: Document, format: str, scan: Path) -> bytes:
    """Written beside the scan, so that the files still find their images once they are unpacked."""
    document.save(scan.parent, format)
    archive = _zipped(scan.parent)
    for file in set(scan.parent.iterdir()) - {scan}:
        file.unlink()
    return archive


def _training(document: Document, lines: frozenset[int]) -> bytes:
    with TemporaryDirectory() as folder:
        document.save_training_lines(folder, lines)
        return _zipped(Path(folder))


def _zipped(folder: Path) -> bytes:
    with ZipFile(content := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for file in sorted(folder.iterdir()):
            archive.write(file, file.name)
    return content.getvalue()
