"""How far a key is to be believed."""

from collections.abc import Mapping
from typing import Literal

from ...ciphers import Entry
from .candidate import Candidate

Verdict = Literal["solved", "partial", "unsolved"]

SOLVED_EVIDENCE, PARTIAL_EVIDENCE = 6.0, 2.0
SOLVED_FIT, PARTIAL_FIT = 0.17, 0.10


def evidence(candidate: Candidate) -> float:
    """log10 odds of the reading against chance, once the key has been paid for.

    However long a search runs, symbols drawn at random reach an evidence of k with a probability of about 10 ** -k.
    """
    # Chance too must say which runs of symbols are codes.
    gain = candidate.likelihood - max(candidate.chance_of_codes - candidate.naming_cost, candidate.problem.chance_score)
    return min(gain, gain * candidate.problem.stream.novel_share) - candidate.key_cost


def judge(candidate: Candidate) -> Verdict:
    """Evidence rules out overfitting; fit rules out a key that is partly right, or a kindred language."""
    if candidate.fit < PARTIAL_FIT or (odds := evidence(candidate)) < PARTIAL_EVIDENCE:
        return "unsolved"
    return "solved" if odds >= SOLVED_EVIDENCE and candidate.fit >= SOLVED_FIT else "partial"


def shared_share(uses: Mapping[str, int], entries: Mapping[str, Entry], others: Mapping[str, Entry]) -> float:
    """The share of the uses of one key's codes that another key reads in the same way."""
    same = sum(count for code, count in uses.items() if agree(entries[code], others.get(code)))
    return same / max(sum(uses.values()), 1)


def agree(entry: Entry, other: Entry | None) -> bool:
    """To a model without spaces, a word break is a null."""
    if other is None:
        return False
    are_breaks = {entry.kind, other.kind} <= {"null", "space"}
    return are_breaks or (entry.kind, set(entry.readings)) == (other.kind, set(other.readings))
