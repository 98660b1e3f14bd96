"""A solution as a report, and its restarts as a table."""

import csv
import io
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from ..ciphers import format_readings
from .search.runner import Restart

if TYPE_CHECKING:
    from .solution import Solution

RESTART_COLUMNS = (
    "experiment",
    "seed",
    "restart",
    "total_score",
    "score_per_retained_digit",
    "retained_digits",
    "scored_fragments",
    "letter_slots",
    "q_slot",
    "optional_units",
)
MEANINGS = {
    "solved": "chance and overfitting cannot give this reading",
    "partial": "the key is better than chance, but part of it, or the language, is likely wrong",
    "unsolved": "chance can give a reading like this one",
}


def render_report(solution: Solution) -> str:
    statistics = solution.statistics
    search = f"{len(solution.restarts)} restarts in {solution.search_seconds:.2f} s"
    sizes = f"{statistics.length} symbols, {len(statistics.symbols)} distinct"
    summary = [
        ("Verdict", f"{solution.verdict}: {MEANINGS[solution.verdict]}"),
        ("Design", solution.design),
        ("Language", solution.language),
        ("Score", f"{solution.score:.3f} a symbol; evidence {solution.evidence:.1f}; fit {solution.fit:.2f}"),
        ("Search", search + ", cut short" * solution.cut_short),
        ("Cipher", f"{sizes}; coincidence {statistics.coincidence:.4f}"),
    ]
    key = [
        (
            each.code,
            format_readings(solution.cipher_key.entries[each.code]),
            str(each.count),
            *(("given", "") if each.locked else (f"{each.agreement:.0%}", f"{each.confidence:.0%}")),
        )
        for each in solution.assignments
    ]
    divisions = [(test.test, f"{test.saving:+.3f}", test.finding) for test in statistics.divisions]
    controls = [
        (each.name, each.verdict, f"{each.score_per_symbol:.3f}", f"{each.agreement:.0%}") for each in solution.controls
    ]
    sections = {
        "Plaintext": solution.plaintext,
        "Key": _table([("code", "plaintext", "count", "agreement", "confidence"), *key]),
        "Codes left open": _counts(solution.open_codes),
        "Symbols": _counts(statistics.symbols),
        "Commonest pairs": _counts(statistics.pairs),
        "Division into codes": _table([("test", "saving", "finding"), *divisions]) if divisions else "",
        "Controls": _table([("control", "verdict", "score", "agreement"), *controls]) if controls else "",
    }
    return "\n\n".join([_table(summary), *(f"{title}\n{body}" for title, body in sections.items() if body)])


def restart_table(experiments: Mapping[str, Sequence[Restart]], seed: int) -> str:
    output = io.StringIO()
    writer = csv.writer(output, delimiter="\t", lineterminator="\n")
    writer.writerow(RESTART_COLUMNS)
    for experiment, restarts in experiments.items():
        for number, each in enumerate(restarts):
            scores = f"{each.score:.1f}", f"{each.score / each.symbols:.3f}"
            writer.writerow([experiment, seed, number, *scores, each.symbols, each.fragments, *_slots(each)])
    return output.getvalue()


def _slots(restart: Restart) -> list[str]:
    """Each letter's commonest code; that of q; and every other assignment."""
    first_codes: dict[str, str] = {}
    optional = []
    for code, entry in restart.candidate.entries.items():
        for reading in ["<REPEAT>"] if entry.kind == "repeat" else entry.readings:
            if len(reading) == 1 and reading != " " and reading not in first_codes:
                first_codes[reading] = f"{code}={reading}"
            else:
                optional.append(f"{code}={ {'': '_', ' ': '<SPACE>'}.get(reading, reading) }")
    q_slot = first_codes.pop("q", "")
    cells = " ".join(first_codes[letter] for letter in sorted(first_codes)), q_slot, " ".join(optional)
    # A spreadsheet would take a cell that starts with a symbol such as `+` for a formula.
    return [("'" if cell[0] in "=+-@" else "") + cell if cell else "NA" for cell in cells]


def _counts(counts: Mapping[str, int]) -> str:
    items = "  ".join(f"{name}: {count}".replace(" ", "\N{NO-BREAK SPACE}") for name, count in counts.items())
    return textwrap.fill(items, 100, break_on_hyphens=False).replace("\N{NO-BREAK SPACE}", " ")


def _table(rows: Iterable[Sequence[str]]) -> str:
    rows = list(rows)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in rows)
