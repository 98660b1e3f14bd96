"""A CTC prefix beam search in which each symbol moves a character n-gram model along by its plaintext."""

from typing import NamedTuple

import numpy as np
from numba import njit

BEAM, CANDIDATES = 12, 6
# Natural logarithms. A symbol that the ink makes less likely than this is never tried, whatever the language says.
FAINTEST_CANDIDATE, BEAM_MARGIN = -9.0, 14.0
LANGUAGE_FLOOR = 0.01
"""The share of symbols that follow no language (slips, names), which bounds what the model can hold against one."""
LETTERS, WORD_BREAK, APART, REPEAT, NULL = range(5)
_AT_START, _AFTER_APART = -1, -2
_SURPRISE = -2.5
_NEVER = -1e30


class Lexicon(NamedTuple):
    """What each class of the recogniser means to the language model. Its symbol 0 is the word break."""

    kinds: np.ndarray
    letters: np.ndarray
    """(classes, longest reading), padded with -1."""
    priors: np.ndarray
    expected: np.ndarray
    """The log10 probability of each class's letters without context, which the recogniser has already allowed for."""
    repeat_share: float
    scores: np.ndarray
    next_state: np.ndarray


@njit(cache=True, nogil=True)
def _follow(lexicon: Lexicon, symbol: int, state: int, last: int) -> tuple[float, int, int]:
    """How much likelier the context makes this symbol, and the state and last letter after it."""
    kind, score = lexicon.kinds[symbol], 0.0
    if kind == NULL:
        return 0.0, state, last
    if kind == REPEAT and last > 0:
        score, state = lexicon.scores[state, last] - lexicon.repeat_share, lexicon.next_state[state, last]
    elif kind == LETTERS:
        for letter in lexicon.letters[symbol]:
            if letter >= 0:
                score += lexicon.scores[state, letter]
                state, last = lexicon.next_state[state, letter], letter
        score -= lexicon.expected[symbol]
    elif last > 0:
        score = lexicon.scores[state, 0] - lexicon.expected[symbol] + (0.0 if kind == WORD_BREAK else -0.5)
        state, last = lexicon.next_state[state, 0], 0 if kind == WORD_BREAK else _AFTER_APART
    else:
        gain = _SURPRISE if kind == WORD_BREAK and last == 0 else 0.0
        return gain, lexicon.next_state[0, 0], 0 if kind == WORD_BREAK else _AFTER_APART
    return np.log(LANGUAGE_FLOOR + (1 - LANGUAGE_FLOOR) * 10.0**score), state, last


@njit(cache=True, nogil=True)
def search(log_probs: np.ndarray, lexicon: Lexicon, weight: float) -> tuple[np.ndarray, np.ndarray, float]:
    """The best classes for (frames, classes) log-probabilities with blank 0, the frame of each, and their gain.

    The gain is the log of how much likelier the language makes them than chance would.
    """
    # Prefixes form a tree. A node holds its parent, class, best frame, language state and last letter.
    nodes = np.zeros((len(log_probs) * BEAM + 1, 5), np.int64)
    nodes[0, 0], nodes[0, 4] = -1, _AT_START
    gains, bonuses, count = np.zeros(len(nodes)), np.zeros(len(nodes)), 1
    beam, masses, size = np.zeros(BEAM, np.int64), np.zeros((BEAM, 2)), 1
    masses[0, 1] = _NEVER
    most = BEAM * (CANDIDATES + 1)
    # A trial is a prefix kept (class 0) or extended; its masses are those of paths ending in a blank and in a symbol.
    trials, trial_masses, trial_gains = np.zeros((most, 4), np.int64), np.zeros((most, 2)), np.zeros(most)
    ranks, candidates = np.zeros(most), np.zeros(CANDIDATES, np.int64)
    for frame in range(len(log_probs)):
        row = log_probs[frame]
        found = _likeliest(row, candidates)
        total = size
        for index in range(size):
            node = beam[index]
            trials[index, 0], trials[index, 1] = node, 0
            trial_masses[index, 0] = np.logaddexp(masses[index, 0], masses[index, 1]) + row[0]
            trial_masses[index, 1] = masses[index, 1] + row[nodes[node, 1]] if node else _NEVER
        for index in range(size):
            node = beam[index]
            for symbol in candidates[:found]:
                repeated = symbol == nodes[node, 1]
                mass = row[symbol] + (
                    masses[index, 0] if repeated else np.logaddexp(masses[index, 0], masses[index, 1])
                )
                for other in range(size):
                    if nodes[beam[other], 0] == node and nodes[beam[other], 1] == symbol:
                        trial_masses[other, 1] = np.logaddexp(trial_masses[other, 1], mass)
                        break
                else:
                    gain, state, last = _follow(lexicon, symbol, nodes[node, 3], nodes[node, 4])
                    trials[total, 0], trials[total, 1], trials[total, 2], trials[total, 3] = node, symbol, state, last
                    trial_masses[total, 0], trial_masses[total, 1], trial_gains[total] = _NEVER, mass, gain
                    ranks[total] = mass + bonuses[node] + weight * (gain + lexicon.priors[symbol])
                    total += 1
        for index in range(size):
            node = beam[index]
            ranks[index] = np.logaddexp(trial_masses[index, 0], trial_masses[index, 1]) + bonuses[node]
            symbol = nodes[node, 1]
            if trial_masses[index, 1] > trial_masses[index, 0] and row[symbol] > log_probs[nodes[node, 2], symbol]:
                nodes[node, 2] = frame
        floor, size = ranks[:total].max() - BEAM_MARGIN, 0
        while size < BEAM:
            trial = ranks[:total].argmax()
            if ranks[trial] < floor:
                break
            node, symbol = trials[trial, 0], trials[trial, 1]
            if symbol:
                nodes[count, 0], nodes[count, 1], nodes[count, 2] = node, symbol, frame
                nodes[count, 3], nodes[count, 4] = trials[trial, 2], trials[trial, 3]
                gains[count] = gains[node] + trial_gains[trial]
                bonuses[count] = bonuses[node] + weight * (trial_gains[trial] + lexicon.priors[symbol])
                node, count = count, count + 1
            beam[size], masses[size, 0], masses[size, 1] = node, trial_masses[trial, 0], trial_masses[trial, 1]
            ranks[trial], size = -np.inf, size + 1
    classes, frames = np.zeros(len(log_probs), np.int64), np.zeros(len(log_probs), np.int64)
    node, first = beam[0], len(log_probs)
    while node:
        first -= 1
        node, classes[first], frames[first] = nodes[node, 0], nodes[node, 1], nodes[node, 2]
    return classes[first:], frames[first:], gains[beam[0]]


@njit(cache=True, nogil=True)
def _likeliest(row: np.ndarray, candidates: np.ndarray) -> int:
    """Fill `candidates` with the likeliest classes other than the blank, and return how many there are."""
    found = 0
    for symbol in range(1, len(row)):
        if row[symbol] <= FAINTEST_CANDIDATE or (found == len(candidates) and row[symbol] <= row[candidates[-1]]):
            continue
        found = min(found + 1, len(candidates))
        place = found - 1
        while place and row[candidates[place - 1]] < row[symbol]:
            candidates[place] = candidates[place - 1]
            place -= 1
        candidates[place] = symbol
    return found
