"""How well a model predicts text that it has not seen, against shuffled text and a unigram model."""

import random
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from .building import normalized_rows, unique_rows
from .model import NgramModel
from .profiles import BOUNDARY, Profile

HELD_OUT_ROWS = 200
SHORTEST_AUDITED_ROW = 11
_PIECE = re.compile(r"\S(?:.{0,398}\S)?(?= |$)|\S{400}")


@dataclass(frozen=True)
class RowSplit:
    train: list[str]
    held_out: list[str]
    duplicates: int


@dataclass(frozen=True)
class Audit:
    rows: int
    symbols: int
    mean_log10: dict[str, float]
    """Per symbol, for `original`, `shuffled_words`, `shuffled_letters` and `unigram`."""
    original_preferred: dict[str, int]
    """In how many rows the original scores higher than each of the others."""

    @property
    def perplexity(self) -> dict[str, float]:
        return {name: 10**-mean for name, mean in self.mean_log10.items()}


def short_rows(rows: Iterable[str]) -> list[str]:
    """The rows in pieces of at most 400 characters, so that a text without line breaks can be split too."""
    return [piece for row in rows for piece in _PIECE.findall(row)]


def hold_out(texts: Iterable[str], profile: Profile, seed: int = 1) -> RowSplit:
    """Drop repeated rows, and only then reserve 200 at random (a tenth at most) for the audit."""
    everything = [row for text in texts for row in normalized_rows(text, profile)]
    rows = unique_rows(everything, set())
    pieces = unique_rows(short_rows(rows), set())
    if not pieces:
        raise InputError("the texts hold no letters of the alphabet")
    long_enough = [index for index, piece in enumerate(pieces) if len(piece) >= SHORTEST_AUDITED_ROW]
    drawn = random.Random(seed).sample(long_enough, min(HELD_OUT_ROWS, len(long_enough) // 10))
    # A row that another edition breaks at other places is no unseen text either.
    letters = "".join(pieces).replace(BOUNDARY, "")
    unseen = {index for index in drawn if letters.count(pieces[index].replace(BOUNDARY, "")) == 1}
    train = [piece for index, piece in enumerate(pieces) if index not in unseen]
    return RowSplit(train, [pieces[index] for index in sorted(unseen)], len(everything) - len(rows))


def audit_model(model: NgramModel, rows: Sequence[str], seed: int = 2) -> Audit:
    """Score normalised rows, each from the empty context. Scores are summed over symbols before averaging."""
    shuffler, rng = random.Random(seed), np.random.default_rng(seed)
    unigram = model.dense(1)
    totals, symbols = [], 0
    for row in rows:
        words, original = row.split(), model.encode(row)
        shuffled_words = model.encode(BOUNDARY.join(shuffler.sample(words, len(words))))
        scores = [model.log_probabilities(text).sum() for text in (original, shuffled_words, rng.permutation(original))]
        totals.append([*scores, unigram[original].sum()])
        symbols += len(original)
    if not symbols:
        raise InputError("the texts hold no letters of the model's alphabet")
    names = ("original", "shuffled_words", "shuffled_letters", "unigram")
    by_name = dict(zip(names, np.array(totals).T, strict=True))
    return Audit(
        len(rows),
        symbols,
        {name: float(total.sum() / symbols) for name, total in by_name.items()},
        {name: int((by_name["original"] > by_name[name]).sum()) for name in names[1:]},
    )
