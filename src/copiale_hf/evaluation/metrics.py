"""The metrics. Each is a ratio of two sums over lines, which is all that pooling and resampling need."""

import operator
import unicodedata
from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein

from ..errors import InputError, OptionError

METRICS = {
    "plaintext": ("cer", "wer", "ned", "token_accuracy"),
    "transcription": ("ser", "ned", "token_accuracy"),
}
ERROR_RATE = {kind: names[0] for kind, names in METRICS.items()}


def units(text: str, kind: str) -> Sequence[str]:
    """What is compared: the characters of plaintext in lower case, or the tokens of a transcription as they are."""
    if kind == "plaintext":
        return " ".join(unicodedata.normalize("NFC", text.lower()).split())
    return unicodedata.normalize("NFC", text).split()


def line_terms(predictions: Sequence[str], references: Sequence[str], kind: str = "plaintext") -> dict[str, np.ndarray]:
    """For each metric of this kind of text, each line's numerator and denominator: shape (lines, 2)."""
    if kind not in METRICS:
        raise OptionError(f"unknown kind of text {kind!r}; choose from {', '.join(METRICS)}")
    if len(predictions) != len(references):
        raise InputError(f"{len(predictions):,} predictions for {len(references):,} references")
    terms: dict[str, list[tuple[float, int]]] = {name: [] for name in METRICS[kind]}
    for prediction, reference in zip(predictions, references, strict=True):
        read, truth = units(prediction, kind), units(reference, kind)
        edits, longer = Levenshtein.distance(read, truth), max(len(read), len(truth))
        terms[ERROR_RATE[kind]].append((edits, len(truth)))
        terms["ned"].append((edits / (longer or 1), 1))
        terms["token_accuracy"].append((sum(map(operator.eq, read, truth)), longer))
        if "wer" in terms:
            true_words = str(truth).split()
            terms["wer"].append((Levenshtein.distance(str(read).split(), true_words), len(true_words)))
    return {name: np.array(pairs, float).reshape(-1, 2) for name, pairs in terms.items()}


def ratio(sums: np.ndarray) -> np.ndarray:
    """The metric from summed terms of shape (..., 2). Against empty references, an error rate counts insertions."""
    return sums[..., 0] / np.maximum(sums[..., 1], 1)


def score(predictions: Sequence[str], references: Sequence[str], kind: str = "plaintext") -> dict[str, float]:
    """`cer`, `wer`, `ned` and `token_accuracy` of plaintext; `ser`, `ned` and `token_accuracy` of transcriptions."""
    return {name: float(ratio(terms.sum(0))) for name, terms in line_terms(predictions, references, kind).items()}
