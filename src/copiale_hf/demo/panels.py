"""The parts of the page that templates fill, and the messages that they show."""

import inspect
import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import wraps
from pathlib import Path
from typing import Any

import gradio as gr
import jinja2
from gradio.utils import get_upload_folder

from ..errors import CopialeError, InputError
from ..files import read_text
from ..reading.results import DOUBTFUL_BELOW, FLAG_MEANINGS
from . import glyphs, limits

STATIC = Path(__file__).parent / "static"
Updates = dict[Any, Any]
"""New values, by component."""

_templates = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__), autoescape=True, trim_blocks=True, lstrip_blocks=True
)
_templates.globals |= {"limits": limits, "glyphs": glyphs, "doubtful_below": DOUBTFUL_BELOW, "flags": FLAG_MEANINGS}
_templates.filters["percent"] = "{:.0%}".format
_templates.filters["grouped"] = "{:,}".format


def render(template: str, **values: Any) -> str:
    return _templates.get_template(f"{template}.html").render(values)


def panel(name: str, value: str = "", events: tuple[str, ...] = ()) -> gr.HTML:
    """A click on an element with `data-event` sends that event, with its other data and the fields of its form."""
    script = f"const events = {json.dumps(events)};\n{read_text(STATIC / 'panel.js')}"
    return gr.HTML(value, elem_id=name, elem_classes="panel", js_on_load=script, apply_default_css=False)


def example_buttons(labels: Iterable[str]) -> dict[str, gr.Button]:
    with gr.Row(elem_classes="examples-row"):
        return {label: gr.Button(label, size="sm") for label in labels}


def listening(api_name: str | None = None, **options: Any) -> dict[str, Any]:
    """The options of an event. Only one with a name can be called through Gradio's clients."""
    visibility = "undocumented" if api_name else "private"
    progress = "minimal" if "show_progress_on" in options else "hidden"
    return {"api_name": api_name, "api_visibility": visibility, "show_progress": progress} | options


def explained(notice: gr.HTML, handler: Callable[..., Any]) -> Callable[..., Iterator[Updates]]:
    """The handler, with its errors shown in `notice` and the rest of the page left as it is."""

    @wraps(handler)
    def run(*arguments: Any) -> Iterator[Updates]:
        try:
            outcome = handler(*arguments)
            for updates in outcome if inspect.isgenerator(outcome) else [outcome]:
                yield {notice: ""} | updates
        except CopialeError as error:
            yield {notice: render("notice", message=without_folders(error))}

    return run


def without_folders(error: Exception) -> str:
    """Its message, with an upload called by the name that the visitor knows."""
    return re.sub(rf"{re.escape(get_upload_folder())}[/\\][^/\\]+[/\\]", "", str(error))


def still_there[Work](work: Work | None) -> Work:
    if work is None:
        raise InputError("This page has been idle for too long, and its work has been deleted. Please start again.")
    return work
