"""The components of the Read tab, and what each event does."""

from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr

from ...errors import InputError
from .. import examples
from ..limits import IDLE_SECONDS, PAGES, UPLOAD_MEGABYTES
from ..lines import with_pieces
from ..panels import Updates, example_buttons, explained, listening, panel, render, still_there, without_folders
from . import downloads
from .comparison import compare
from .desk import Desk


def build() -> None:
    held = gr.State(time_to_live=IDLE_SECONDS, delete_callback=lambda desk: desk and desk.close())
    line_shown = gr.State()
    label = f"A line, a page or a PDF: up to {UPLOAD_MEGABYTES} MB and {PAGES} pages"
    upload = gr.File(label=label, elem_id="scan-upload")
    buttons = example_buttons(examples.SCANS)
    notice = panel("read-notice")
    result = panel("reading", render("read/welcome"), events=("act",))
    comparison = panel("comparison")

    def show(desk: Desk) -> Updates:
        return {held: desk, result: _rendered(desk), line_shown: f"{desk.scan} {desk.line_index}"}

    def replace_desk(earlier: Desk | None, name: str, content: bytes) -> Updates:
        desk = Desk(name, content)
        if earlier:
            earlier.close()
        return show(desk) | {comparison: ""}

    def read(earlier: Desk | None, file: dict[str, str] | None) -> Updates:
        if not file:
            raise InputError("Choose a scan first.")
        return replace_desk(earlier, Path(file["path"]).name, Path(file["path"]).read_bytes())

    def example(label: str, earlier: Desk | None) -> Updates:
        return replace_desk(earlier, *examples.SCANS[label]())

    def act(desk: Desk | None, event: gr.EventData) -> Updates:
        desk = still_there(desk)
        with desk.busy:
            _act(desk, event.data)
            return show(desk)

    def compare_methods(desk: Desk | None) -> Updates:
        desk = still_there(desk)
        with desk.busy:
            inked = desk.inked(version=0)
        return {comparison: compare(inked)}

    outputs = [notice, held, result, line_shown, comparison]
    queue: dict[str, Any] = {"outputs": outputs, "concurrency_id": "read", "show_progress_on": result}
    # Gradio's own preprocessing leaves an empty file behind for each upload. It checks the path all the same.
    uploaded = upload.upload(explained(notice, read), [held, upload], **listening("read", preprocess=False, **queue))
    uploaded.then(None, None, upload, js="() => null")
    for label, button in buttons.items():
        button.click(explained(notice, partial(example, label)), held, **listening(**queue))
    result.act(explained(notice, act), held, outputs, **listening(concurrency_limit=4))
    # It may end after a later upload has failed, so it must leave the notice alone.
    line_shown.change(explained(comparison, compare_methods), held, comparison, **listening(concurrency_limit=1))


def _act(desk: Desk, data: dict[str, str]) -> None:
    """`data` holds the attributes of the button that was clicked."""
    place = [int(data[name]) for name in ("line", "symbol") if name in data]
    match data["action"]:
        case "page":
            desk.open_page(int(data["page"]))
        case "select":
            desk.select(*place)
        case "doubt":
            desk.next_doubt()
        case "correct":
            desk.correct(place[0], place[1], data.get("token"))
        case "split":
            desk.split(*place)
        case "approve":
            desk.approve(*place)
        case "undo":
            desk.undo()


def _rendered(desk: Desk) -> str:
    return render(
        "read/result",
        desk=desk,
        errors=[without_folders(error) for error in desk.document.errors],
        with_pieces=with_pieces,
        scan=downloads.scan_link(desk),
        formats=downloads.format_links(desk),
        training=downloads.training_link(desk),
    )
