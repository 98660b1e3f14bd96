"""`copiale solve`: break a cipher whose key is unknown."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
lazy from rich.console import Console
lazy from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn
lazy from rich.table import Column

from ..errors import OptionError
from ..files import refuse_overwriting, write_text
from .console import emit, tell
lazy from ..ciphers import format_key
lazy from ..solver.solving import solve


def command(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Transcriptions that share one key.")],
    language: Annotated[str, typer.Option(help="auto, de, it, la, fr, es, en, or a file from `copiale lm`.")] = "auto",
    design: Annotated[
        Literal["auto", "simple", "homophonic", "fixed", "variable", "polyphonic"], typer.Option(help="Kind of cipher.")
    ] = "auto",
    symbols: Annotated[
        Literal["auto", "tokens", "characters"], typer.Option(help="Whether a symbol is a token or a character.")
    ] = "auto",
    key: Annotated[Path | None, typer.Option(metavar="PARTIAL", help="A key file of assignments to keep.")] = None,
    crib: Annotated[list[str] | None, typer.Option(help="Plaintext that stands in the cipher; repeatable.")] = None,
    write_key: Annotated[Path | None, typer.Option(help="Write the key here, for `copiale decrypt --key`.")] = None,
    write_restarts: Annotated[Path | None, typer.Option(help="Write a TSV table of the restarts here.")] = None,
    controls: Annotated[bool, typer.Option("--controls", help="Search halves, synthetic and shuffled input.")] = False,
    preset: Annotated[Literal["default", "paper"], typer.Option(help="`paper` is the published search.")] = "default",
    seed: Annotated[int, typer.Option(help="The same seed gives the same result.")] = 0,
    seconds: Annotated[float | None, typer.Option(help="Search until it is solved or this time is up.")] = None,
    threads: Annotated[int | None, typer.Option(help="[default: all cores]")] = None,
    format: Annotated[Literal["text", "json"], typer.Option(help="Form of the result.")] = "text",
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write the result here.")] = None,
) -> None:
    """Find the key of a cipher from its transcription. Ctrl-C ends the search and keeps the best key so far."""
    outputs = [path for path in (output, write_key, write_restarts) if path]
    for path in outputs:
        refuse_overwriting(path, [*files, key, language])
        if path.is_dir():
            raise OptionError(f"{path}: this is a folder; name a file for the output")
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise OptionError("-o, --write-key and --write-restarts need a file each")

    with _progress_bar(seconds) as progress:
        solution = solve(
            files,
            language,
            design,
            symbols=symbols,
            key=key,
            crib=crib or (),
            controls=controls,
            seed=seed,
            seconds=seconds,
            threads=threads,
            preset=preset,
            progress=progress,
        )
    for warning in solution.warnings:
        tell(warning)
    if write_key:
        write_text(write_key, format_key(solution.cipher_key))
    if write_restarts:
        write_text(write_restarts, solution.restart_table())
    emit(json.dumps(solution.export(), ensure_ascii=False) if format == "json" else solution.render(), output)


@contextmanager
def _progress_bar(seconds: float | None) -> Iterator[Callable[[Any], None] | None]:
    """A bar with the best reading so far, if standard error is a terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    reading = TextColumn("{task.description}", markup=False, table_column=Column(ratio=1, no_wrap=True))
    with Progress(
        BarColumn(12), TimeElapsedColumn(), reading, console=Console(stderr=True), transient=True, expand=True
    ) as bar:
        task = bar.add_task("preparing (the first run compiles the search)", total=seconds)
        yield lambda now: bar.update(
            task,
            completed=now.seconds,
            description=f"{now.restarts} restarts, {now.language} {now.design}: {now.reading[:200]}",
        )
