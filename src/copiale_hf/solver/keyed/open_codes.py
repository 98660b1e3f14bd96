"""The codes that the key leaves open: where they stand, and what would fit in all those places."""

import heapq
from collections import defaultdict
from collections.abc import Sequence
from math import log10
from typing import NamedTuple

import numpy as np

from ...ciphers import Transcription
from ...language import NgramModel
from .units import Unit, context

WORDS = 400
SYLLABLES = 300
LONGEST_WORD = 9
READINGS_SHOWN = 5
USES_WEIGHED = 60
REACH = 8


class Use(NamedTuple):
    page: int
    line: int
    context: str


class OpenCode(NamedTuple):
    code: str
    uses: list[Use]
    readings: list[tuple[str, float]]
    """Likeliest first, each with its log10 odds against the first. "" is a null."""


def open_codes(
    units: Sequence[Unit], transcription: Transcription, spaced: NgramModel, unspaced: NgramModel
) -> list[OpenCode]:
    """Commonest first."""
    places = defaultdict(list)
    for index, unit in enumerate(units):
        if unit.status == "open":
            places[unit.code].append(index)
    if not places:
        return []
    letters = [unspaced.normalize(unit.text) if unit.status in ("read", "changed") else None for unit in units]
    text = "".join(part or "" for part in letters)
    candidates = list(
        dict.fromkeys(["", *unspaced.alphabet[1:], *_commonest(spaced, True), *_commonest(unspaced, False)])
    )
    spelt_out = [text.count(candidate) for candidate in candidates]
    encoded = np.zeros((len(candidates), LONGEST_WORD), np.int32)
    for row, candidate in zip(encoded, candidates, strict=True):
        row[: len(candidate)] = unspaced.encode(candidate)
    found = []
    for code, indices in sorted(places.items(), key=lambda item: -len(item[1])):
        weighed = indices[:USES_WEIGHED]
        scores = sum(_fit(encoded, *_surroundings(letters, index), unspaced) for index in weighed)
        scores += np.array([_choice_score(len(indices), times) for times in spelt_out]) * len(weighed) / len(indices)
        best = np.argsort(-scores)[:READINGS_SHOWN]
        readings = [(candidates[index], round(float(scores[index] - scores[best[0]]), 1)) for index in best]
        symbols = [transcription.symbols[units[index].start] for index in indices]
        uses = [Use(s.page, s.line, context(units, i, f"[{code}]")) for s, i in zip(symbols, indices, strict=True)]
        found.append(OpenCode(code, uses, readings))
    return found


def _commonest(model: NgramModel, words: bool) -> list[str]:
    """The model's likeliest words, or its likeliest groups of two and three letters."""
    log10p, next_state = model.automaton()
    queue = [(0.0, "", int(next_state[0, 0]) if words else 0)]
    found: list[str] = []
    while queue and len(found) < (WORDS if words else SYLLABLES):
        cost, text, state = heapq.heappop(queue)
        if text.endswith(" ") or (not words and len(text) > 1):
            found.append(text.strip())
        if not text.endswith(" ") and len(text) < (LONGEST_WORD if words else 3):
            for symbol in range(0 if words and text else 1, len(model.alphabet)):
                step = (
                    cost - float(log10p[state, symbol]),
                    text + model.alphabet[symbol],
                    int(next_state[state, symbol]),
                )
                heapq.heappush(queue, step)
    return found


def _surroundings(letters: list[str | None], index: int) -> tuple[str, str]:
    """The letters before and after a unit, up to the next one that is not read."""
    sides = []
    for side in (letters[max(index - REACH, 0) : index][::-1], letters[index + 1 : index + 1 + REACH]):
        sides.append([part or "" for part in side[: side.index(None) if None in side else None]])
    return "".join(sides[0][::-1]), "".join(sides[1])


def _fit(candidates: np.ndarray, before: str, after: str, model: NgramModel) -> np.ndarray:
    """The score of each candidate (a row of letters, padded with 0) and of what follows it."""
    log10p, next_state = model.automaton()
    state = 0
    for letter in model.encode(before):
        state = next_state[state, letter]
    states, scores = np.full(len(candidates), state), np.zeros(len(candidates))
    for column in candidates.T:
        scores += np.where(column > 0, log10p[states, column], 0)
        states = np.where(column > 0, next_state[states, column], states)
    for letter in model.encode(after):
        scores += log10p[states, letter]
        states = next_state[states, letter]
    return scores


def _choice_score(coded: int, spelt_out: int) -> float:
    """A clerk with a code for something seldom writes it another way."""
    total = coded + spelt_out
    return sum(times * log10(times / total) for times in (coded, spelt_out) if times)
