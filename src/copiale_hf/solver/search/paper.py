"""The tightened search that was published for the Farnese letter: the preset `paper`, and the benchmark's baseline."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby

import numpy as np

from ...ciphers import Entry, Transcription
from ...errors import InputError
from ...language import load_language
from ..kernels.automaton import CUT
from ..kernels.paper_annealing import INACTIVE, anneal_slots
from .annealing import Effort
from .candidate import Candidate
from .codes import CodeTable
from .problem import Problem
from .restart import read_with
from .runner import Restart, Runner
from .stream import Stream
from .tables import automaton
from .units import Groups, Units

RESTARTS, PROPOSALS = 3, 500_000
FIRST_TEMPERATURE, LAST_TEMPERATURE = 30.0, 0.5
PROPOSALS_A_CALL = 500
CUTTING_MARKS = {"^.", "^,"}
SHORTEST_FRAGMENT, FEWEST_USES = 3, 3


def retained_fragments(transcriptions: Sequence[Transcription]) -> list[list[str]]:
    """The digits, cut at unreadable ones, at those with a dot or comma above, and at the ends of pages."""
    fragments: list[list[str]] = []
    for transcription in transcriptions:
        for _, symbols in groupby(transcription.symbols, key=lambda symbol: symbol.page):
            fragments.append([])
            for symbol in symbols:
                if symbol.unreadable or CUTTING_MARKS.intersection(symbol.marks):
                    fragments.append([])
                else:
                    fragments[-1].append(symbol.text)
    return [fragment for fragment in fragments if fragment]


def search_as_published(
    problems: Sequence[Problem], transcriptions: Sequence[Transcription], runner: Runner
) -> Candidate:
    problem, fragments = next(each for each in problems if not each.spaced), retained_fragments(transcriptions)
    tasks = [partial(published_restart, problem, fragments, runner.effort(number)) for number in range(RESTARTS)]
    return max(runner.run(tasks), key=lambda each: each.score).candidate


def published_restart(
    problem: Problem, fragments: list[list[str]], effort: Effort, proposals: int = PROPOSALS
) -> Restart:
    """Its score is the paper's; its candidate is the same key, scored like any other."""
    scored = [fragment for fragment in fragments if len(fragment) >= SHORTEST_FRAGMENT]
    names = ("", *sorted({digit for fragment in scored for digit in fragment}))
    symbols = [symbol for fragment in scored for symbol in (*map(names.index, fragment), CUT)]
    table = CodeTable(Stream(np.array(symbols, np.int32), names, "characters"), (1, 2), (), with_gaps=False)
    candidates = np.flatnonzero(table.counts >= np.where(table.lengths == 1, 1, FEWEST_USES))
    model = load_language(problem.language, spaced=False, smoothing="witten-bell")
    units = Units(model, Groups({}, frozenset()), ())
    if len(candidates) <= len(units.letters):
        raise InputError(f"the paper's search needs more than {len(units.letters)} codes that occur three times")

    slot_units = np.append(units.letters, units.null)
    frequencies = table.counts[candidates] / table.counts[candidates].sum()
    first = effort.rng.choice(candidates, len(units.letters), replace=False, p=frequencies)
    slots, scores = np.tile(np.append(first, INACTIVE), (2, 1)), np.full(2, -1e12)
    tables = (*automaton(model, min(model.order, 5), False), units.spellings, table.at, candidates, slot_units)
    cooling = np.geomspace(FIRST_TEMPERATURE, LAST_TEMPERATURE, proposals)
    for temperatures in np.array_split(cooling, max(proposals // PROPOSALS_A_CALL, 1)):
        anneal_slots(*tables, slots, scores, temperatures, effort.rng.random((len(temperatures), 4)))
        if effort.halted:
            break
    best = zip(slots[1], slot_units, strict=True)
    entries = {table.names[code]: Entry.of(units.texts[unit]) for code, unit in best if code != INACTIVE}
    return Restart(read_with(problem, entries), float(scores[1]), sum(map(len, fragments)), len(scored))
