"""The lines of PAGE and ALTO files as rows."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from ..errors import InputError
from ..imaging.layout_lines import find_image, labelled_lines
from ..imaging.layout_xml import NotLayoutError, read_layouts
from .columns import Row
from .images import encode_image


def layout_files(files: Iterable[Path]) -> list[Path]:
    """Those of the XML files that are PAGE or ALTO. An export in both formats would give every line twice."""
    described: dict[tuple[Path, int], Path] = {}
    for file in files:
        with suppress(NotLayoutError):
            for page in map(find_image, read_layouts(file)):
                other = described.setdefault((page.path.resolve(), page.number), file)
                if other != file:
                    raise InputError(f"{file}: describes the same page as {other}; name a folder that holds only one")
    return list(dict.fromkeys(described.values()))


def layout_rows(files: Iterable[Path], source: Path) -> Iterator[Row]:
    empty = True
    for file in files:
        place = file.parent.relative_to(source) if source.is_dir() else Path()
        for row in labelled_lines(file):
            empty = False
            yield row | {"id": (place / row["id"]).as_posix(), "image": encode_image(row["image"])}
    if empty:
        raise InputError(f"{source}: no PAGE or ALTO line with text")
