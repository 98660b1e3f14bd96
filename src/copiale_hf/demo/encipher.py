"""The Encipher tab: German in, a manuscript line out, and the line read back."""

from dataclasses import replace
from functools import partial
from typing import Any

import gradio as gr
import numpy as np

from ..errors import InputError, LimitError
from ..synthesis.glyph import X_HEIGHT
from ..synthesis.pages import PageGenerator, PageStyle, TrueLine
from . import examples
from .glyphs import STEADY_HAND, generator
from .limits import LINE_CHARACTERS
from .lines import InkedLine, differences, reader
from .panels import Updates, example_buttons, explained, listening, panel, render
from .pictures import data_url

LOOKS = {"Fair copy": PageStyle(wear=0), "Worn by time": PageStyle(wear=1, curl=0.2)}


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
        return {result: _written_and_read(text or "", LOOKS[look])}

    def example(sentence: str, look: str) -> Updates:
        return {text: sentence} | encipher(sentence, look)

    queue: dict[str, Any] = {"outputs": [notice, text, result], "concurrency_id": "read", "show_progress_on": result}
    triggers = [write.click, text.submit]
    gr.on(triggers, explained(notice, encipher), [text, look], **listening("encipher", **queue))
    for sentence, button in buttons.items():
        button.click(explained(notice, partial(example, sentence)), look, **listening(**queue))


def _written_and_read(text: str, style: PageStyle) -> str:
    if len(text) > LINE_CHARACTERS:
        raise LimitError(f"A line holds at most {LINE_CHARACTERS} characters, and this text has {len(text):,}.")
    key = generator().key
    if not key.writable(text):
        raise InputError("Type a few words first. The cipher has signs for German letters, but none for digits.")
    written, image = _write(text, style)
    page = reader().read(image, "line").pages[0]
    line = page.lines[0]
    return render(
        "encipher/result",
        written=written,
        picture=data_url(image, ".png", most_pixels=max(image.shape)),
        left_out=sorted({each for each in text if each.isalnum() and not key.writable(each)}),
        inked=InkedLine(line, page.crops()[0]),
        stretches=differences(line.plaintext or "", written.plaintext or ""),
    )


def _write(text: str, style: PageStyle) -> tuple[TrueLine, np.ndarray]:
    """Cut from a page, because lines made for training are cropped through their tallest symbols."""
    rng = np.random.default_rng()
    hand = replace(STEADY_HAND, slant=rng.uniform(-0.05, 0.15), width=rng.uniform(0.9, 1.15))
    page = PageGenerator(generator()).render([generator().key.encipher(text, rng)], style, rng, hand)
    (line,) = page.lines
    top, bottom = line.boxes[:, 1].min() - X_HEIGHT // 2, line.boxes[:, 3].max() + X_HEIGHT // 2
    return line, page.image[top:bottom, 3 * X_HEIGHT : -3 * X_HEIGHT]
