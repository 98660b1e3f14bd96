"""A key laid out for the beam search: each code's symbols, and the ways in which it can be read."""

from collections import Counter
from math import log10
from typing import NamedTuple

import numpy as np

from ...ciphers import Entry, Key, Transcription, split_code
from ...language import NgramModel
from .habits import Habits
from .units import is_name

# What reading a code does to the text.
LETTERS, SKIP, BREAK, WORD, REPEAT = range(5)
SILENT = -1
"""Stands for a letter that the language model omits, as the Italian one does h."""

NAME_COST = 2.5
SILENT_COST = 1.5
RESPELLING_COST = 1.0


class Choice(NamedTuple):
    action: int
    text: str = ""
    cost: float = 0.0


class Options(NamedTuple):
    first: np.ndarray
    """[code + 1]: where its options begin."""
    action: np.ndarray
    cost: np.ndarray
    first_letter: np.ndarray
    letters: np.ndarray


class Codebook:
    def __init__(self, key: Key, transcription: Transcription) -> None:
        self.entries = {code: entry for code, entry in key.entries.items() if entry.kind != "unknown"}
        self.codes = list(self.entries)
        self.joint = " " if transcription.division == "tokens" else ""
        self.spellings = [split_code(code, transcription.division, transcription.names) for code in self.codes]
        self.names = list(dict.fromkeys(name for spelling in self.spellings for name in spelling))
        # Two more codes stand for any that the key lacks, and for a symbol that repair drops.
        self.open, self.dropped = len(self.codes), len(self.codes) + 1

    def options(self, model: NgramModel, habits: Habits) -> tuple[Options, list[Choice]]:
        homophones = Counter(reading.lower() for entry in self.entries.values() for reading in entry.readings)
        by_code = [_choices(entry, homophones, model, habits) for entry in self.entries.values()]
        by_code.append([Choice(WORD), *(Choice(LETTERS, letter) for letter in model.alphabet[1:])])
        by_code.append([Choice(SKIP)])
        choices = [choice for group in by_code for choice in group]
        letters = [_letters(choice.text, model) if choice.action == LETTERS else [] for choice in choices]
        options = Options(
            np.cumsum([0, *map(len, by_code)]),
            np.array([choice.action for choice in choices]),
            np.array([choice.cost for choice in choices]),
            np.cumsum([0, *map(len, letters)]),
            np.array([letter for group in letters for letter in group], np.int32),
        )
        return options, choices


def _choices(entry: Entry, homophones: Counter[str], model: NgramModel, habits: Habits) -> list[Choice]:
    if entry.kind == "repeat":
        return [Choice(REPEAT), *(Choice(WORD, mark, NAME_COST) for mark in entry.readings)]
    choices = []
    for reading in entry.readings:
        cost = log10(homophones[reading.lower()])
        if not reading:
            choices += [Choice(SKIP, "", cost + habits.null_in_word), Choice(BREAK, "", cost + habits.null_at_break)]
        elif reading == " ":
            choices.append(Choice(BREAK, " ", cost))
        elif entry.stands_apart or is_name(reading) or not any(map(str.isalpha, reading)):
            choices.append(Choice(WORD, reading, cost + NAME_COST))
        else:
            choices.append(Choice(LETTERS, reading.lower(), cost + _spelling_cost(reading.lower(), model)))
    return choices


def _spelling_cost(reading: str, model: NgramModel) -> float:
    """A letter that the model folds or omits is rarer than the model makes it seem."""
    if len(reading) > 1 or reading in model.alphabet:
        return 0.0
    return RESPELLING_COST if len(model.encode(reading).nonzero()[0]) else SILENT_COST


def _letters(reading: str, model: NgramModel) -> list[int]:
    return model.encode(model.normalize(reading)).tolist() or [SILENT]
