"""Reading works of running text, and the fixed tenths of each that are kept out of training."""

import re
from collections.abc import Callable, Iterable, Mapping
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


def read_works(paths: Iterable[StrPath]) -> list[str]:
    """Each work whole. One whose name ends in `-ocr` is repaired against the others."""
    works = {file: read_text(file) for file in text_files(paths)}
    repair = _repairer(works)
    return [repair(file, text) for file, text in works.items()]


def read_corpus(paths: Iterable[StrPath]) -> dict[str, list[str]]:
    """For each split, its part of every work. Repairs draw on the training parts alone."""
    works = {file: split_work(read_text(file)) for file in text_files(paths)}
    repair = _repairer({file: parts["train"] for file, parts in works.items()})
    return {split: [repair(file, parts[split]) for file, parts in works.items()] for split in SPLITS}


def _repairer(works: Mapping[Path, str]) -> Callable[[Path, str], str]:
    clean = {file: text for file, text in works.items() if not file.stem.lower().endswith(OCR_SUFFIX)}
    repair = OcrRepair(clean.values()) if 0 < len(clean) < len(works) else None
    return lambda file, text: repair(text) if repair and file not in clean else text
