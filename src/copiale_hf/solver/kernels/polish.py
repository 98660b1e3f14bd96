"""Exact hill climbing over what each token stands for: a letter, a group, a null, a doubling or an unknown word."""

import numpy as np

from .automaton import COST_STEP, OPENS, read_unit
from .lanes import kernel

MOST_SWEEPS = 10
GIVE_UP_AT = 8.0
GIVE_UP_SLACK = 3.0
"""A trial ends once it is GIVE_UP_AT + GIVE_UP_SLACK * sqrt(uses tried) behind."""
UNKNOWN_WORD_TOLL = 0.35
"""For each use. Nulls and punctuation stand where the context predicts little, and would pass for unknown words."""


@kernel
def _choice_score(
    uses: int, homophones: int, occasions: float, sharing_cost: float, evenness: int, log_gamma: np.ndarray
) -> float:
    """log10 probability that the scribe takes a unit on `uses` of its `occasions`, and picks among its homophones."""
    if homophones == 0:
        return 0.0
    score = log_gamma[homophones * evenness] - log_gamma[homophones * evenness + uses]
    if occasions > uses:
        score += uses * np.log10(uses / occasions) + (occasions - uses) * np.log10(1 - uses / occasions)
    return score - sharing_cost * (homophones - 1)


@kernel
def polish(
    cells: np.ndarray,
    last_letters: np.ndarray,
    spellings: np.ndarray,
    unit_costs: np.ndarray,
    occasions: np.ndarray,
    sharing_costs: np.ndarray,
    evenness: int,
    log_gamma: np.ndarray,
    tokens: np.ndarray,
    units: np.ndarray,
    free: np.ndarray,
    options: np.ndarray,
    may_change: bool,
    confidence: np.ndarray,
) -> float:
    """Give each `free` token its best unit among `options`, until none changes. Without `may_change`, only weigh them.

    Returns the log10 probability of the reading and of the choices of units and homophones, without the key's cost.
    `confidence` receives the probability of the unit that each free token had, given the rest of the key.
    """
    counts = np.zeros(len(units), np.int64)
    first_use, next_use = np.zeros(len(units), np.int64), np.zeros(len(tokens), np.int64)
    for at in range(len(tokens) - 1, -1, -1):
        if tokens[at] >= 0:
            next_use[at], first_use[tokens[at]] = first_use[tokens[at]], at
            counts[tokens[at]] += 1
    uses, homophones = np.zeros(len(spellings), np.int64), np.zeros(len(spellings), np.int64)
    for token in range(len(units)):
        uses[units[token]] += counts[token]
        homophones[units[token]] += 1 if counts[token] else 0

    states, costs = np.zeros(len(tokens) + 1, np.int64), np.zeros(len(tokens) + 1, np.int64)
    stale, turn, settled = True, 0, 0
    while True:
        if stale:
            for at in range(len(tokens)):
                state, cost = 0, 0
                if tokens[at] >= 0:
                    state, cost = read_unit(cells, last_letters, spellings, states[at], units[tokens[at]])
                states[at + 1], costs[at + 1] = state, costs[at] + cost
        if settled == len(free) or turn == MOST_SWEEPS * len(free):
            break
        token = free[turn % len(free)]
        turn += 1
        old, count = units[token], counts[token]
        uses[old] -= count
        homophones[old] -= 1
        best, best_gain, odds, old_share = old, 0.0, 1.0, 0.0
        for option in range(-1, len(options)):
            unit = options[option] if option >= 0 else old
            used, shared, occasion, sharing = uses[unit], homophones[unit], occasions[unit], sharing_costs[unit]
            share = _choice_score(used + count, shared + 1, occasion, sharing, evenness, log_gamma)
            share -= _choice_score(used, shared, occasion, sharing, evenness, log_gamma) + unit_costs[unit]
            share -= UNKNOWN_WORD_TOLL * count if spellings[unit, 0] == OPENS else 0.0
            if option < 0:
                old_share = share
            if unit == old:
                continue
            units[token] = unit
            use, at, saved, tried = first_use[token], 0, 0, 0
            while tried < count:
                if use >= at:
                    at, state = use, states[use]
                    while at < len(tokens) and tokens[at] >= 0 and (at == use or state != states[at]):
                        state, cost = read_unit(cells, last_letters, spellings, state, units[tokens[at]])
                        saved += costs[at + 1] - costs[at] - cost
                        at += 1
                use, tried = next_use[use], tried + 1
                gain = saved * COST_STEP + (share - old_share) * tried / count
                if gain < -GIVE_UP_AT - GIVE_UP_SLACK * np.sqrt(tried):
                    break
            if gain > best_gain + 1e-6:
                best, best_gain, odds = unit, gain, odds * 10 ** (best_gain - gain) + 1
            else:
                odds += 10 ** (gain - best_gain)
        confidence[token] = 10**-best_gain / odds
        best = best if may_change else old
        units[token] = best
        uses[best] += count
        homophones[best] += 1
        stale = best != old
        settled = 1 if stale else settled + 1

    score = -costs[len(tokens)] * COST_STEP
    for unit in range(len(spellings)):
        score += _choice_score(uses[unit], homophones[unit], occasions[unit], sharing_costs[unit], evenness, log_gamma)
    return score
