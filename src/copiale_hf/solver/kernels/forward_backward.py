"""Expected uses of each code for each letter, summed over every division of the symbols into codes."""

import numpy as np

from .lanes import WIDTH, filled, kernel, lanes_above, larger, load, lowest_bit, store, total

PRUNE_BELOW = 2e-4
FLOOR = 1e-12
"""Keeps dying states from turning denormal, which is slow."""


@kernel
def count_expected_uses(
    codes: np.ndarray,
    spans: np.ndarray,
    opening: np.ndarray,
    transitions: np.ndarray,
    emissions: np.ndarray,
    nulls: np.ndarray,
    letter_counts: np.ndarray,
    null_counts: np.ndarray,
) -> float:
    """Add the uses in each (start, end) of `spans` to the counts, and return the log10 likelihood.

    codes: (positions, longest) gives the code of each length that starts at a position, or -1.
    A state is a row and a lane: the last letter but one, and the last. A bigram model has a single row.
    opening: (rows, WIDTH). transitions: (rows * WIDTH, WIDTH). emissions: (codes, WIDTH), P(code | letter).
    """
    rows, longest = len(opening), codes.shape[1]
    size = 0
    for span in range(len(spans)):
        size = max(size, spans[span, 1] - spans[span, 0] + 1)
    forward = np.empty((size * rows, WIDTH), np.float32)
    predicted = np.empty((size * rows, WIDTH), np.float32)
    backward = np.empty(((longest + 1) * rows, WIDTH), np.float32)
    ahead = np.empty((rows, WIDTH), np.float32)
    scales = np.empty(size, np.float32)
    row_mask = WIDTH - 1 if rows > 1 else 0
    likelihood = 0.0
    for span in range(len(spans)):
        start, length = spans[span, 0], spans[span, 1] - spans[span, 0]
        for at in range(length + 1):
            here = at * rows
            mass = filled(0.0)
            for row in range(rows):
                arriving = load(opening, row) if at == 0 else filled(0.0)
                scale = np.float32(1)
                for back in range(1, min(at, longest) + 1):
                    code, there = codes[start + at - back, back - 1], here - back * rows + row
                    if code >= 0:
                        by_letter = load(predicted, there) * load(emissions, code)
                        arriving = arriving + (by_letter + load(forward, there) * nulls[code]) * scale
                    scale *= scales[at - back]
                store(forward, here + row, arriving)
                store(predicted, here + row, filled(0.0))
                mass = mass + arriving
            scales[at] = 1 / total(mass)
            likelihood -= np.log10(scales[at])
            for row in range(rows):
                states = larger(load(forward, here + row) * scales[at], FLOOR)
                store(forward, here + row, states)
                alive = lanes_above(states, PRUNE_BELOW)
                while alive:
                    lane = lowest_bit(alive)
                    alive &= alive - 1
                    following = load(transitions, row * WIDTH + lane) * forward[here + row, lane]
                    store(predicted, here + (lane & row_mask), load(predicted, here + (lane & row_mask)) + following)

        slot = 0
        for row in range(rows):
            store(backward, row, filled(1.0))
        for at in range(length - 1, -1, -1):
            slot = slot - 1 if slot else longest
            here, now = at * rows, slot * rows
            for row in range(rows):
                store(ahead, row, filled(0.0))
                store(backward, now + row, filled(FLOOR))
            scale, later = np.float32(1), slot
            for step in range(1, min(length - at, longest) + 1):
                scale *= scales[at + step]
                later = later + 1 if later < longest else 0
                code = codes[start + at, step - 1]
                if code < 0:
                    continue
                emission, null = load(emissions, code) * scale, nulls[code] * scale
                as_letter = as_null = filled(0.0)
                for row in range(rows):
                    after = load(backward, later * rows + row)
                    store(ahead, row, load(ahead, row) + after * emission)
                    store(backward, now + row, load(backward, now + row) + after * null)
                    as_letter = as_letter + after * load(predicted, here + row)
                    as_null = as_null + after * load(forward, here + row)
                store(letter_counts, code, load(letter_counts, code) + as_letter * emission)
                null_counts[code] += total(as_null) * null
            for row in range(rows):
                alive = lanes_above(load(forward, here + row), PRUNE_BELOW)
                while alive:
                    lane = lowest_bit(alive)
                    alive &= alive - 1
                    backward[now + row, lane] += total(
                        load(transitions, row * WIDTH + lane) * load(ahead, lane & row_mask)
                    )
    return likelihood
