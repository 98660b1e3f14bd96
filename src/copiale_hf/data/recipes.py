"""The synthetic datasets, and the lines of text that they are made of."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..ciphers import Key
from ..errors import InputError, OptionError
from ..language import SHIPPED_LANGUAGES, SPLITS, load_language, read_corpus
from ..language.corpus import read_works
from .tables import TABLE_SUFFIXES


@dataclass(frozen=True)
class Recipe:
    text: str
    """Under the data folder's `corpora/`."""
    lines: int
    length: tuple[int, int] = (12, 40)
    test_only: bool = False

    def sizes(self, lines: int | None, splits: Sequence[str] = ()) -> dict[str, int]:
        """Rows for each split wanted, out of `lines` shared 80/10/10."""
        total = self.lines if lines is None else lines
        tenth = total // 10
        sizes = {"test": total} if self.test_only else dict(zip(SPLITS, (total - 2 * tenth, tenth, tenth), strict=True))
        if unknown := [split for split in splits if split not in sizes]:
            raise OptionError(f"no split {unknown[0]!r} in this dataset; it has {', '.join(sizes)}")
        sizes = {split: size for split, size in sizes.items() if split in (splits or sizes)}
        if min(sizes.values()) < 1:
            raise OptionError(f"{total} lines leave a split empty; ask for at least 10")
        return sizes


RECIPES = {
    "faust": Recipe("de", 115_000),
    "novalis": Recipe("de-unseen", 1_300, test_only=True),
    "faust-3-12": Recipe("de", 10_000, (3, 12)),
    "faust-12-40": Recipe("de", 10_000),
    "faust-40-70": Recipe("de", 10_000, (40, 70)),
    "english-20k": Recipe("en/dickens-great-expectations.txt", 20_000),
    "english-8k": Recipe("en/doyle-sherlock.txt", 8_000),
}


def cut_lines(text: str, length: tuple[int, int], rng: np.random.Generator) -> Iterator[str]:
    """Consecutive lines that never overlap, broken between words where the range of lengths allows it."""
    shortest, longest = length
    start = 0
    for wanted in rng.integers(shortest, longest, len(text) // shortest + 1, endpoint=True).tolist():
        end = text.find(" ", start + wanted, start + longest + 1)
        if end < 0:
            end = text.rfind(" ", start + shortest, start + wanted)
        if end < 0:
            end = start + wanted
        line = text[start:end].strip()
        if len(line) >= shortest:
            yield line
        start = end + (text[end : end + 1] == " ")
        if start >= len(text):
            return


def choose_lines(
    sources: Sequence[str], sizes: Mapping[str, int], length: tuple[int, int], key: Key, seed: int, whole: bool = False
) -> dict[str, list[str]]:
    """Different lines for each split, from that split's part of each work, or with `whole` from all of it.

    From files, a split's lines depend on no other split's size, and a smaller set is the start of a larger one.
    """
    works = _works(sources, sizes, length, seed, whole)
    taken: set[str] = set()
    chosen: dict[str, list[str]] = {}
    for split in reversed(SPLITS):
        if chosen.keys() >= sizes.keys():
            break
        rng = np.random.default_rng([seed, SPLITS.index(split)])
        # Spaces first: a comma that the key lacks must not glue two words together.
        texts = (key.writable(re.sub(r"[\s,;]+", " ", work)) for work in works[split])
        lines = [
            line
            for line in dict.fromkeys(cut for text in texts for cut in cut_lines(text, length, rng))
            if line not in taken
        ]
        taken.update(lines)
        if len(lines) < sizes.get(split, 0):
            raise InputError(
                f"{', '.join(sources)}: enough text for {len(lines):,} different {split} lines, "
                f"not {sizes[split]:,}; add text or ask for fewer lines"
            )
        chosen[split] = [lines[index] for index in rng.permutation(len(lines))[: sizes.get(split, 0)]]
    return {split: chosen[split] for split in sizes}


def _works(
    sources: Sequence[str], sizes: Mapping[str, int], length: tuple[int, int], seed: int, whole: bool
) -> dict[str, list[str]]:
    """A language code stands for text that its model makes up."""
    files = [Path(source) for source in sources if source not in SHIPPED_LANGUAGES]
    for file in files:
        if file.suffix.lower() in {*TABLE_SUFFIXES, ".parquet"} - {".txt"}:
            raise InputError(f"{file}: --text takes running text; `copiale synth` draws lines from a dataset")
    works = {split: read_works(files) for split in sizes} if whole else read_corpus(files)
    for language in (source for source in sources if source in SHIPPED_LANGUAGES):
        for split, size in sizes.items():
            rng = np.random.default_rng([seed, SPLITS.index(split)])
            works[split].append(load_language(language, spaced=True).sample(2 * (size + 10) * length[1], rng))
    return works
