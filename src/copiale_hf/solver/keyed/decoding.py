"""Choosing code boundaries, polyphones' readings, word breaks and repairs together."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...ciphers import Key, Transcription
from ...language import NgramModel
from .beam import EDGE, LAST, OPTION, SPACED, STATE, best_path
from .changes import Edit
from .codebook import BREAK, REPEAT, WORD, Choice, Codebook
from .costs import INSERT_OR_DROP, change_kind
from .habits import Habits
from .lattice import Matcher, alignments
from .units import Unit

# How many readings survive at a position, and how far behind the best they may be.
BEAM = (32, 8.0)
QUICK_BEAM = (8, 5.0)
LEARNING_PASSES = 2
# Long texts are read a stretch at a time, which bounds memory. The end of each stretch is read again with the next.
EDGES_PER_STRETCH = 1_000_000
LOOK_AHEAD = 100


class Step(NamedTuple):
    start: int
    end: int
    code: int
    variant: int
    choice: Choice
    spaced: bool


class Decoder:
    def __init__(self, transcription: Transcription, key: Key) -> None:
        self.symbols, self.key = transcription.symbols, key
        self.codebook = Codebook(key, transcription)
        self.matcher = Matcher(transcription, key, self.codebook)

    def score(self, model: NgramModel, limit: int) -> float:
        """How well the first `limit` symbols read in this language."""
        return self._search(model, Habits(), False, min(limit, len(self.symbols)), QUICK_BEAM)[1]

    def learn(self, model: NgramModel) -> Habits:
        habits = Habits()
        for _ in range(LEARNING_PASSES):
            habits = Habits.learn(self.read(model, habits, beam=QUICK_BEAM)[0], self.key)
        return habits

    def read(
        self, model: NgramModel, habits: Habits, repair: bool = False, beam: tuple[int, float] = BEAM
    ) -> tuple[list[Unit], list[Edit]]:
        units: list[Unit] = []
        edits: list[Edit] = []
        last_letter = ""
        for step in self._search(model, habits, repair, len(self.symbols), beam)[0]:
            made = list(self._edits(step, len(units))) if repair else []
            units.append(self._unit(step, last_letter, bool(made)))
            edits += made
            last_letter = units[-1].text[-1:] or last_letter
        return units, edits

    def _search(
        self, model: NgramModel, habits: Habits, repair: bool, end: int, beam: tuple[int, float]
    ) -> tuple[list[Step], float]:
        options, choices = self.codebook.options(model, habits)
        log10p, next_state = model.automaton()
        doubling = habits.doubling if model.profile.collapse_doubles else -1.0
        stretch = int(np.clip(EDGES_PER_STRETCH // (4 * len(choices)), 5 * LOOK_AHEAD, 10_000))
        context = np.array([next_state[0, 0], 0], np.int32)
        steps: list[Step] = []
        position, score = 0, 0.0
        while position < end:
            stop = min(position + stretch, end)
            lattice, variants = self.matcher.lattice(position, stop, repair, habits)
            path, score = best_path(lattice, options, log10p, next_state, doubling, context, *beam)
            edges = path[:, EDGE]
            ends = position + np.cumsum(lattice.length[edges])
            kept = len(path) if stop == end else int(np.searchsorted(ends, stop - LOOK_AHEAD)) + 1
            rows = np.stack([ends, lattice.code[edges], variants[edges], path[:, OPTION], path[:, SPACED]], axis=1)
            for step_end, code, variant, option, spaced in rows[:kept].tolist():
                steps.append(Step(position, step_end, code, variant, choices[option], spaced))
                position = step_end
            context = path[kept - 1, [STATE, LAST]]
        return steps, score

    def _unit(self, step: Step, last_letter: str, changed: bool) -> Unit:
        start, end, choice = step.start, step.end, step.choice
        lead = " " * (step.spaced or choice.action in (BREAK, WORD) or bool(self.matcher.before[start]))
        trail = " " * (choice.action == WORD)
        if step.code == self.codebook.dropped:
            return Unit(start, end, "", lead, "changed")
        unreadable = not changed and any(symbol.unreadable for symbol in self.symbols[start:end])
        if step.code == self.codebook.open or unreadable:
            code = self.matcher.open_code(start, end)
            return Unit(start, end, code, f"{lead}[{code}]{trail}", "unreadable" if unreadable else "open")
        code, text = self.codebook.codes[step.code], choice.text.strip()
        if choice.action == REPEAT:
            text = last_letter if last_letter.isalpha() and not lead else f"[{code}]"
        return Unit(start, end, code, lead + text + trail, "changed" if changed else "read")

    def _edits(self, step: Step, unit: int) -> Iterator[Edit]:
        if step.code == self.codebook.open:
            return
        spelling = () if step.code == self.codebook.dropped else self.codebook.spellings[step.code]
        position = step.start
        for name, offset in zip(spelling, alignments(len(spelling))[step.variant][1], strict=True):
            if offset is None:
                yield Edit(unit, position, "insert", name, INSERT_OR_DROP)
                continue
            if position < step.start + offset:
                yield Edit(unit, position, "drop", "", INSERT_OR_DROP)
            position = step.start + offset + 1
            if cost := self.matcher.cost(position - 1, name):
                symbol = self.matcher.sorts[self.matcher.sort_at[position - 1]]
                yield Edit(unit, position - 1, change_kind(symbol, name), name, round(cost, 1))
        if not spelling:
            yield Edit(unit, position, "drop", "", INSERT_OR_DROP)
