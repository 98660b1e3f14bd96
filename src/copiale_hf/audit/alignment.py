"""Matching a line's tokens to spans of its ink by dynamic programming."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from .spans import Spans

NO_INK_COST = 7.5
NONE = -1


@dataclass(frozen=True)
class Alignment:
    cost: float
    steps: np.ndarray  # (steps, 2): token and span, in reading order; either may be NONE


def align(spans: Spans, match_costs: np.ndarray, stray_costs: np.ndarray, cleartext: np.ndarray) -> Alignment:
    """The cheapest way through the line.

    `match_costs` is (tokens, spans), and `stray_costs` (spans,) is the price of leaving a span without a token.
    A token marked in `cleartext` takes any number of spans, each at its match cost.
    """
    costs, came_by = _fill(
        spans.starts, spans.ends, len(spans.line.areas), match_costs, stray_costs, cleartext, NO_INK_COST
    )
    token, cut = len(cleartext), len(spans.line.areas)
    steps = []
    while token or cut:
        span, advanced = came_by[token, cut].tolist()
        token -= advanced
        is_in_cleartext = token < len(cleartext) and cleartext[token]
        steps.append((token if advanced or is_in_cleartext else NONE, span))
        if span != NONE:
            cut = spans.starts[span]
    return Alignment(float(costs[-1, -1]), np.array(steps[::-1], np.intp).reshape(-1, 2))


@njit(cache=True)
def _fill(
    starts: np.ndarray,
    ends: np.ndarray,
    pieces: int,
    match: np.ndarray,
    stray: np.ndarray,
    cleartext: np.ndarray,
    no_ink: float,
) -> tuple[np.ndarray, np.ndarray]:
    """The cost of having used so many tokens and pieces, and the last step: its span, and whether it ended a token."""
    tokens = len(cleartext)
    costs = np.full((tokens + 1, pieces + 1), np.inf)
    came_by = np.zeros((tokens + 1, pieces + 1, 2), np.int32)
    costs[0, 0] = 0
    for token in range(tokens + 1):
        is_clear = token < tokens and cleartext[token]
        for span in range(len(starts)):
            cost = costs[token, starts[span]] + (match[token, span] if is_clear else stray[span])
            if cost < costs[token, ends[span]]:
                costs[token, ends[span]] = cost
                came_by[token, ends[span], 0], came_by[token, ends[span], 1] = span, 0
        if token == tokens:
            break
        for cut in range(pieces + 1):
            costs[token + 1, cut] = costs[token, cut] + (0 if is_clear else no_ink)
            came_by[token + 1, cut, 0], came_by[token + 1, cut, 1] = NONE, 1
        for span in range(0 if is_clear else len(starts)):
            cost = costs[token, starts[span]] + match[token, span]
            if cost < costs[token + 1, ends[span]]:
                costs[token + 1, ends[span]] = cost
                came_by[token + 1, ends[span], 0] = span
    return costs, came_by
