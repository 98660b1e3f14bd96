"""A clerk's habits, learned from one reading of the letter to guide the next."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import log10

from ...ciphers import Key
from .units import Unit

# How many observations the default habits are worth.
PRIOR_WEIGHT = 10


@dataclass(frozen=True)
class Habits:
    """The first four are costs, in log10 probability."""

    null_at_break: float = 0.5
    null_in_word: float = 1.5
    bare_break: float = 0.15
    doubling: float = 1.0
    open_codes: Mapping[str, int] = field(default_factory=dict)
    """How often each code that the key lacks was met."""
    codes_read: int = 0

    @classmethod
    def learn(cls, units: Sequence[Unit], key: Key) -> Habits:
        breaks = nulls_at_breaks = joints = nulls_in_words = doubles = 0
        last, null, gap = "", False, False
        for unit in units:
            gap |= unit.text.startswith(" ")
            if not unit.text.strip():
                null |= key.entry(unit.code).kind == "null"
                continue
            if gap:
                breaks, nulls_at_breaks = breaks + 1, nulls_at_breaks + null
            else:
                joints, nulls_in_words, doubles = joints + 1, nulls_in_words + null, doubles + (unit.text[0] == last)
            last, null, gap = unit.text[-1], False, unit.text.endswith(" ")
        return cls(
            _cost(nulls_at_breaks, breaks, cls.null_at_break),
            _cost(nulls_in_words, joints, cls.null_in_word),
            _cost(breaks - nulls_at_breaks, breaks, cls.bare_break),
            _cost(doubles, joints, cls.doubling),
            Counter(unit.code for unit in units if unit.status == "open"),
            len(units),
        )


def _cost(times: int, chances: int, default: float) -> float:
    return -log10((times + PRIOR_WEIGHT * 10**-default) / (chances + PRIOR_WEIGHT))
