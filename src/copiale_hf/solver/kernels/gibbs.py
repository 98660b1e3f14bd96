"""Gibbs sampling of a letter for each symbol. One pass over a symbol's n-grams scores all its letters at once."""

import numpy as np

from .lanes import WIDTH, filled, kernel, lanes_above, larger, largest, load, lowest_bit, store, total

STEPS_PER_UNIT = 32
"""Tables hold -log10 probabilities in bytes, in steps of 1/32."""
NEGLIGIBLE = -1e4


@kernel
def turn_table(table: np.ndarray, stride: int, size: int, turned: np.ndarray) -> None:
    """Copy an n-gram table of shape (contexts, WIDTH), exchanging the lanes with the context letter at `stride`."""
    for outer in range(0, len(table), stride * size):
        for first in range(outer, outer + stride):
            for letter in range(size):
                row = first + letter * stride
                for lane in range(size):
                    turned[row, lane] = table[first + lane * stride, letter]


@kernel
def sample_letters(
    tables: np.ndarray,
    size: int,
    text: np.ndarray,
    letters: np.ndarray,
    free: np.ndarray,
    prior: np.ndarray,
    evenness: int,
    log_gamma: np.ndarray,
    temperatures: np.ndarray,
    sharing_costs: np.ndarray,
    draws: np.ndarray,
    halt: np.ndarray,
) -> None:
    """Sweep over the `free` symbols once for each temperature. `letters` ends as the best key met.

    tables: (order, contexts, WIDTH); in table `j` the n-gram's letter `j` and its last letter change places.
    text: symbols, with order - 1 cuts at each end. prior: (WIDTH,). draws: (sweeps, free).
    A letter's homophones are used with Dirichlet(`evenness`) frequencies; a second one costs `sharing_costs[sweep]`.
    """
    order, contexts = tables.shape[:2]
    strides = np.zeros(order, np.int64)
    stride = 1
    for place in range(order - 2, -1, -1):
        strides[place] = stride
        stride *= size

    # For each symbol, the n-grams that it stands in: where each ends, and a bit for each place that it holds there.
    symbols = len(letters)
    counts = np.zeros(symbols, np.int64)
    for symbol in text:
        counts[symbol] += 1
    first = np.zeros(symbols + 1, np.int64)
    for symbol in range(symbols):
        first[symbol + 1] = first[symbol] + counts[symbol] * order
    last = first.copy()
    ends, places = np.zeros(first[symbols], np.int32), np.zeros(first[symbols], np.int32)
    context_of = np.zeros(len(text), np.int64)
    weights = np.zeros(1 << order, np.int64)
    for bits in range(1 << order):
        for place in range(order):
            weights[bits] += strides[place] * (bits >> place & 1)
    for end in range(order - 1, len(text)):
        for place in range(order):
            symbol = text[end - order + 1 + place]
            context_of[end] += letters[symbol] * strides[place]
            if last[symbol] == first[symbol] or ends[last[symbol] - 1] != end:
                ends[last[symbol]] = end
                last[symbol] += 1
            places[last[symbol] - 1] |= 1 << place

    uses, homophones = np.zeros(WIDTH, np.int64), np.zeros(WIDTH, np.int64)
    for symbol in range(symbols):
        uses[letters[symbol]] += counts[symbol]
        homophones[letters[symbol]] += 1 if counts[symbol] else 0
    best_letters = letters.copy()
    scores, shares = np.zeros(WIDTH, np.float32), np.zeros(WIDTH, np.float32)
    score = best = 0.0
    for sweep in range(len(temperatures)):
        if sweep and sharing_costs[sweep] != sharing_costs[sweep - 1]:
            best = NEGLIGIBLE + score
        for turn in range(len(free)):
            symbol = free[turn]
            old, count = letters[symbol], counts[symbol]
            uses[old] -= count
            homophones[old] -= 1
            cost = filled(0.0)
            store(scores, 0, cost)
            for index in range(first[symbol], last[symbol]):
                end, bits = ends[index], places[index]
                context = context_of[end] - old * weights[bits]
                final = letters[text[end]]
                if bits & (bits - 1) == 0:
                    cost = cost + load(tables, lowest_bit(np.int64(bits)) * contexts + context + final * weights[bits])
                else:
                    for letter in range(size):
                        lane = letter if bits >> (order - 1) else final
                        scores[letter] += tables[order - 1, context + letter * weights[bits], lane]
            cost = cost + load(scores, 0)
            for letter in range(size):
                mass, used = homophones[letter] * evenness, uses[letter]
                shares[letter] = (
                    log_gamma[mass + evenness]
                    - log_gamma[mass + evenness + used + count]
                    - log_gamma[mass]
                    + log_gamma[mass + used]
                    - (sharing_costs[sweep] if mass else 0.0)
                )
            fit = load(prior, 0) + load(shares, 0) - cost * (1 / STEPS_PER_UNIT)
            store(scores, 0, fit)

            # 10 ** x as (1 + x ln 10 / 256) ** 256, floored where it would turn denormal.
            odds = larger((fit - largest(fit)) * (2.302585 / 256 / temperatures[sweep]), -0.2) + 1.0
            for _ in range(8):
                odds = odds * odds
            store(shares, 0, odds)
            mass_left = total(odds) * draws[sweep, turn]
            likely = lanes_above(odds, 1e-6)
            while likely:
                new = lowest_bit(likely)
                mass_left -= shares[new]
                likely = likely & (likely - 1) if mass_left > 0 else 0

            uses[new] += count
            homophones[new] += 1
            if new != old:
                letters[symbol] = new
                score += scores[new] - scores[old]
                for index in range(first[symbol], last[symbol]):
                    context_of[ends[index]] += (new - old) * weights[places[index]]
        if score > best:
            best = score
            for symbol in free:
                best_letters[symbol] = letters[symbol]
        if halt[0]:
            break
    for symbol in free:
        letters[symbol] = best_letters[symbol]
