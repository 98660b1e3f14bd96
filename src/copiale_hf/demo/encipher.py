"""The Encipher tab: German in, a manuscript line out, and the line read back."""

from functools import partial

import gradio as gr
import numpy as np

from ..errors import InputError, LimitError
from . import examples
from .glyphs import generator
from .limits import LINE_CHARACTERS
from .lines import InkedLine, differences, reader
from .panels import Updates, example_buttons, explained, listening, panel, render
from .pictures import data_url

LOOKS = {"Fair copy": "clean", "Worn by time": "default"}


def build() -> None:
    with gr.Row():
        text = gr.Textbox(
            label="German text", placeholder=f"Up to {LINE_CHARACTERS} characters", max_lines=1, scale=3, min_width=300
        )
        look = gr.Radio(list(LOOKS), value="Fair copy", label="Look", scale=2, min_width=300)
    with gr.Row(elem_classes="actions"):
        write = gr.Button("Write it", variant="primary")
    buttons = example_buttons(examples.SENTENCES)
    notice = panel("encipher-notice")
    result = panel("enciphered", render("encipher/welcome"))

    def encipher(text: str, look: str) -> Updates:
        return {result: _written_and_read(text or "", LOOKS.get(look, "clean"))}

    def example(sentence: str, look: str) -> Updates:
        return {text: sentence} | encipher(sentence, look)

    queue = {"outputs": [notice, text, result], "concurrency_id": "read", "show_progress_on": result}
    triggers = [write.click, text.submit]
    gr.on(triggers, explained(notice, encipher), [text, look], **listening("encipher", **queue))
    for sentence, button in buttons.items():
        button.click(explained(notice, partial(example, sentence)), look, **listening(**queue))


def _written_and_read(text: str, preset: str) -> str:
    if len(text) > LINE_CHARACTERS:
        raise LimitError(f"A line holds at most {LINE_CHARACTERS} characters, and this text has {len(text):,}.")
    scribe = generator(preset)
    if not scribe.key.writable(text):
        raise InputError("Type a few words first. The cipher has signs for German letters, but none for digits.")
    written = scribe.write(text, np.random.default_rng())
    page = reader().read(written.image, "line").pages[0]
    line = page.lines[0]
    return render(
        "encipher/result",
        written=written,
        picture=data_url(written.image, ".png", most_pixels=max(written.image.shape)),
        left_out=sorted({each for each in text if each.isalnum() and not scribe.key.writable(each)}),
        inked=InkedLine(line, page.crops()[0]),
        stretches=differences(line.plaintext or "", written.plaintext or ""),
    )
