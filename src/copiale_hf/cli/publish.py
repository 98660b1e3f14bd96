"""`copiale publish`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ..errors import CopialeError, OptionError
from .console import emit, tell
lazy from ..hub.publishing import Publication, publish

PREVIEW = Path("build/hub")


def command(
    org: Annotated[str, Option(metavar="NAME", help="Your user or organisation on the Hub.")],
    folders: Annotated[
        list[Path] | None,
        Argument(metavar="[FOLDER]...", help="Your own trained models or packed datasets, instead of the project's."),
    ] = None,
    name: Annotated[str | None, Option(help="The repository's name for FOLDER. Default: the folder's.")] = None,
    only: Annotated[list[str] | None, Option(help="models, dataset, metrics or space. Repeatable.")] = None,
    lines: Annotated[int | None, Option(min=10, help="Lines in the synthetic dataset. Default: 2000.")] = None,
    public: Annotated[bool, Option("--public", help="Let everyone see them. Default: private.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Write the repositories to a folder; upload nothing.")] = False,
    output: Annotated[Path | None, Option("--output", "-o", help=f"For --dry-run. Default: {PREVIEW}.")] = None,
) -> None:
    """Put the models, the synthetic dataset, the metrics and the demo on the Hugging Face Hub."""
    if output and not dry_run:
        raise OptionError("--output needs --dry-run")

    preview = (output or PREVIEW) if dry_run else None
    publication = Publication(org, folders or (), name, only or (), lines, public, preview)
    failed = False
    for outcome in publish(publication, lambda step: tell(f"copiale: {step}")):
        if isinstance(outcome, CopialeError):
            tell(f"copiale: {outcome}")
            failed = True
        else:
            emit(outcome)
    raise Exit(int(failed))
