"""A search, its solution and the checks on it, as HTML."""

import json
import re
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from ...ciphers import format_key
from ...solver.keyed.change_files import format_changes
from ...solver.reporting import MEANINGS
from ...solver.solution import Assignment, Solution
from ..panels import render
from .search import DESIGNS, LANGUAGES, Search

WORD_BREAK = "_"
"""How a word break is typed into the key, where a space could not be seen."""
_CLEARTEXT = re.compile(r"(<[^<>]*>)")


def live(search: Search) -> str:
    return render("solve/live", search=search, plot=_plot(search), languages=LANGUAGES, designs=DESIGNS)


def result(search: Search) -> str:
    solution, offer = search.solution, search.shelf.offer
    links = {
        "Key": offer("key.txt", partial(format_key, solution.cipher_key)),
        "Plaintext": offer("plaintext.txt", partial(str, solution)),
        "Full report": offer("report.txt", solution.render),
        "JSON": offer("solution.json", lambda: json.dumps(solution.export(), ensure_ascii=False)),
    }
    return render(
        "solve/result",
        search=search,
        solution=solution,
        meanings=MEANINGS,
        languages=LANGUAGES,
        designs=DESIGNS,
        stretches=_CLEARTEXT.split(solution.plaintext),
        plot=_plot(search),
        rows=_key_rows(solution),
        word_break=WORD_BREAK,
        links=links,
    )


def controls(search: Search) -> str:
    return render("solve/controls", solution=search.solution, stopped=search.stop.is_set())


def repair(search: Search) -> str:
    assert search.repair is not None
    links = {
        "Repaired transcription": search.shelf.offer("repaired.txt", search.repair.corrected),
        "List of changes": search.shelf.offer("changes.tsv", partial(format_changes, search.repair.changes)),
    }
    return render("solve/repair", repair=search.repair, links=links)


def locks(solution: Solution, fields: Mapping[str, str]) -> dict[str, str]:
    """From the fields of the key's form."""
    rows = enumerate(_key_rows(solution))
    typed = {row.code: fields[f"text-{number}"].strip() for number, row in rows if f"lock-{number}" in fields}
    return {code: " " if text == WORD_BREAK else text for code, text in typed.items()}


def _key_rows(solution: Solution) -> list[Assignment]:
    left_open = (Assignment(code, "?", count, 0.0, 0.0, False) for code, count in solution.open_codes.items())
    return [*solution.assignments, *left_open]


def _plot(search: Search) -> dict[str, Any] | None:
    """The best score so far against time, with both as shares of their range."""
    if search.latest is None:
        return None
    steps = [*search.improvements, search.latest]
    seconds = np.array([step.seconds for step in steps])
    scores = np.array([step.score for step in steps]) / len(search.job.cipher.symbols)
    heights = (scores - scores.min()) / np.ptp(scores) if np.ptp(scores) else np.ones(len(scores))
    points = zip((seconds / seconds.max()).tolist(), heights.tolist(), strict=True)
    return {"points": list(points), "lowest": scores.min(), "highest": scores.max(), "seconds": seconds.max()}
