"""`copiale synth`."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import OptionError
from .console import emit
from .progress import counted
lazy from ..data.generating import open_generator
lazy from ..synthesis.pages import PageGenerator
lazy from ..synthesis.settings import SynthesisSettings, parse_mix
lazy from ..synthesis.writing import labelled_line, labelled_page, write_folder

MIX = " Repeat it to mix; SOURCE=2 weighs one double."


def command(
    output: Annotated[Path, typer.Option("--output", "-o", help="A new folder for the images and metadata.jsonl.")],
    count: Annotated[int, typer.Option("--count", "-n", min=1, help="How many images.")] = 100,
    text: Annotated[
        list[str] | None,
        typer.Option(help="A text file, a folder of them, a dataset, a language code, or `random`. Default: de." + MIX),
    ] = None,
    glyphs: Annotated[
        list[str] | None,
        typer.Option(help="`pen` (built in; the default), a folder of labelled crops, or a font." + MIX),
    ] = None,
    key: Annotated[str, typer.Option(metavar="FILE", help="A key file.")] = "copiale",
    no_key: Annotated[bool, typer.Option("--no-key", help="Draw random symbols that have no plaintext.")] = False,
    preset: Annotated[str, typer.Option(help="default, paper or clean.")] = "default",
    length: Annotated[
        tuple[int, int] | None, typer.Option(metavar="LEAST MOST", help="Plaintext characters in a line.")
    ] = None,
    pages: Annotated[bool, typer.Option("--pages", help="Whole pages instead of lines.")] = False,
    page_lines: Annotated[int, typer.Option(help="Lines on a page.")] = 18,
    seed: int = 0,
) -> None:
    """Generate manuscript lines or pages, with their transcription, plaintext and glyph boxes."""
    if no_key and key != "copiale":
        raise OptionError("--key and --no-key contradict each other")

    texts = parse_mix(text or ["random" if no_key else "de"])
    chosen_key = None if no_key else key
    settings = SynthesisSettings(preset, parse_mix(glyphs or ["pen"]), texts, key=chosen_key, length=length, seed=seed)
    generator = open_generator(settings)
    if pages:
        items = map(labelled_page, map(PageGenerator(generator, page_lines).page, range(count)))
    else:
        items = map(labelled_line, map(generator.line, range(count)))
    for _ in counted(write_folder(output, items), count, "images", bar=True):
        pass
    emit(str(output))
