"""The rows of any source, one at a time. `datasets`, slow to import, is used only for the sources that need it."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from ..errors import InputError
from ..files import StrPath
from .columns import Row
from .image_files import files_under
from .layouts import read_rows, split_paths
lazy from .packed import load_packed, naming, open_splits


def is_saved_to_disk(path: Path) -> bool:
    return (path / "dataset_dict.json").is_file() or (path / "state.json").is_file()


def is_packed(source: StrPath) -> bool:
    """Whether `datasets` reads this source (Parquet, Arrow, the Hub), rather than `layouts`."""
    path = Path(source)
    if not path.is_dir():
        return not path.exists() or path.suffix.lower() == ".parquet"
    return is_saved_to_disk(path) or any(path.glob("*.parquet")) or any(path.glob("[!.]*/**/*.parquet"))


def source_files(source: StrPath) -> Iterator[Path]:
    """The files that reading a local source may touch. A report that was saved among them is not one."""
    path = Path(source)
    if not path.is_dir():
        yield path
    else:
        yield from (file for file in files_under(path) if file.suffix.lower() not in (".html", ".htm"))


def choose_split(source: StrPath, splits: list[str], split: str | None) -> str:
    """The split asked for; else the only one, or `test`."""
    split = split or (splits[0] if len(splits) == 1 else "test")
    if split not in splits:
        raise InputError(f"{source}: no split {split!r}; it has {', '.join(splits)}")
    return split


def split_names(source: StrPath, config: str | None = None, revision: str | None = None) -> list[str]:
    if is_packed(source):
        return list(open_splits(source, config, revision, streaming=True))
    if config:
        raise InputError(f"{source}: has no configs, so not {config!r} either")
    return list(split_paths(Path(source)))


def open_rows(
    source: StrPath,
    split: str | None = None,
    *,
    config: str | None = None,
    columns: Mapping[str, str] | None = None,
    revision: str | None = None,
    images: Path | None = None,
) -> Iterator[Row]:
    """Rows with the four standard columns and their images as stored, for `images.row_image`."""
    if not is_packed(source):
        part = split_paths(Path(source))[choose_split(source, split_names(source, config), split)]
        yield from read_rows(part, columns, images)
        return

    with naming(source):
        yield from load_packed(source, split, config, columns, revision, streaming=True, decode=False)
