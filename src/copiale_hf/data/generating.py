"""A generator whose text may come from datasets as well as from text files."""

from pathlib import Path

from ..language import SHIPPED_LANGUAGES
from ..synthesis import LineGenerator, SynthesisSettings
from ..synthesis.texts import RANDOM
from .sources import is_packed, open_rows, split_names

_TEXT_SUFFIXES = {".txt", ".npz", ".md"}


def open_generator(settings: SynthesisSettings) -> LineGenerator:
    """Of a dataset with several splits, the text of `settings.split` is used, or else that of `train`."""
    labels = {}
    for source in filter(_is_dataset, settings.texts):
        splits = split_names(source)
        rows = open_rows(source, splits[0] if len(splits) == 1 else settings.split or "train")
        labels[source] = [(row["transcription"], row["plaintext"]) for row in rows]
    return LineGenerator(settings, labels)


def _is_dataset(source: str) -> bool:
    path = Path(source)
    if source in (RANDOM, *SHIPPED_LANGUAGES) or path.suffix.lower() in _TEXT_SUFFIXES:
        return False
    if path.is_dir():
        return is_packed(source) or any(path.rglob("metadata.*")) or any(path.rglob("*.gt.txt"))
    return bool(path.suffix) or not path.exists()
