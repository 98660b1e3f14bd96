"""Glyphs from a folder of labelled symbol crops."""

import json
import unicodedata
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np

from ..errors import InputError
from ..files import read_text
from ..imaging.opening import IMAGE_SUFFIXES, open_image
from .fitting import FixedGlyphs, fit_glyphs


def load_crops(folder: Path) -> FixedGlyphs:
    """Crops are labelled by `metadata.jsonl` (`file_name`, `token`), or lie in a subfolder named for their symbol."""
    inks = defaultdict(list)
    for file, token in _labels(folder):
        if len(token.split()) != 1:
            raise InputError(f"{file}: the label {token!r} is not one symbol's name, which has no spaces")
        inks[unicodedata.normalize("NFC", token.strip())].append(_ink(file))
    if not inks:
        raise InputError(f"{folder}: no labelled crops: it needs metadata.jsonl, or a subfolder for each symbol")
    return fit_glyphs(inks)


def _labels(folder: Path) -> list[tuple[Path, str]]:
    metadata = folder / "metadata.jsonl"
    if not metadata.exists():
        files = sorted(file for file in folder.glob("[!.]*/[!.]*") if file.suffix.lower() in IMAGE_SUFFIXES - {".pdf"})
        return [(file, file.parent.name) for file in files]
    labels = []
    for number, line in enumerate(read_text(metadata).split("\n"), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line, parse_int=str, parse_float=str)
            labels.append((folder / row["file_name"], row["token"].strip()))
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(f"{metadata}, line {number}: not a JSON object with file_name and token") from error
    return labels


def _ink(file: Path) -> np.ndarray:
    gray = open_image(file)
    threshold, light = cv2.threshold(gray, 0, 1, cv2.THRESH_OTSU)
    if light.all() or not light.any():
        raise InputError(f"{file}: no ink in this crop")
    paper, pen = float(np.median(gray[light > 0])), float(np.median(gray[light == 0]))
    if light.mean() < 0.3 and light[[0, -1]].mean() < 0.3:
        paper, pen = pen, paper
    return ((gray - np.float32(paper)) * (255 / (pen - paper))).clip(0, 255).astype(np.uint8)
