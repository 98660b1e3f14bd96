"""Checks on a result: the same search on each half, on ciphers with known keys, and on shuffled input."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from rapidfuzz.distance import Levenshtein

from ..ciphers import parse_transcription
from ..language import load_language
from .search.candidate import Candidate
from .search.problem import Problem
from .search.runner import Restart, Runner
from .search.schedule import ROUND, search
from .search.stream import Stream
from .search.verdict import Verdict, judge, shared_share
from .synthetic import invent_cipher, with_noise

FEWEST_ROUNDS, MOST_ROUNDS = 2, 5


@dataclass(frozen=True)
class Control:
    name: str
    """half-1, half-2, synthetic-clean, synthetic-noisy or shuffled."""
    verdict: Verdict
    score_per_symbol: float
    agreement: float
    """For a synthetic cipher, the share of its letters recovered; else that of its code uses read as in the result."""
    restarts: tuple[Restart, ...]


def run_controls(found: Candidate, tries: int, seed: int, start_runner: Callable[[], Runner]) -> list[Control]:
    """Each is a search of its own under the design and language of the result, with no known codes or hints.

    `tries` is the number of restarts that the result's hypothesis had; each control gets about as many.
    """
    rounds = min(FEWEST_ROUNDS + tries // ROUND, MOST_ROUNDS)
    problem = replace(found.problem, known={})
    stream = replace(problem.stream, hints=())
    rng = np.random.default_rng(seed)
    middle = len(stream.symbols) // 2
    inputs = [("half-1", stream.part(0, middle), ""), ("half-2", stream.part(middle, len(stream.symbols)), "")]
    inputs += [("synthetic-clean", *_synthetic(found, rng, False)), ("synthetic-noisy", *_synthetic(found, rng, True))]
    inputs.append(("shuffled", replace(stream, symbols=rng.permutation(stream.symbols)), ""))
    controls = []
    for name, each, plaintext in inputs:
        runner = start_runner()
        if runner.stop.is_set():
            break
        if not each.length:
            continue
        best = search(_hypotheses(replace(problem, stream=each), is_synthetic=bool(plaintext)), runner, rounds)
        if plaintext:
            agreement = Levenshtein.normalized_similarity(*map(best.problem.model.normalize, (best.reading, plaintext)))
        else:
            agreement = shared_share(best.uses, best.entries, found.entries)
        controls.append(Control(name, judge(best), best.score / each.length, agreement, tuple(runner.restarts)))
    return controls


def _hypotheses(problem: Problem, is_synthetic: bool) -> list[Problem]:
    unspaced = replace(problem, spaced=False, ignores_gaps=False)
    return [unspaced] if is_synthetic else [problem] if problem.starts_cold else [unspaced, problem]


def _synthetic(found: Candidate, rng: np.random.Generator, noisy: bool) -> tuple[Stream, str]:
    """A cipher of the same design, length and number of codes. Its text is drawn from the language model."""
    problem, design = found.problem, found.problem.design
    length = problem.stream.length
    text = load_language(problem.language, spaced=True).sample(2 * length + 20, rng)
    codes = sum(entry.kind == "letter" and len(entry.readings[0]) == 1 for entry in found.entries.values())
    cipher = invent_cipher(text, design.name, length, rng, codes, design.lengths[0])
    cipher = with_noise(cipher, rng) if noisy else cipher
    return Stream.of([parse_transcription(cipher.text)]), cipher.plaintext
