"""The model file: a NumPy archive with a JSON header and the counts of a spaced model, an unspaced one, or both."""

import json
import zlib
from dataclasses import asdict
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.lib.npyio import NpzFile

from ..errors import InputError
from ..files import StrPath, replacing
from .counts import Level
from .model import NgramModel
from .profiles import profile_from_settings

FORMAT_VERSION = 1
VARIANTS = {True: "spaced", False: "unspaced"}


def _to_planes(numbers: np.ndarray) -> np.ndarray:
    """One row for each byte of the numbers, lowest first: rows of like bytes compress far better."""
    width = (int(numbers.max()).bit_length() + 7) // 8 or 1
    return np.ascontiguousarray(numbers.astype("<u8").view(np.uint8).reshape(-1, 8).T[:width])


def _from_planes(planes: np.ndarray) -> np.ndarray:
    numbers = planes[-1].astype(np.int64)
    for plane in planes[-2::-1]:
        numbers <<= 8
        numbers |= plane
    return numbers


def save_language(path: StrPath, *models: NgramModel) -> None:
    """Write the counts of one model, or of a spaced and an unspaced model with the same profile."""
    header = {
        "version": FORMAT_VERSION,
        "profile": asdict(models[0].profile),
        "smoothing": models[0].smoothing,
        "orders": {VARIANTS[model.spaced]: model.order for model in models},
    }
    arrays: dict[str, Any] = {"header": np.frombuffer(json.dumps(header).encode(), np.uint8)}
    for model in models:
        for length, level in enumerate(model.levels, 1):
            prefix = f"{VARIANTS[model.spaced]}_{length}"
            arrays[f"{prefix}_followers"] = _to_planes(np.bincount(level.context))
            arrays[f"{prefix}_symbols"] = _to_planes(level.symbol)
            arrays[f"{prefix}_counts"] = _to_planes(level.count)
            if level.weight is not None:
                arrays[f"{prefix}_weights"] = _to_planes(level.weight)
    with replacing(path) as scratch, scratch.open("wb") as file:
        np.savez_compressed(file, **arrays)


def read_language(path: StrPath, spaced: bool, smoothing: str | None = None) -> NgramModel:
    try:
        with Path(path).open("rb") as file, NpzFile(file) as archive:
            header = json.loads(archive["header"].tobytes())
            if header["version"] != FORMAT_VERSION:
                raise InputError(
                    f"{path}: a language model of version {header['version']}; this program reads version 1"
                )
            variant = VARIANTS[spaced]
            if variant not in header["orders"]:
                raise InputError(f"{path}: this file has no {variant} model; `copiale lm` writes both kinds")
            profile = profile_from_settings(header["profile"], path)
            levels = [_read_level(archive, f"{variant}_{n + 1}") for n in range(header["orders"][variant])]
            stored_smoothing = header["smoothing"]
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except (BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"{path}: not a language model, or a damaged one; `copiale lm` builds one") from error
    return NgramModel(profile, levels, spaced, smoothing or stored_smoothing)


def _read_level(archive: NpzFile, prefix: str) -> Level:
    followers, symbols, counts = (
        _from_planes(archive[f"{prefix}_{part}"]) for part in ("followers", "symbols", "counts")
    )
    if not followers.sum() == len(symbols) == len(counts):
        raise ValueError("the arrays of a level differ in length")
    weights = _from_planes(archive[f"{prefix}_weights"]) if f"{prefix}_weights" in archive else None
    return Level(np.repeat(np.arange(len(followers)), followers), symbols, counts, weights)
