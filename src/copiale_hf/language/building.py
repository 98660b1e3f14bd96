"""From running text to rows without duplicates, and from rows to a model."""

from collections.abc import Iterable, Sequence

import numpy as np

from ..errors import InputError, OptionError
from .counts import count_ngrams
from .model import NgramModel, encode_exactly
from .profiles import BOUNDARY, Profile
from .smoothing import DEFAULT_SMOOTHING

MAX_ORDER = 8


def default_order(spaced: bool) -> int:
    """Spaces take up room in the context, so the spaced model looks one symbol further back."""
    return 6 if spaced else 5


def normalized_rows(text: str, profile: Profile) -> list[str]:
    """The lines of a text in the profile's spelling."""
    return [row for line in text.splitlines() if (row := profile.normalize(line))]


def unique_rows(rows: Iterable[str], seen: set[str]) -> list[str]:
    """The rows whose letters, spaces aside, are not in `seen`, which gains them."""
    unique = []
    for row in rows:
        letters = row.replace(BOUNDARY, "")
        if letters not in seen:
            seen.add(letters)
            unique.append(row)
    return unique


def model_from_rows(
    weighted_rows: Sequence[tuple[Sequence[str], float]],
    profile: Profile,
    spaced: bool,
    order: int | None = None,
    smoothing: str = DEFAULT_SMOOTHING,
) -> NgramModel:
    order = default_order(spaced) if order is None else order
    if not 1 <= order <= MAX_ORDER:
        raise OptionError(f"the order must be from 1 to {MAX_ORDER}, not {order}")
    if not all(0 < weight < np.inf for _, weight in weighted_rows):
        raise OptionError("the weight of a text must be a number above 0")
    streams = [
        "".join(BOUNDARY + (row if spaced else row.replace(BOUNDARY, "")) for row in rows) for rows, _ in weighted_rows
    ]
    if not any(streams):
        raise InputError("the texts hold no letters of the alphabet")
    symbols = encode_exactly("".join(streams), profile.alphabet)
    weights = np.repeat([float(weight) for _, weight in weighted_rows], [len(stream) for stream in streams])
    weights /= weights.min()
    return NgramModel(profile, count_ngrams(symbols, weights, len(profile.alphabet), order), spaced, smoothing)


def build_language(
    texts: Iterable[str | tuple[str, float]],
    profile: Profile | None = None,
    *,
    spaced: bool,
    order: int | None = None,
    smoothing: str = DEFAULT_SMOOTHING,
) -> NgramModel:
    """A model of all of `texts`, each a string or a (string, weight) pair; repeated lines count once.

    A text ten times as heavy as the lightest has ten times its say. Without a profile, the texts give the alphabet.
    """
    weighted = [
        (text, 1.0) if isinstance(text, str) else text for text in ([texts] if isinstance(texts, str) else texts)
    ]
    profile = profile or Profile.from_texts(text for text, _ in weighted)
    seen: set[str] = set()
    heaviest_first = sorted(weighted, key=lambda pair: -pair[1])
    rows = [(unique_rows(normalized_rows(text, profile), seen), weight) for text, weight in heaviest_first]
    return model_from_rows(rows, profile, spaced, order, smoothing)
