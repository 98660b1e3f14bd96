"""A model's confident readings of unlabelled lines, as a dataset to train on."""

import json
import logging
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..data.loading import dataset_revision
from ..errors import InputError, OptionError
from ..files import file_states, read_text, require_new_folder, write_text
from ..imaging.sources import PageSource, list_sources
from ..models.tokenization_copiale import UNKNOWN
from ..reading.reader import PageReader
from ..synthesis.writing import Labelled, write_folder

logger = logging.getLogger(__name__)

LEAST_CONFIDENCE = 0.9
FEWEST_SYMBOLS = 5


def label_confident_lines(model: str, inputs: Sequence[Path], folder: Path) -> Path:
    """Lines or pages in, an image folder of model-labelled lines out. A finished one is kept, for a resume."""
    marker = folder.with_name("read-from.txt")
    sources = list_sources(inputs, folder.parent)
    scans = dict.fromkeys(path for source in sources if isinstance(source, PageSource) for path in source.paths)
    state = json.dumps([file_states(model), *map(file_states, scans)])
    if marker.exists():
        read_from, _, written = read_text(marker).partition("\n")
        if (folder / "metadata.jsonl").exists():
            if read_from == state:
                return folder
            if dataset_revision(folder) != written:
                raise OptionError(f"{folder}: may hold corrections, which would be lost; name a new output folder")
        shutil.rmtree(folder, ignore_errors=True)
    require_new_folder(folder)
    write_text(marker, "")
    count = len(list(write_folder(folder, _confident_lines(PageReader.load(model=model), sources))))
    if not count:
        shutil.rmtree(folder)
        raise InputError(f"{inputs[0]}: no line was read with a confidence of {LEAST_CONFIDENCE}; label a few first")
    logger.warning("%d lines were read with confidence, and are model-labelled in %s", count, folder)
    write_text(marker, f"{state}\n{dataset_revision(folder)}")
    return folder


def _confident_lines(reader: PageReader, sources: Sequence[PageSource | InputError]) -> Iterator[Labelled]:
    for page in reader.read_sources(sources, "auto"):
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
