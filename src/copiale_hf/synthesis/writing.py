"""Generated lines or pages as an image folder with `metadata.jsonl`."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from ..files import replacing, require_new_folder
from .generator import SyntheticLine
from .pages import SyntheticPage, TrueLine

Labelled = tuple[np.ndarray, dict[str, Any]]


def labelled_line(line: SyntheticLine) -> Labelled:
    return line.image, _labels(line)


def labelled_page(page: SyntheticPage) -> Labelled:
    lines = [_labels(line) for line in page.lines]
    texts = {name: "\n".join(line[name] or "" for line in lines) for name in ("transcription", "plaintext")}
    return page.image, texts | {"lines": lines}


def _labels(line: SyntheticLine | TrueLine) -> dict[str, Any]:
    return {"transcription": line.transcription, "plaintext": line.plaintext, "boxes": line.boxes.tolist()}


def write_folder(folder: Path, items: Iterable[Labelled]) -> Iterator[Path]:
    """Yield each image's path as it is written. The folder must be new or empty."""
    require_new_folder(folder)
    with replacing(folder / "metadata.jsonl") as scratch, scratch.open("w", encoding="utf-8") as metadata:
        for index, (image, labels) in enumerate(items):
            path = folder / f"{index:06d}.png"
            with replacing(path) as file:
                file.write_bytes(cv2.imencode(".png", image)[1].tobytes())
            metadata.write(json.dumps({"file_name": path.name, "id": path.stem, **labels}, ensure_ascii=False) + "\n")
            yield path
