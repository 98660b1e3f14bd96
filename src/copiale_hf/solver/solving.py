"""Breaking a cipher whose key is unknown."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from threading import Event

from ..ciphers import SPACE, Entry, Key, Transcription
from ..errors import InputError, LimitError, OptionError
from ..files import StrPath
from ..language import SHIPPED_LANGUAGES
from .controls import run_controls
from .decryption import KeySource, as_key, as_transcription
from .search.candidate import PROMISING_FIT, Candidate
from .search.conclusion import conclude
from .search.hypotheses import DESIGNS, list_problems, name_design
from .search.paper import search_as_published
from .search.runner import Progress, Runner, stopping_on_interrupt
from .search.schedule import search, warm_up
from .search.stream import Stream
from .search.verdict import evidence, judge
from .solution import Solution, list_assignments

MAX_SYMBOLS, MAX_DISTINCT, MAX_THREADS = 200_000, 2_000, 256
SEARCHED_SYMBOLS = 12_000
"""The key is sought in this much of a longer cipher, and then completed on the whole."""
PRESETS = ("default", "paper")

Source = str | Path | Transcription


def solve(
    text: Source | Sequence[Source],
    language: StrPath = "auto",
    design: str = "auto",
    *,
    symbols: str = "auto",
    key: KeySource = None,
    crib: str | Sequence[str] = (),
    controls: bool = False,
    seed: int = 0,
    seconds: float | None = None,
    threads: int | None = None,
    preset: str = "default",
    progress: Callable[[Progress], None] | None = None,
    stop: Event | None = None,
) -> Solution:
    """Find the key of a transcription (its text, or its file as a `Path`), or of several that share one.

    `key` holds assignments that are known; a `crib` is plaintext that stands somewhere in the cipher.
    `seconds` replaces the search's own limit of effort; each control may take as long again.
    `progress` is called in this thread. Setting `stop`, like Ctrl-C, ends the search and keeps its best key.
    """
    threads = _usable_cores() if threads is None else threads
    _check_options(design, preset, seed, seconds, threads)
    cribs = [crib] if isinstance(crib, str) else list(crib)
    if preset == "paper" and (key or cribs or controls or language == "auto" or design not in ("auto", "variable")):
        raise OptionError("the preset `paper` needs a language, and takes no key, crib, controls or other design")
    given = as_key(key) if key else Key({})
    sources = [text] if isinstance(text, Source) else list(text)
    transcriptions = [as_transcription(source, given, symbols) for source in sources]
    stream = _checked_stream(transcriptions, cribs)
    known = {sign: Entry.of(sign) for sign in stream.punctuation}
    known |= {name: entry for name in given.names if (entry := given.entry(name)).kind != "unknown"}
    languages = SHIPPED_LANGUAGES if language == "auto" else [_language_name(language)]
    problems = list_problems(
        stream.part(0, SEARCHED_SYMBOLS), "variable" if preset == "paper" else design, languages, known
    )

    warm_up(problems)
    stop = stop or Event()
    start_runner = partial(Runner, seed, threads, seconds, stop)
    with stopping_on_interrupt(stop):
        runner = start_runner(progress)
        if preset == "paper":
            found = best = search_as_published(problems, transcriptions, runner)
        else:
            found = search(problems, runner)
            best = conclude(stream, found)
        search_seconds = runner.elapsed
        tries = sum(each.candidate.problem is found.problem for each in runner.restarts)
        checks = run_controls(found, tries, seed, start_runner) if controls else []

    entries = best.entries | {code: known[code] for code in (*given.entries, *best.entries) if code in known}
    open_codes = {code: best.uses[code] for code, entry in entries.items() if entry.kind == "unknown"}
    in_order = sorted(entries.keys() - open_codes.keys() - {SPACE}, key=lambda code: (entries[code].readings, code))
    read = {code: entries[code] for code in in_order}
    name = best.problem.language
    return Solution(
        cipher_key=Key(read, headers={"LANGUAGE": name.upper() if name in SHIPPED_LANGUAGES else name}),
        assignments=list_assignments(best, read, known, runner.restarts),
        open_codes=open_codes,
        design=name_design(best) if design == "auto" else design,
        language=name,
        score=(best.likelihood - best.key_cost) / stream.length,
        verdict=judge(best),
        evidence=evidence(best),
        fit=best.fit,
        search_seconds=search_seconds,
        cut_short=runner.cut_short,
        seed=seed,
        warnings=(*(warning for each in transcriptions for warning in each.warnings), *_doubts(best, cribs)),
        restarts=tuple(runner.restarts),
        controls=tuple(checks),
        transcriptions=transcriptions,
        stream=stream,
    )


def _usable_cores() -> int:
    return min(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1, MAX_THREADS)


def _language_name(language: StrPath) -> str:
    is_shipped = isinstance(language, str) and language.lower() in SHIPPED_LANGUAGES
    return str(language).lower() if is_shipped else str(language)


def _check_options(design: str, preset: str, seed: int, seconds: float | None, threads: int) -> None:
    for name, value, choices in (("design", design, DESIGNS), ("preset", preset, PRESETS)):
        if value not in choices:
            raise OptionError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    if seed < 0:
        raise OptionError(f"seed must be 0 or more, not {seed}")
    if seconds is not None and not 0 < seconds < float("inf"):
        raise OptionError(f"seconds must be a number above 0, not {seconds}")
    if not 1 <= threads <= MAX_THREADS:
        raise OptionError(f"threads must be from 1 to {MAX_THREADS}, not {threads}")


def _checked_stream(transcriptions: Sequence[Transcription], cribs: Sequence[str]) -> Stream:
    if not transcriptions:
        raise InputError("no cipher was given")
    name = ", ".join(dict.fromkeys(each.name for each in transcriptions))
    if sum(len(each.symbols) for each in transcriptions) > MAX_SYMBOLS:
        raise LimitError(f"{name}: more than the limit of {MAX_SYMBOLS:,} symbols; solve a part, then use `decrypt`")
    stream = Stream.of(transcriptions, cribs)
    if not stream.length:
        raise InputError(f"{name}: every symbol is unreadable")
    if stream.distinct > MAX_DISTINCT:
        raise LimitError(
            f"{name}: {stream.distinct:,} distinct symbols, past the limit of {MAX_DISTINCT:,}; "
            "if they are words or runs of digits, use `--symbols characters`"
        )
    return stream


def _doubts(best: Candidate, cribs: Sequence[str]) -> Iterator[str]:
    """Where the cipher contradicts what the user gave."""
    for crib in cribs:
        if best.problem.model.normalize(crib) not in best.reading:
            yield f"the crib {crib!r} is not in the best reading: the cipher reads better without it"
    if best.fit >= PROMISING_FIT:
        for code, letter in best.problem.second_opinions(best).items():
            yield f"the given code {code} reads far better as {letter!r} than as {best.entries[code].readings[0]!r}"
