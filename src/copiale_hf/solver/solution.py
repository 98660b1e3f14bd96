"""What `solve` returns."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from ..ciphers import REPEAT, Entry, Key, Transcription
from .controls import Control
from .decryption import decrypt
from .reporting import render_report, restart_table
from .search.candidate import Candidate
from .search.runner import Restart
from .search.stream import Stream
from .search.verdict import Verdict, agree
from .statistics import Statistics, describe


@dataclass(frozen=True)
class Assignment:
    code: str
    plaintext: str
    count: int
    agreement: float
    """The share of the independent restarts, in this design and language, that found it."""
    confidence: float
    """Its probability if the rest of the key is right."""
    locked: bool


@dataclass(frozen=True, eq=False)
class Solution:
    cipher_key: Key
    assignments: tuple[Assignment, ...]
    open_codes: dict[str, int]
    """Codes that the search could not read, with their counts."""
    design: str
    language: str
    score: float
    """log10 probability of the cipher and the key, for each symbol."""
    verdict: Verdict
    evidence: float
    """log10 odds against chance, once the key is paid for."""
    fit: float
    """How much the reading is like the language: about 0 for noise, 0.2 to 0.45 for real text."""
    search_seconds: float
    cut_short: bool
    """Whether the time limit, the stop event or Ctrl-C ended the search."""
    seed: int
    warnings: tuple[str, ...]
    restarts: tuple[Restart, ...]
    controls: tuple[Control, ...]
    transcriptions: Sequence[Transcription]
    stream: Stream

    @property
    def key(self) -> dict[str, str]:
        """From code to plaintext: "" for a null, " " for a word break, `a|l` for a polyphone."""
        return {assignment.code: assignment.plaintext for assignment in self.assignments}

    @cached_property
    def plaintext(self) -> str:
        """What `decrypt` reads with this key; several ciphers are parted by a blank line."""
        if not self.cipher_key.entries:
            return ""
        return "\n\n".join(decrypt(each, self.cipher_key, self.language) for each in self.transcriptions)

    @cached_property
    def statistics(self) -> Statistics:
        return describe(self.stream)

    def export(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        names = "key", "plaintext", "design", "language", "score", "verdict", "search_seconds", "evidence", "fit"
        control_names = "name", "verdict", "score_per_symbol", "agreement"
        return {
            "version": 1,
            **{name: getattr(self, name) for name in (*names, "cut_short", "seed", "open_codes")},
            "restarts": len(self.restarts),
            "assignments": [asdict(assignment) for assignment in self.assignments],
            "statistics": asdict(self.statistics),
            "controls": [{name: getattr(control, name) for name in control_names} for control in self.controls],
            "warnings": list(self.warnings),
        }

    def render(self) -> str:
        """The report that `copiale solve` prints."""
        return render_report(self)

    def restart_table(self) -> str:
        """A row for each restart of the search and of the controls, as TSV."""
        experiments = {"whole-letter": self.restarts} | {control.name: control.restarts for control in self.controls}
        return restart_table(experiments, self.seed)

    def __str__(self) -> str:
        return self.plaintext

    def __repr__(self) -> str:
        return f"<Solution: {self.verdict}, {self.design}, {self.language}, {len(self.assignments)} codes>"


def list_assignments(
    best: Candidate, entries: Mapping[str, Entry], known: Mapping[str, Entry], restarts: Sequence[Restart]
) -> tuple[Assignment, ...]:
    def hypothesis(candidate: Candidate) -> tuple[object, ...]:
        return candidate.problem.language, candidate.problem.design.lengths

    peers = [
        each.candidate for each in restarts if each.is_independent and hypothesis(each.candidate) == hypothesis(best)
    ]
    confidence: dict[str, float] = {}
    for number, value in zip(best.codes, best.problem.confidence(best).tolist(), strict=True):
        code = best.problem.table.names[number]
        confidence[code] = min(value, confidence.get(code, 1.0))
    return tuple(
        Assignment(
            code,
            REPEAT if entry.kind == "repeat" else "|".join(entry.readings),
            best.uses.get(code, 0),
            1.0 if code in known else sum(agree(entry, peer.entries.get(code)) for peer in peers) / max(len(peers), 1),
            confidence.get(code, 1.0),
            code in known,
        )
        for code, entry in entries.items()
    )
