"""Results go to standard output or a file; messages go to standard error."""

import sys
from pathlib import Path

from ..files import write_text

_FORMAT_OF_SUFFIX = {".json": "json", ".html": "html", ".htm": "html"}


def format_named_by(output: Path | None) -> str:
    """`json`, `html` or `text`, as the output's suffix promises."""
    return _FORMAT_OF_SUFFIX.get(output.suffix.lower() if output else "", "text")


def emit(text: str, output: Path | None = None) -> None:
    """Write a result, ending it with a newline."""
    if text and not text.endswith("\n"):
        text += "\n"
    if output is None:
        sys.stdout.write(text)
    else:
        write_text(output, text)


def tell(message: object) -> None:
    print(message, file=sys.stderr)
