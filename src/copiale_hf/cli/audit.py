"""`copiale audit`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import InputError, OptionError
from ..files import check_outputs, refuse_overwriting, require_new_folder, write_text
from .console import emit, format_named_by, tell
lazy from ..audit import export, report
lazy from ..audit.auditing import audit
lazy from ..audit.line_sets import leaves_of_lines
lazy from ..audit.scans import leaves_of_scans
lazy from ..audit.sheets import review_sheets
lazy from ..data.image_files import files_under, is_image_name
lazy from ..data.images import row_image
lazy from ..data.sources import open_rows, split_names
lazy from ..imaging.opening import IMAGE_SUFFIXES

if TYPE_CHECKING:
    from ..audit.material import Leaf, Warn

MOST_SHEETS = 5000


class Unit(StrEnum):
    line = "line"
    folio = "folio"


class Format(StrEnum):
    text = "text"
    json = "json"


def command(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="PATH...",
            help="Labelled lines (a folder, dataset, PAGE or ALTO); or a DECODE .txt file and its scans.",
        ),
    ],
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write the report here.")] = None,
    format: Annotated[
        Format | None, typer.Option(help="JSON lists every suspect. Default: by the ending of -o, or text.")
    ] = None,
    sheets: Annotated[Path | None, typer.Option(help="Write review sheets to this HTML file.")] = None,
    export_glyphs: Annotated[Path | None, typer.Option(help="Write the aligned crops to this new folder.")] = None,
    top: Annotated[
        int | None, typer.Option(min=0, max=MOST_SHEETS, help="Suspects to show. [default: 30 as text, 500 on sheets]")
    ] = None,
    leave_out: Annotated[Unit, typer.Option(help="What a glyph is not compared with, for the suspects.")] = Unit.line,
    marks: Annotated[bool, typer.Option("--marks/--ignore-marks", help="Whether 7^. and 7 are two symbols.")] = True,
    symbols: Annotated[str, typer.Option(help="auto, tokens or characters: what stands for one glyph.")] = "auto",
) -> None:
    """Check a transcription against its ink, with no trained model."""
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: no such file or folder")
    check_outputs((output, sheets), paths)
    if export_glyphs and export_glyphs.resolve() in [path.resolve() for path in (output, sheets) if path]:
        raise OptionError("--export-glyphs needs a name of its own")
    for target in (output, sheets):
        _refuse_overwriting(target, paths)
    if export_glyphs:
        require_new_folder(export_glyphs)

    remarks: list[str | InputError] = []

    def warn(remark: str | InputError) -> None:
        remarks.append(remark)
        tell(f"copiale: {remark}")

    leaves = _leaves(paths, symbols, marks, warn)
    try:
        found = audit(leaves, leave_out is Unit.folio, marks, tell)
    except InputError as error:
        raise InputError(f"{paths[0]}: {error}") from error
    if export_glyphs:
        tell(f"{export_glyphs}: {export.export_glyphs(found, export_glyphs):,} glyphs")
    if sheets:
        write_text(sheets, review_sheets(found, 500 if top is None else top))
    as_json = (format or format_named_by(output)) == Format.json
    emit(report.as_json(found) if as_json else report.as_text(found, 30 if top is None else top), output)
    raise typer.Exit(int(any(isinstance(remark, InputError) for remark in remarks)))


def _refuse_overwriting(target: Path | None, paths: list[Path]) -> None:
    """Any image may be an input, and so may any file in an input folder, except an earlier report."""
    if target and target.is_file() and not report.is_report(target):
        is_inside = any(target.resolve().is_relative_to(path.resolve()) for path in paths)
        refuse_overwriting(target, [target] if is_inside or is_image_name(target.name) else [])


def _leaves(paths: list[Path], symbols: str, keep_marks: bool, warn: Warn) -> list[Leaf]:
    texts = [path for path in paths if path.suffix.lower() == ".txt" and path.is_file()]
    if len(texts) > 1:
        raise OptionError(f"{texts[1]}: give one transcription, or the folder of line images and their .txt files")
    if texts:
        places = [path for path in paths if path not in texts] or [texts[0].parent]
        scans = [
            scan for place in places for scan in (files_under(place, IMAGE_SUFFIXES) if place.is_dir() else [place])
        ]
        return leaves_of_scans(texts[0], list(dict.fromkeys(scans)), symbols, keep_marks, warn)
    for path in paths:
        if path.suffix.lower() in IMAGE_SUFFIXES:
            raise InputError(f"{path}: a scan needs its transcription; name the .txt file too")
    rows = [row for path in dict.fromkeys(paths) for split in split_names(path) for row in open_rows(path, split)]
    if not any(row["image"] for row in rows):
        raise InputError(f"{paths[0]}: names no images; give each line's image in a column file_name")
    return leaves_of_lines(rows, row_image, ", ".join(map(str, paths)), symbols, keep_marks, warn)
