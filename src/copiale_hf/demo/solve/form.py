"""What a visitor tells the solver."""

from typing import Any

import gradio as gr

from .. import examples, limits
from ..panels import example_buttons
from .search import DESIGNS, LANGUAGES, Job, parse_cipher

_UNKNOWN = ("Find out for me", "auto")
_LIST: dict[str, Any] = {"filterable": False, "min_width": 300}
DIVISIONS = [("What stands between spaces", "tokens"), ("A single character", "characters")]


class Form:
    def __init__(self) -> None:
        self.text = gr.Textbox(
            label="Transcription",
            placeholder="Paste the cipher: numbers or names between spaces, unbroken digits, or letters. "
            "Write ? for a symbol that you cannot read.",
            lines=4,
            max_lines=4,
            autoscroll=False,
            elem_id="cipher-text",
        )
        with gr.Accordion("What do you know about it? (optional)", open=False), gr.Row():
            languages = [_UNKNOWN, *((name, code) for code, name in LANGUAGES.items())]
            designs = [_UNKNOWN, *((name.capitalize(), code) for code, name in DESIGNS.items())]
            options = [
                gr.Dropdown(languages, value="auto", label="Language", **_LIST),
                gr.Dropdown(designs, value="auto", label="Kind of cipher", **_LIST),
                gr.Dropdown([_UNKNOWN, *DIVISIONS], value="auto", label="A symbol is", **_LIST),
                gr.Textbox("", label="Known words", placeholder="A name or a phrase", max_lines=1, min_width=300),
                gr.Slider(1, limits.SEARCH_SECONDS, value=20, step=1, label="Seconds at most", min_width=300),
            ]
        self.fields = [self.text, *options]
        with gr.Row(elem_classes="actions"):
            self.start = gr.Button("Break it", variant="primary")
            self.upload = gr.UploadButton("Upload a text file")
        self.examples = example_buttons(examples.CIPHERS)

    def defaults(self, text: str) -> list[Any]:
        return [text, *(field.value for field in self.fields[1:])]

    @staticmethod
    def job(text: str, language: str, design: str, symbols: str, crib: str | None, seconds: float) -> Job:
        return Job(parse_cipher(text, symbols), language, design, (crib or "").strip(), seconds)
