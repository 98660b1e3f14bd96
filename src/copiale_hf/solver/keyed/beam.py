"""The beam search over a lattice of codes, which places word breaks as it goes."""

from typing import NamedTuple

import numpy as np
from numba import njit

from .codebook import BREAK, LETTERS, REPEAT, SILENT, WORD, Options

# What precedes a position.
NOTHING, WORD_GAP, CLEARTEXT = range(3)
# The columns of a hypothesis. LAST is the last letter: 0 after a word break, SILENT after one that the model omits.
STATE, LAST, PARENT, EDGE, OPTION, SPACED = range(6)
MISPLACED_REPEAT = 4.0


class Lattice(NamedTuple):
    first_edge: np.ndarray
    """[position + 1]: edges are sorted by where they start, then by cost."""
    length: np.ndarray
    code: np.ndarray
    cost: np.ndarray
    before: np.ndarray
    """[position]: NOTHING, WORD_GAP or CLEARTEXT."""
    break_cost: np.ndarray
    """[position]: the cost of a word break that the cipher does not show."""


@njit(cache=True, nogil=True)
def best_path(
    lattice: Lattice,
    options: Options,
    log10p: np.ndarray,
    next_state: np.ndarray,
    doubling_cost: float,
    start: np.ndarray,
    width: int,
    margin: float,
) -> tuple[np.ndarray, float]:
    """The best path's hypotheses, in order, and its score. `start` holds a STATE and a LAST.

    `doubling_cost` is negative if the model spells doubled letters out.
    """
    positions = len(lattice.before)
    # A ring of beams for the positions ahead, and one more for codes that take no symbol.
    ring = 2
    for length in lattice.length:
        ring = max(ring, length + 1)
    beams = np.zeros((ring + 1, width, 6), np.int32)
    scores = np.zeros((ring + 1, width))
    sizes = np.zeros(ring + 1, np.int64)
    floors = np.full(ring + 1, -np.inf)
    history = np.empty((2 * width * (positions + 1), 6), np.int32)
    live_scores = np.empty(2 * width)
    word_start = next_state[0, 0]
    beams[0, 0, STATE], beams[0, 0, LAST], beams[0, 0, PARENT], sizes[0] = start[STATE], start[LAST], -1, 1
    used = live = 0
    for position in range(positions + 1):
        live = used
        # Round one tries the codes that repair supplies whole; round two, with their results too, all the others.
        for slot in (position % ring, ring):
            for index in range(sizes[slot]):
                if scores[slot, index] >= floors[slot]:
                    for column in range(6):
                        history[used, column] = beams[slot, index, column]
                    live_scores[used - live] = scores[slot, index]
                    used += 1
            sizes[slot], floors[slot] = 0, -np.inf
            if position == positions:
                break
            best = -np.inf
            for index in range(used - live):
                best = max(best, live_scores[index])
            if slot != ring:
                floors[ring] = best - margin
            before = lattice.before[position]
            for edge in range(lattice.first_edge[position], lattice.first_edge[position + 1]):
                if (lattice.length[edge] > 0) != (slot == ring):
                    continue
                target = (position + lattice.length[edge]) % ring if slot == ring else ring
                for option in range(options.first[lattice.code[edge]], options.first[lattice.code[edge] + 1]):
                    cost, action = lattice.cost[edge] + options.cost[option], options.action[option]
                    if best - cost < floors[target]:
                        continue
                    must_break = before != NOTHING or action in (BREAK, WORD)
                    for parent in range(live, used):
                        for spaced in range(2):
                            score = live_scores[parent - live] - cost
                            if score < floors[target]:
                                break
                            state, last = history[parent, STATE], history[parent, LAST]
                            if spaced and (must_break or action != LETTERS or last <= 0):
                                break
                            score -= lattice.break_cost[position] if spaced else 0.0
                            if (spaced or must_break) and last != 0:
                                score, state, last = score + log10p[state, 0], next_state[state, 0], 0
                            if before == CLEARTEXT or action == WORD:
                                state = word_start
                            if action == REPEAT and last <= 0:
                                score -= MISPLACED_REPEAT
                            elif action == REPEAT and doubling_cost < 0:
                                score, state = score + log10p[state, last], next_state[state, last]
                            for at in range(options.first_letter[option], options.first_letter[option + 1]):
                                letter = options.letters[at]
                                if letter == last and doubling_cost >= 0:
                                    score -= doubling_cost
                                elif letter != SILENT:
                                    score, state = score + log10p[state, letter], next_state[state, letter]
                                last = letter
                            if score >= floors[target]:
                                row = _make_room(beams, scores, sizes, floors, target, state, last, score, margin)
                                if row >= 0:
                                    beams[target, row, PARENT], beams[target, row, EDGE] = parent, edge
                                    beams[target, row, OPTION], beams[target, row, SPACED] = option, spaced
    winner = live
    for parent in range(live, used):
        if live_scores[parent - live] > live_scores[winner - live]:
            winner = parent
    return _trace(history, winner), live_scores[winner - live]


@njit(cache=True, nogil=True)
def _make_room(
    beams: np.ndarray,
    scores: np.ndarray,
    sizes: np.ndarray,
    floors: np.ndarray,
    slot: int,
    state: int,
    last: int,
    score: float,
    margin: float,
) -> int:
    """The row that a new hypothesis takes: that of a worse one with its context, a free one, or the worst; or -1."""
    row = 0
    for index in range(sizes[slot]):
        if beams[slot, index, STATE] == state and beams[slot, index, LAST] == last:
            row = index
            break
        if scores[slot, index] < scores[slot, row]:
            row = index
    else:
        if sizes[slot] < scores.shape[1]:
            row = sizes[slot]
            sizes[slot] += 1
            scores[slot, row] = -np.inf
        else:
            floors[slot] = max(floors[slot], scores[slot, row])
    if score <= scores[slot, row]:
        return -1
    scores[slot, row], beams[slot, row, STATE], beams[slot, row, LAST] = score, state, last
    floors[slot] = max(floors[slot], score - margin)
    return row


@njit(cache=True, nogil=True)
def _trace(history: np.ndarray, winner: int) -> np.ndarray:
    steps, at = 0, winner
    while history[at, PARENT] >= 0:
        steps, at = steps + 1, history[at, PARENT]
    path = np.empty((steps, 6), np.int32)
    for step in range(steps - 1, -1, -1):
        for column in range(6):
            path[step, column] = history[winner, column]
        winner = history[winner, PARENT]
    return path
