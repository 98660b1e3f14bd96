"""`copiale adapt`."""

from pathlib import Path
from typing import Annotated

import typer

from .console import emit
lazy from ..training.adapting import Adaptation, adapt


def command(
    output: Annotated[Path, typer.Option("--output", "-o", help="A new folder for the model.")],
    glyphs: Annotated[Path | None, typer.Option(help="A folder of labelled symbol crops.")] = None,
    lines: Annotated[
        list[str] | None, typer.Option(help="Labelled lines: a folder, PAGE or ALTO XML, or a Hub dataset.")
    ] = None,
    unlabelled: Annotated[
        list[Path] | None, typer.Option(help="Line or page images, to train on where they are read with confidence.")
    ] = None,
    key: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The script's key; it is stored with the model.")
    ] = None,
    language: Annotated[str | None, typer.Option(help="The plaintext's language. Default: the key's.")] = None,
    model: Annotated[str, typer.Option(metavar="ID", help="The recogniser to start from.")] = "copiale-crnn",
    steps: Annotated[int | None, typer.Option(min=1, help="Default: 1500 for a new script, else 300.")] = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Teach the recogniser a new script or hand."""
    emit(str(adapt(Adaptation(output, glyphs, lines or (), unlabelled or (), key, language, model, steps, seed))))
