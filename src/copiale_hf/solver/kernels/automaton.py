"""A language model as one table lookup a letter, and the reading of a plaintext unit through it."""

from typing import Any

import numpy as np

from .lanes import inlined, kernel

COST_BITS = 10
COST_MASK = (1 << COST_BITS) - 1
COST_STEP = 1 / 64
"""A cell holds the next state above COST_BITS of -log10 probability."""

CUT, SKIP = -1, -2
"""In a text of tokens: the end of a fragment, and a symbol that no code accounts for."""
OPENS, REPEATS = -1, -2
"""Lengths in a spelling: an unknown word, after which the context is lost; and the last letter once more."""
STRAY_REPEAT_STEPS = 128
"""What a doubling sign costs where no letter precedes it."""


@kernel
def pack_automaton(
    scores: np.ndarray, next_state: np.ndarray, doubling_costs: np.ndarray, cells: np.ndarray, last_letters: np.ndarray
) -> None:
    """A letter with a doubling cost may follow itself at that cost, which leaves the context as it was."""
    for state in range(len(scores)):
        for letter in range(scores.shape[1]):
            last_letters[next_state[state, letter]] = letter
            cost = min(int(0.5 - scores[state, letter] / COST_STEP), COST_MASK)
            cells[state, letter] = next_state[state, letter] << COST_BITS | cost
    for state in range(1, len(scores)):
        if doubling_costs[last_letters[state]]:
            cells[state, last_letters[state]] = state << COST_BITS | int(
                doubling_costs[last_letters[state]] / COST_STEP
            )


@inlined
def read_unit(
    cells: np.ndarray, last_letters: np.ndarray, spellings: np.ndarray, state: int, unit: int
) -> tuple[int, int]:
    """The next state, and the cost in steps. A row of `spellings` is a length and then the letters."""
    length = spellings[unit, 0]
    if length == OPENS:
        return 0, 0
    cost = STRAY_REPEAT_STEPS if length == REPEATS and last_letters[state] == 0 else 0
    for place in range(1, 2 if length == REPEATS else length + 1):
        cell: Any = np.int64(cells[state, last_letters[state] if length == REPEATS else spellings[unit, place]])
        state = cell >> COST_BITS
        cost += cell & COST_MASK
    return state, cost
