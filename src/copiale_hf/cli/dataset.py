"""`copiale dataset build|convert|push`"""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer

from .console import emit
from .progress import counted
lazy from ..data.columns import COLUMNS, parse_columns
lazy from ..data.converting import convert_dataset
lazy from ..data.pushing import push_dataset
lazy from ..data.synthetic import build_dataset
lazy from ..synthesis.settings import SynthesisSettings, parse_mix

command = Typer(help="Build, convert and push datasets of text lines.", no_args_is_help=True, rich_markup_mode=None)

Output = Annotated[Path, Option("--output", "-o", help="The dataset's folder. Its other configs and splits are kept.")]
Columns = Annotated[
    list[str] | None, Option("--column", metavar="OURS=YOURS", help="Name a column, as in plaintext=text. Repeatable.")
]
Images = Annotated[Path | None, Option(help="The folder of a label file's images, if they are not under its own.")]


@command.command()
def build(
    names: Annotated[
        list[str],
        Argument(
            help="faust, novalis, faust-3-12, faust-12-40, faust-40-70, english-20k, english-8k; "
            "or any name, with --text."
        ),
    ],
    output: Output,
    data: Annotated[Path, Option(envvar="COPIALE_DATA", help="The folder that holds corpora/.")] = Path(
        "../shared/data"
    ),
    text: Annotated[
        list[str] | None, Option(help="A file, a folder, or a language code for made-up text. Repeatable.")
    ] = None,
    lines: Annotated[int | None, Option(min=1, help="Lines in all, before they are shared 80/10/10.")] = None,
    split: Annotated[list[str] | None, Option(help="Build only this split. Repeatable.")] = None,
    length: Annotated[tuple[int, int] | None, Option(help="Least and most characters in a line.")] = None,
    preset: Literal["default", "paper", "clean"] = "default",
    glyphs: Annotated[
        list[str] | None, Option(help="pen (default), crops or a font, as in `synth`. Repeatable.")
    ] = None,
    key: Annotated[str, Option(help="A key file.")] = "copiale",
    seed: int = 0,
    workers: Annotated[int | None, Option(min=1, help="Default: one a core.")] = None,
) -> None:
    """Draw synthetic lines, as one config of a Parquet dataset for each name."""
    settings = SynthesisSettings(preset, parse_mix(glyphs or ["pen"]), key=key, length=length, seed=seed)
    for name in names:
        sizes = build_dataset(
            name,
            output,
            data=data,
            texts=text or (),
            lines=lines,
            splits=split or (),
            settings=settings,
            workers=workers,
            progress=partial(counted, unit="shards", bar=True),
        )
        emit(f"{output / name}: " + ", ".join(f"{part} {size:,}" for part, size in sizes.items()))


@command.command()
def convert(
    source: Annotated[str, Argument(help="A folder, or a TSV, CSV, JSON, JSONL, PAGE, ALTO or Parquet file.")],
    output: Output,
    config: Annotated[str, Option(help="The config to write.")] = "default",
    split: Annotated[str | None, Option(help="The name for a source without splits (train), or one to pick.")] = None,
    column: Columns = None,
    images: Images = None,
) -> None:
    """Pack labelled lines as a Parquet dataset."""
    filled = convert_dataset(
        source, output, config=config, split=split, columns=parse_columns(column or ()), images=images
    )
    for part, counts in filled.items():
        having = ", ".join(f"{counts[name]:,} with {name}" for name in COLUMNS[1:])
        emit(f"{output / config}: {part} {counts['id']:,} rows ({having})")


@command.command()
def push(
    folder: Annotated[Path, Argument(help="A dataset from `build` or `convert`.")],
    repo_id: Annotated[str, Argument(help="ORG/NAME on the Hub.")],
    public: Annotated[bool, Option("--public", help="Let everyone see it. Default: private.")] = False,
) -> None:
    """Upload a dataset to the Hugging Face Hub."""
    address, private = push_dataset(folder, repo_id, public)
    emit(f"{address} ({'private' if private else 'public'})")
