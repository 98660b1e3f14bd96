"""A language model in the forms that the kernels read."""

from collections.abc import Callable
from functools import lru_cache, wraps
from threading import RLock
from typing import Any, NamedTuple, cast

import numpy as np

from ...language import NgramModel
from ..kernels.automaton import COST_BITS, COST_MASK, COST_STEP, pack_automaton
from ..kernels.gibbs import NEGLIGIBLE, STEPS_PER_UNIT, turn_table
from ..kernels.lanes import WIDTH

MAX_AUTOMATON_CELLS = 16_000_000
SECOND_SPACE_COST, DOUBLED_LETTER_COST = 1.2, 1.7
"""Scribes write these even where the model's spelling has none."""

_building = RLock()


def shared[Function: Callable[..., Any]](size: int) -> Callable[[Function], Function]:
    """Cache a table, and let threads that want it at the same time build it once."""

    def decorate(build: Function) -> Function:
        cached = lru_cache(size)(build)

        @wraps(build)
        def get(*arguments: Any) -> Any:
            with _building:
                return cached(*arguments)

        return cast(Function, get)

    return decorate


class Automaton(NamedTuple):
    cells: np.ndarray
    last_letters: np.ndarray


def full_order(model: NgramModel) -> int:
    """The order that keys are scored with."""
    order = min(model.order, 5 if model.spaced else 7)
    while order > 2 and sum(map(len, model.levels[: order - 1])) * len(model.alphabet) > MAX_AUTOMATON_CELLS:
        order -= 1
    return order


@shared(64)
def automaton(model: NgramModel, order: int, allows_doubling: bool = True) -> Automaton:
    # From a copy of the model, which would otherwise keep these tables of twice the size.
    scores, next_state = NgramModel(model.profile, model.levels[:order], model.spaced, model.smoothing).automaton()
    doubling_costs = np.full(len(model.alphabet), DOUBLED_LETTER_COST * model.profile.collapse_doubles)
    doubling_costs[0] = SECOND_SPACE_COST
    packed = Automaton(np.empty(scores.shape, np.uint32), np.zeros(len(scores), np.int32))
    pack_automaton(scores, next_state, doubling_costs * (allows_doubling and order > 1), *packed)
    return packed


@shared(32)
def lane_letters(model: NgramModel) -> np.ndarray:
    """The letter in each lane: the commonest, leaving a lane for a cut. Polishing places the rest."""
    letters = np.argsort(-model.dense(1), kind="stable")
    return (letters if model.spaced else letters[letters != 0])[: WIDTH - 1]


def _costs(model: NgramModel, order: int, weight: float = 1.0, table: np.ndarray | None = None) -> np.ndarray:
    """(contexts, WIDTH) bytes. A context's digits are lanes, and the lane after the last letter is a cut."""
    letters = lane_letters(model)
    cells = automaton(model, min(order, full_order(model))).cells[:, letters]
    costs = np.zeros((len(cells), WIDTH), np.uint8)
    costs[:, : len(letters)] = np.rint(np.minimum((cells & COST_MASK) * (COST_STEP * STEPS_PER_UNIT), 250) * weight)
    following = np.pad(cells >> COST_BITS, ((0, 0), (0, 1)))
    states = np.zeros(1, np.uint32)
    for _ in range(order - 1):
        states = following[states].ravel()
    return np.take(costs, states, axis=0, out=table, mode="clip")


def _turned_costs(model: NgramModel, order: int, blended: bool) -> np.ndarray:
    size = len(lane_letters(model)) + 1
    tables = np.zeros((order, size ** (order - 1), WIDTH), np.uint8)
    weight = 1 / order if blended else 1.0
    _costs(model, order, weight, tables[-1])
    for lower in range(1, order if blended else 1):
        tables[-1].reshape(-1, size ** (lower - 1), WIDTH)[:] += _costs(model, lower, weight)
    for place in range(order - 1):
        turn_table(tables[-1], size ** (order - 2 - place), size, tables[place])
    return tables


_small_tables, _large_tables = shared(32)(_turned_costs), shared(2)(_turned_costs)


def sampling_tables(model: NgramModel, order: int, blended: bool) -> np.ndarray:
    """For `sample_letters`. Those of order 5 take up to 170 MB, so few are kept.

    `blended` takes the mean of all orders up to `order`. That tells half-right keys from wrong ones, to which the
    highest order alone gives much the same score.
    """
    return (_large_tables if order > 4 else _small_tables)(model, order, blended)


@shared(32)
def lane_prior(model: NgramModel) -> np.ndarray:
    prior = np.full(WIDTH, NEGLIGIBLE, np.float32)
    prior[: len(lane_letters(model))] = model.dense(1)[lane_letters(model)]
    return prior


@shared(64)
def markov_chain(model: NgramModel, order: int) -> tuple[np.ndarray, np.ndarray]:
    """The opening and the transitions for `count_expected_uses`, of order 2 or 3."""
    size = len(lane_letters(model))
    rows = size if order == 3 else 1
    costs = _costs(model, order).reshape(-1, size + 1, WIDTH)
    transitions = np.zeros((rows, WIDTH, WIDTH), np.float32)
    transitions[:, :size, :size] = 10 ** (costs[:rows, :size, :size] / -STEPS_PER_UNIT)
    frequencies = np.pad(10 ** lane_prior(model)[:size], (0, WIDTH - size))
    opening = frequencies[None] if order == 2 else frequencies[:size, None] * markov_chain(model, 2)[1][:size]
    return opening, transitions.reshape(-1, WIDTH)


def log_gamma(size: int) -> np.ndarray:
    """log10 of the gamma function at each whole number below `size` at least; 0 at 0."""
    return _log_gamma(size.bit_length())


@lru_cache(32)
def _log_gamma(bits: int) -> np.ndarray:
    return np.concatenate([[0.0, 0.0], np.cumsum(np.log10(np.arange(1, 1 << bits)))])
