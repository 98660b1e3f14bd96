"""The best division of symbols into a key's codes, with a few language-model contexts alive at each position."""

import numpy as np

from .automaton import COST_STEP, CUT, SKIP, read_unit
from .lanes import kernel


@kernel
def divide(
    cells: np.ndarray,
    last_letters: np.ndarray,
    spellings: np.ndarray,
    codes: np.ndarray,
    first_entry: np.ndarray,
    units: np.ndarray,
    weights: np.ndarray,
    skip_cost: float,
    width: int,
    margin: float,
    tokens: np.ndarray,
) -> tuple[float, int]:
    """Fill the end of `tokens` with the entries of the best path. Returns its score and where it begins.

    codes: (positions, longest), the code of each length that starts at a position; CUT if there is none.
    Code `c` has the entries from first_entry[c] to first_entry[c + 1], each with a unit and a log10 weight.
    A symbol is skipped only where no code fits. Paths more than `margin` behind the best are dropped.
    """
    positions, longest = codes.shape
    alive = np.zeros(positions + 1, np.int32)
    states = np.empty((positions + 1, width), np.int32)
    scores = np.empty((positions + 1, width), np.float64)
    entries = np.empty((positions + 1, width), np.int32)
    sources = np.empty((positions + 1, width), np.int32)
    alive[0], states[0, 0], scores[0, 0] = 1, 0, 0.0
    best = 0
    for at in range(positions + 1):
        if not alive[at]:
            continue
        best = 0
        for path in range(1, alive[at]):
            if scores[at, path] > scores[at, best]:
                best = path
        if at == positions:
            break
        floor, matched = scores[at, best] - margin, False
        for turn in range(longest + 1):
            if turn < longest:
                code, to = codes[at, turn], at + turn + 1
                if code < 0:
                    continue
                first, stop = first_entry[code], first_entry[code + 1]
                matched |= stop > first
            elif matched:
                break
            else:
                first, to = CUT if codes[at, 0] < 0 else SKIP, at + 1
                stop = first + 1
            for entry in range(first, stop):
                for path in range(alive[at]):
                    if scores[at, path] < floor:
                        continue
                    if entry >= 0:
                        state, cost = read_unit(
                            cells, last_letters, spellings, np.int64(states[at, path]), units[entry]
                        )
                        score = scores[at, path] + weights[entry] - cost * COST_STEP
                    else:
                        state, score = 0, scores[at, path] - (skip_cost if entry == SKIP else 0.0)
                    slot = 0
                    while slot < alive[to] and states[to, slot] != state:
                        slot += 1
                    if slot == width:
                        slot = 0
                        for other in range(1, width):
                            if scores[to, other] < scores[to, slot]:
                                slot = other
                    if slot == alive[to]:
                        alive[to] += 1
                    elif score <= scores[to, slot]:
                        continue
                    states[to, slot], scores[to, slot] = state, score
                    entries[to, slot], sources[to, slot] = entry, at * width + path
    at, path, begin = positions, best, positions
    while at:
        begin -= 1
        tokens[begin] = entries[at, path]
        at, path = divmod(sources[at, path], width)
    return scores[positions, best], begin
