"""`copiale read`"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import InputError, OptionError
from ..files import is_stream, refuse_overwriting
from .console import tell
from .progress import counted
lazy from ..imaging.sources import PageSource, list_sources
lazy from ..reading.export.writing import open_writer
lazy from ..reading.reader import MODELS_KEY, PageReader
lazy from ..reading.resuming import Journal

Method = StrEnum("Method", ["key", "two-stage", "direct"])
Layout = StrEnum("Layout", ["auto", "line", "page"])
Format = StrEnum("Format", ["text", "jsonl", "csv", "page", "alto", "html"])


def command(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH...", readable=False, help="Images, TIFF, PDF, PAGE or ALTO XML, or folders."),
    ],
    method: Annotated[
        Method | None,
        typer.Option(help="Through the key (the default), a learnt decrypter, or straight from the image."),
    ] = None,
    model: Annotated[
        str | None, typer.Option(metavar="ID", help="A model folder or Hub name. Default: the shipped one.")
    ] = None,
    decrypter: Annotated[str | None, typer.Option(metavar="ID", help="The second model of --method two-stage.")] = None,
    key: Annotated[Path | None, typer.Option(metavar="FILE", help="A key file. Default: the model's own.")] = None,
    no_key: Annotated[
        bool, typer.Option("--no-key", help="Transcribe only, in a form that `copiale solve` takes.")
    ] = False,
    language: Annotated[
        str | None, typer.Option(help="The plaintext's language, or a language model. Default: the key's.")
    ] = None,
    layout: Annotated[Layout, typer.Option(help="Whether each image is one line or a page.")] = Layout.auto,
    format: Annotated[Format | None, typer.Option(help="Default: by the output's suffix, or text.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A file; for page and alto also a folder.")
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume/--restart", help="Whether an interrupted job with this output carries on.")
    ] = True,
    trust_remote_code: Annotated[
        bool, typer.Option("--trust-remote-code", help="Run the code that comes with a model.")
    ] = False,
) -> None:
    """Read lines or pages of a manuscript into symbols and plaintext."""
    _refuse_contradictions(method, decrypter, key, no_key, language)
    if output and output.is_file():
        refuse_overwriting(output, [key, language, *paths])

    sources = list_sources(paths, output)
    pages = [source for source in sources if isinstance(source, PageSource)]
    if not pages:  # Known long before the model's libraries would be imported.
        tell("\n".join(f"copiale: {error}" for error in sources))
        raise typer.Exit(1)

    writer = open_writer(output, format and format.value, pages)
    options: dict[str, Any] = {
        "method": method and method.value,
        "model": model,
        "decrypter": decrypter,
        "language": language,
    }
    options["key"] = None if no_key else key or MODELS_KEY
    reader = PageReader.load(**options, trust_remote_code=trust_remote_code)
    mode: Any = layout.value
    journal = None
    if output and not is_stream(output):
        journal = Journal(output, options | {"layout": mode}, [model, decrypter, key, language], resume)
    if journal:
        tell(f"copiale: resuming; {len(journal):,} pages are already read")
    outcomes = reader.read_sources(sources, mode) if journal is None else journal.read(reader, sources, mode)
    failed = False
    with writer as write:
        for outcome in counted(outcomes, len(sources), "pages", bar=output is not None):
            if isinstance(outcome, InputError):
                failed = True
                tell(f"copiale: {outcome}")
                continue
            write(outcome)
            for notice in outcome.notices:
                tell(f"copiale: {notice}")
    if journal is not None:
        journal.remove()
    raise typer.Exit(int(failed))


def _refuse_contradictions(
    method: str | None, decrypter: str | None, key: Path | None, no_key: bool, language: str | None
) -> None:
    method = method or ("two-stage" if decrypter else "key")
    if decrypter and method != "two-stage":
        raise OptionError("--decrypter needs --method two-stage")
    given = [name for name, value in (("--no-key", no_key), ("--key", key), ("--language", language)) if value]
    if given and method != "key":
        raise OptionError(f"{given[0]} contradicts --method {method}, whose model has learnt its key and language")
    if no_key and len(given) > 1:
        raise OptionError(f"--no-key contradicts {given[1]}")
