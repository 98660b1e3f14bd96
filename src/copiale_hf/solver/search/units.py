"""What a code can stand for in a language, and what it costs to say so."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ...ciphers import REPEAT, Entry
from ...language import NgramModel
from ..kernels.automaton import OPENS, REPEATS
from .tables import shared

NULL_COST, REPEAT_COST, OPEN_COST, GROUP_COST = 3.5, 4.0, 3.0, 5.0
"""In log10, against about 1.3 for a letter. Any extra unit can raise the score, so each must earn this much."""
COMMONEST_GROUPS = {2: 150, 3: 90}
COMMONEST_WORDS = 100
LONGEST_WORD = 7
DOUBLED_LETTER_RATE = 0.03


class Groups(NamedTuple):
    rates: dict[str, float]
    """A language's commonest pairs, triples and words, and how often each begins at a letter of a text."""
    words: frozenset[str]


class Units:
    """The alphabet, then the null, the unknown word and the doubling sign, then groups and words."""

    def __init__(self, model: NgramModel, groups: Groups, known: Iterable[Entry]) -> None:
        self.model = model
        self.null, self.open, self.repeat = range(len(model.alphabet), len(model.alphabet) + 3)
        rates, words = groups
        spelt = [model.normalize(reading) for entry in known if entry.kind == "letter" for reading in entry.readings]
        given = dict.fromkeys((text for text in spelt if len(text) > 1 and text not in rates), 0.0)
        self.texts = [*model.alphabet, "", "?", REPEAT, *rates, *given]
        self.is_word = np.array([text in words for text in self.texts])
        self.numbers = {text: unit for unit, text in enumerate(self.texts)}

        self.spellings = np.zeros((len(self.texts), 1 + max(map(len, self.texts))), np.int32)
        letter_of = {letter: number for number, letter in enumerate(model.alphabet)}
        for unit, text in enumerate(self.texts):
            if unit not in (self.open, self.repeat):
                self.spellings[unit, : len(text) + 1] = [len(text), *map(letter_of.__getitem__, text)]
        self.spellings[[self.open, self.repeat], 0] = OPENS, REPEATS

        group_costs = [GROUP_COST + 0.7 * (len(text) - 2) for text in (*rates, *given)]
        self.costs = np.array([*-model.dense(1), NULL_COST, OPEN_COST, REPEAT_COST, *group_costs])
        self.rates = np.array([0.0] * self.null + [1.0, 1.0, DOUBLED_LETTER_RATE, *rates.values(), *given.values()])
        """How often the scribe could use each unit, for each code written; 0 where there is no choice."""
        self.letters = np.arange(0 if model.spaced else 1, self.null, dtype=np.int32)
        signs = [self.null, self.open] + [self.repeat] * (not model.profile.collapse_doubles)
        common = range(self.repeat + 1, self.repeat + 1 + len(rates))
        self.syllables = np.array([*self.letters, *(unit for unit in common if len(self.texts[unit]) == 2)], np.int32)
        """The letters and their common pairs."""
        self.everything = np.array([*self.letters, *common, *signs], np.int32)

    def of(self, entry: Entry) -> list[int]:
        """The units of a key's entry: several for a polyphone."""
        if entry.kind == "letter":
            spelt = dict.fromkeys(map(self.model.normalize, entry.readings))
            return [self.numbers.get(text, self.open) for text in spelt]
        if entry.kind in ("space", "mark"):
            return [0 if self.model.spaced else self.null]
        return [{"null": self.null, "repeat": self.repeat}.get(entry.kind, self.open)]

    def entry(self, units: Iterable[int]) -> Entry:
        texts = [self.texts[unit] for unit in units if unit != self.open]
        return Entry.of(*texts) if texts else Entry("unknown")


@shared(16)
def common_groups(spaced_model: NgramModel) -> Groups:
    scores, next_state = spaced_model.automaton(min(spaced_model.order, 4))
    groups: dict[str, float] = {}
    words: dict[str, float] = {}
    for state, score, is_word in ((0, 0.0, False), (next_state[0, 0], scores[0, 0], True)):
        texts, states, totals = [""], np.array([state]), np.array([score])
        for length in range(1, (LONGEST_WORD if is_word else max(COMMONEST_GROUPS)) + 1):
            extended = totals[:, None] + scores[states, 1:]
            kept = np.argsort(-extended, axis=None, kind="stable")[:300]
            rows, letters = np.unravel_index(kept, extended.shape)
            texts = [texts[row] + spaced_model.alphabet[letter + 1] for row, letter in zip(rows, letters, strict=True)]
            states, totals = next_state[states[rows], letters + 1], extended[rows, letters]
            if is_word and length > 1:
                words.update(zip(texts, (10 ** (totals + scores[states, 0])).tolist(), strict=True))
            elif not is_word:
                groups.update(zip(texts[: COMMONEST_GROUPS.get(length, 0)], (10**totals).tolist(), strict=False))
    commonest = sorted(words, key=words.__getitem__)[-COMMONEST_WORDS:]
    return Groups({word: words[word] for word in commonest} | groups, frozenset(commonest))
