"""A model's confident readings of unlabelled lines, as a dataset to train on."""

import json
import logging
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..errors import InputError
from ..files import file_states, read_text, write_text
from ..models.tokenization_copiale import UNKNOWN
from ..reading.reader import PageReader
from ..synthesis.writing import Labelled, write_folder

logger = logging.getLogger(__name__)

LEAST_CONFIDENCE = 0.9
FEWEST_SYMBOLS = 5


def label_confident_lines(model: str, inputs: Sequence[Path], folder: Path) -> Path:
    """Lines or pages in, an image folder of model-labelled lines out. A finished one is kept, for a resume."""
    marker = folder.with_name("read-from.json")
    state = json.dumps([file_states(model), *map(file_states, inputs)])
    if marker.exists() and read_text(marker) == state:
        return folder
    if marker.exists():
        marker.write_text("")
        shutil.rmtree(folder, ignore_errors=True)
    write_text(marker, "")
    count = len(list(write_folder(folder, _confident_lines(PageReader.load(model=model), inputs))))
    if not count:
        raise InputError(f"{inputs[0]}: no line was read with a confidence of {LEAST_CONFIDENCE}; label a few first")
    logger.warning("%d lines were read with confidence, and are model-labelled in %s", count, folder)
    write_text(marker, state)
    return folder


def _confident_lines(reader: PageReader, inputs: Sequence[Path]) -> Iterator[Labelled]:
    for page in reader.stream(inputs):
        if isinstance(page, InputError):
            logger.warning("%s", page)
            continue
        for line, crop in zip(page.lines, page.crops(), strict=True):
            tokens = [symbol.token for symbol in line.symbols or ()]
            if (
                not line.flag
                and line.confidence >= LEAST_CONFIDENCE
                and len(tokens) >= FEWEST_SYMBOLS
                and UNKNOWN not in tokens
            ):
                yield crop, {"transcription": line.transcription, "source": f"{page.source}, line {line.number}"}
