"""`copiale lm`"""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from ..errors import OptionError
from .console import emit, tell
lazy from ..language.report import audit_on_files, build_from_files


def command(
    texts: Annotated[list[Path], Argument(help="UTF-8 text files, or folders of .txt files.")],
    output: Annotated[Path | None, Option("--output", "-o", help="Save the model here, for --language.")] = None,
    profile: Annotated[
        str | None, Option(help="Spelling: de, it, la, fr, es, en or a TOML file. Default: the texts' own letters.")
    ] = None,
    order: Annotated[int | None, Option(help="Symbols in an n-gram. Default: 5 unspaced, 6 spaced.")] = None,
    smoothing: Annotated[Literal["kneser-ney", "witten-bell"] | None, Option(help="Default: kneser-ney.")] = None,
    model: Annotated[str | None, Option(help="Build nothing: audit this language or model file on the texts.")] = None,
    seed: Annotated[int, Option(min=0, help="Picks the audited rows and their shuffles.")] = 1,
    format: Literal["text", "json"] = "text",
) -> None:
    """Build a character language model from texts in any alphabet, and audit it on held-out rows."""
    if model and (output or profile):
        raise OptionError("--model audits an existing model, so --output and --profile do not apply")

    if model:
        report = audit_on_files(model, texts, order, smoothing, seed)
    else:
        report = build_from_files(texts, output, profile, order, smoothing, seed)
        tell(f"wrote {output}" if output else "not saved: name a file with --output")
    emit(report.render(format))
