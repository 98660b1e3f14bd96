"""What it costs, in log10 probability, to read a symbol as something else than was transcribed.

The figures for repair are those of Simon Klee, "The Farnese letter" (2026).
"""

from collections.abc import Sequence
from math import log10

import numpy as np

from ...ciphers import Symbol, split_marks

FILL = 0.3
ALTERNATIVE = 0.5
DOUBTFUL_LOOK_ALIKE = 1.0
LOOK_ALIKE = 3.0
OTHER_SYMBOL = 6.0
SUPPLY_MARK = 3.0
IGNORE_MARK = {"^.": 3.0, "\u0307": 3.0, "^,": 2.0}
IGNORE_OTHER_MARK = 1.0
INSERT_OR_DROP = 5.0
DEAREST_CODE = 9.0
"""No code is read at a higher cost of changes than this."""

LOOK_ALIKES = {digit: group for group in ("12", "357", "089") for digit in group}
DOT = "^."
LIKE_A_DOT = ("^,", "\u0307")
"""A quick pen draws a dot as a comma, and Unicode has a dot of its own."""


def reading_costs(symbols: Sequence[Symbol], names: Sequence[str], repair: bool, undivided: bool) -> np.ndarray:
    """[symbol, name]: the cost of reading the symbol as the one of that name; infinite where it is not allowed."""
    texts, marks = zip(*map(split_marks, names), strict=True)
    text_ids = {text: index for index, text in enumerate(dict.fromkeys(texts))}
    mark_ids = {mark: index for index, mark in enumerate(dict.fromkeys(marks))}
    text_of, mark_of = np.array([text_ids[text] for text in texts]), np.array([mark_ids[mark] for mark in marks])
    in_key = {mark for group in marks for mark in group}
    costs = np.empty((len(symbols), len(names)), np.float32)
    for row, symbol in zip(costs, symbols, strict=True):
        by_text = np.full(len(text_ids), FILL if symbol.unreadable else OTHER_SYMBOL if repair else np.inf)
        for text, cost in _text_costs(symbol, repair).items():
            if text in text_ids:
                by_text[text_ids[text]] = cost
        by_marks = np.array([_mark_cost(symbol, wanted, in_key, repair, undivided) for wanted in mark_ids])
        row[:] = by_text[text_of] + by_marks[mark_of]
    return costs


def caution(names: Sequence[str]) -> float:
    """The factor on all costs. They are made for ten digits; among more symbols, each single slip is less likely."""
    return 1 + 0.5 * log10(max(len({split_marks(name)[0] for name in names}) / 10, 1))


def change_kind(symbol: Symbol, name: str) -> str:
    text, _ = split_marks(name)
    if symbol.unreadable:
        return "fill"
    if text == symbol.text:
        return "mark"
    kinds = {ALTERNATIVE: "alternative", DOUBTFUL_LOOK_ALIKE: "look-alike", LOOK_ALIKE: "look-alike"}
    return kinds.get(_text_costs(symbol, True).get(text, OTHER_SYMBOL), "other symbol")


def makes_a_code(mark: str, in_key: set[str]) -> bool:
    """Dots set codes apart even where the key has yet to learn of them; other marks only if it uses them."""
    return mark in in_key or meant_mark(mark, in_key) == DOT


def meant_mark(mark: str, in_key: set[str]) -> str:
    return DOT if mark in LIKE_A_DOT and mark not in in_key else mark


def _text_costs(symbol: Symbol, repair: bool) -> dict[str, float]:
    costs: dict[str, float] = {}
    if repair:
        alike = LOOK_ALIKES.get(symbol.text, "")
        costs |= dict.fromkeys(alike, DOUBTFUL_LOOK_ALIKE if symbol.doubtful else LOOK_ALIKE)
        costs |= {split_marks(name)[0]: ALTERNATIVE for name in symbol.alternatives}
    return costs | {symbol.text: 0.0}


def _mark_cost(symbol: Symbol, wanted: tuple[str, ...], in_key: set[str], repair: bool, undivided: bool) -> float:
    missing, cost = list(wanted), 0.0
    for mark in symbol.marks:
        meant = meant_mark(mark, in_key)
        if meant in missing:
            missing.remove(meant)
        elif repair or (undivided and not makes_a_code(mark, in_key)):
            cost += IGNORE_MARK.get(mark, IGNORE_OTHER_MARK)
        else:
            return np.inf
    if missing and not repair:
        return np.inf
    return cost + SUPPLY_MARK * len(missing)
