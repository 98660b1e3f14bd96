"""Reading works of running text, and the fixed tenths of each that are kept out of training."""

import re
from collections.abc import Iterable
from pathlib import Path

from ..errors import InputError
from ..files import StrPath, read_text
from .ocr import OcrRepair

SPLITS = ("train", "validation", "test")
OCR_SUFFIX = "-ocr"

_WORD_END = re.compile(r"\S{0,100}")


def split_work(text: str) -> dict[str, str]:
    """The fifth tenth for validation, the sixth for testing, the rest for training; cut between words.

    The middle of a work is free of title pages, prefaces and indexes.
    """
    first, second, third = (_word_end(text, len(text) * tenths // 10) for tenths in (4, 5, 6))
    return {"train": f"{text[:first]}\n{text[third:]}", "validation": text[first:second], "test": text[second:third]}


def _word_end(text: str, position: int) -> int:
    rest_of_word = _WORD_END.match(text, position)
    return rest_of_word.end() if rest_of_word else position


def text_files(paths: Iterable[StrPath]) -> list[Path]:
    """The files named, and the `.txt` files under the folders named."""
    files: list[Path] = []
    for path in map(Path, paths):
        found = [path]
        if path.is_dir():
            found = sorted(file for file in path.rglob("[!.]*") if file.suffix.lower() == ".txt" and file.is_file())
        if not found:
            raise InputError(f"{path}: no .txt files in this folder")
        files += found
    return list(dict.fromkeys(files))


def read_corpus(paths: Iterable[StrPath]) -> dict[str, list[str]]:
    """For each split, its part of every work.

    A work whose name ends in `-ocr` is repaired against the training parts of the other works.
    """
    works = {file: split_work(read_text(file)) for file in text_files(paths)}
    scanned = [file for file in works if file.stem.lower().endswith(OCR_SUFFIX)]
    if 0 < len(scanned) < len(works):
        repair = OcrRepair(parts["train"] for file, parts in works.items() if file not in scanned)
        for file in scanned:
            works[file] = {split: repair(text) for split, text in works[file].items()}
    return {split: [parts[split] for parts in works.values()] for split in SPLITS}
