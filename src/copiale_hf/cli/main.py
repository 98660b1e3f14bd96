"""The entry point. Command modules import their heavy libraries only when they run."""

import io
import sys
from importlib import import_module

import typer

from ..errors import CopialeError
from .console import tell

COMMANDS = (
    "read",
    "decrypt",
    "solve",
    "lm",
    "synth",
    "dataset",
    "train",
    "adapt",
    "evaluate",
    "audit",
    "publish",
    "demo",
)
OPTIONAL_LIBRARIES = {"datasets", "evaluate", "gradio", "matplotlib", "sklearn", "tensorboard"}

app = typer.Typer(
    help="Read enciphered manuscripts: from images to plaintext, with or without the key.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for _name in COMMANDS:
    _command = import_module(f".{_name}", __package__).command
    if isinstance(_command, typer.Typer):
        app.add_typer(_command, name=_name)
    else:
        app.command(_name)(_command)


@app.callback()
def _group() -> None:
    pass


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")
    try:
        app(arguments, prog_name="copiale")
    except CopialeError as error:
        tell(f"copiale: {error}")
    except OSError as error:
        tell(f"copiale: {error.filename}: {error.strerror}" if error.filename else f"copiale: {error}")
    except ModuleNotFoundError as error:
        library = str(error.name).partition(".")[0]
        if library not in OPTIONAL_LIBRARIES:
            raise
        tell(f"copiale: this command needs {library}; install copiale-hf with the extra [all]")
    sys.exit(1)
