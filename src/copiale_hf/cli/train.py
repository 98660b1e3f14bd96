"""`copiale train`."""

from typing import Annotated

import typer

from .console import emit, tell
lazy from ..hub.pushing_runs import pushing_afterwards
lazy from ..training.recipe import DEFAULT_RECIPE, load_recipe
lazy from ..training.running import train


def command(
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[RECIPE] [SETTING=VALUE]...",
            help="A YAML file or a shipped recipe (crnn, seq2seq, did; each also with -paper or -shipped), "
            "then overrides such as steps=500 data=my-lines output=runs/mine push_to_hub=ORG/NAME.",
        ),
    ] = None,
) -> None:
    """Train a recogniser, a decrypter or a direct model. Run it again to resume."""
    words = list(words or [])
    name = words.pop(0) if words and "=" not in words[0] else DEFAULT_RECIPE
    recipe = load_recipe(name, words)

    with pushing_afterwards(recipe, tell):
        emit(str(train(recipe)))
