"""Results and search times of `copiale solve`. See docs/results/solve.md."""

import argparse
import json
import re
import resource
import statistics
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein

from copiale_hf.ciphers import load_key, load_transcription
from copiale_hf.language import SHIPPED_LANGUAGES, load_language, read_corpus
from copiale_hf.solver.reporting import MEANINGS
from copiale_hf.solver.search.hypotheses import VARIABLE
from copiale_hf.solver.search.paper import PROPOSALS, published_restart, retained_fragments
from copiale_hf.solver.search.problem import Problem
from copiale_hf.solver.search.runner import Runner
from copiale_hf.solver.search.stream import Stream
from copiale_hf.solver.solution import Solution
from copiale_hf.solver.solving import solve
from copiale_hf.solver.synthetic import invent_cipher, with_noise


@dataclass
class Run:
    solution: Solution
    cpu_seconds: float


Rows = Iterator[tuple[str, str, list[Run]]]
"""The input, the result, and the runs whose times are shown."""


@dataclass
class Bench:
    data: Path
    quick: bool
    threads: int

    def solve(self, text, **options) -> Run:
        started = time.process_time()
        return Run(solve(text, threads=self.threads, **options), time.process_time() - started)

    def seeds(self, full: int) -> range:
        return range(max(full // 5, 1) if self.quick else full)

    def cipher(self, name: str) -> Path:
        return self.data / "ciphers" / name / "cipher.txt"

    def letter_codes(self, name: str, language: str) -> dict[str, str]:
        """The published key's letters and nulls, in the model's spelling."""
        entries = load_key(self.cipher(name).with_name("key.txt")).entries
        normalize = load_language(language, False).normalize
        return {code: normalize(entry.readings[0]) for code, entry in entries.items() if len(entry.readings[0]) < 2}

    def unseen_text(self, language: str, rng: np.random.Generator) -> str:
        text = held_out_text(self.data / "corpora" / language)
        start = rng.integers(len(text) - 20_000)
        return text[start : start + 20_000]


@cache
def held_out_text(corpus: Path) -> str:
    """The tenth of the corpus that no model has counted."""
    return load_language(corpus.name, True).normalize(" ".join(read_corpus([corpus])["test"]))


def times(runs: list[Run]) -> str:
    if not runs:
        return "| |"
    wall = [run.solution.search_seconds for run in runs]
    cpu = statistics.median(run.cpu_seconds for run in runs)
    return f"{statistics.median(wall):.2f} | {max(wall):.2f} | {cpu:.2f}"


def count(outcomes) -> str:
    outcomes = list(outcomes)
    return f"{sum(outcomes)} of {len(outcomes)}"


def solved(runs: list[Run]) -> str:
    return f"`solved` for {count(run.solution.verdict == 'solved' for run in runs)}"


def json_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def letters_right(plaintext: str, truth: str) -> float:
    """By edit distance, without spaces, marks, logograms and codes left open."""
    return Levenshtein.normalized_similarity(
        *(re.sub(r"\[.*?\]|\*\S+\*|[\W\d]", "", text.lower()) for text in (plaintext, truth))
    )


def scaling(bench: Bench) -> Rows:
    source = bench.cipher("farnese-1542").read_text(encoding="utf-8")
    runs = [bench.solve(source * 10, language="it", design="variable", seed=seed) for seed in range(3)]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    yield (
        "Farnese ten times over, `--language it --design variable`",
        f"{solved(runs)}; peak memory {peak:.0f} MB",
        runs,
    )


def farnese(bench: Bench) -> Rows:
    truth = bench.letter_codes("farnese-1542", "it")
    source = bench.cipher("farnese-1542").read_text(encoding="utf-8")
    middle = source.index("#IMAGE NAME: 071v")
    named = {"language": "it", "design": "variable"}
    for name, text, options, seeds in (
        ("Farnese, `--language it --design variable`", source, named, 20),
        ("its first half", source[:middle], named, 20),
        ("its second half", source[middle:], named, 20),
        ("Farnese, no options", source, {}, 5),
    ):
        runs = [bench.solve(text, seed=seed, **options) for seed in bench.seeds(seeds)]
        right = count(truth.items() <= run.solution.key.items() for run in runs)
        yield name, f"all 18 letters and the null for {right} seeds", runs


def paper(bench: Bench) -> Rows:
    """A tenth of the proposals, over the whole range of temperatures, gives the time of a restart."""
    transcription = load_transcription(bench.cipher("farnese-1542"))
    problem = Problem(Stream.of([transcription]), VARIABLE, "it", False, {})
    attempt = partial(published_restart, problem, retained_fragments([transcription]), Runner(0, 1).effort(0))
    attempt(10)
    share = 50 if bench.quick else 10
    started = time.process_time()
    restart = attempt(PROPOSALS // share)
    seconds = (time.process_time() - started) * share
    runs = [bench.solve(transcription, language="it", design="variable", seed=seed) for seed in range(5)]
    search = statistics.median(run.solution.search_seconds for run in runs)
    yield "Farnese, cut as published", f"{restart.symbols:,} digits in {restart.fragments} scored fragments", []
    result = f"{seconds:.0f} s, from 1/{share} of its proposals: {seconds / search:.0f} times the default search"
    yield "one restart of `--preset paper`", result, []


def noise(bench: Bench) -> Rows:
    names = [symbol.name for symbol in load_transcription(bench.cipher("farnese-1542")).symbols]
    zodiac = "".join(bench.cipher("zodiac-408").read_text(encoding="utf-8").split())
    makers = {
        "shuffled Farnese": lambda rng: " ".join(rng.permutation(names)),
        "3,000 random digits": lambda rng: "".join(map(str, rng.integers(10, size=3000))),
        "30 symbols of Zodiac 408": lambda rng: zodiac[(start := rng.integers(378)) : start + 30],
    }
    for name, make in makers.items():
        limit = {"seconds": 2} if bench.quick else {}
        runs = [bench.solve(make(np.random.default_rng(seed)), seed=seed, **limit) for seed in bench.seeds(2)]
        most = max(run.solution.evidence for run in runs)
        yield f"{name}, no options", f"{solved(runs)}; evidence at most {most:.0f}", runs


def zodiac(bench: Bench) -> Rows:
    for name, title, seeds in (("zodiac-408", "Zodiac 408", 20), ("zodiac-340-untransposed", "340, untransposed", 3)):
        truth = bench.cipher(name).with_name("plain.txt").read_text(encoding="utf-8")
        runs = [bench.solve(bench.cipher(name), language="en", seed=seed) for seed in bench.seeds(seeds)]
        right = count(letters_right(run.solution.plaintext, truth) >= 0.95 for run in runs)
        yield f"{title}, `--language en`", f"95% of the letters for {right} seeds", runs


def english(bench: Bench) -> Rows:
    rows = json_lines(bench.data / "ciphers" / "english-homophonic.jsonl")
    rows = rows[6::12] if bench.quick else rows
    runs = [bench.solve(row["cipher"], language="en", seconds=2) for row in rows]
    good = [letters_right(run.solution.plaintext, row["plaintext"]) >= 0.8 for run, row in zip(runs, rows, strict=True)]
    yield "English homophonic set, `--language en --seconds 2`", f"80% of the letters for {count(good)}", runs
    for verdict in MEANINGS:
        called = count(ok for ok, run in zip(good, runs, strict=True) if run.solution.verdict == verdict)
        yield f"those called `{verdict}`", f"the same for {called}", []


def copiale(bench: Bench) -> Rows:
    rows = json_lines(bench.data / "copiale" / "text" / "test.jsonl")
    for lines, error_rate in ((len(rows), 0), (90, 0.05), (40, 0.05)):
        runs, errors = [], []
        for seed in bench.seeds(5):
            rng = np.random.default_rng(seed)
            chosen = rows[(start := rng.integers(len(rows) - lines + 1)) : start + lines]
            tokens = np.array([token for row in chosen for token in row["transcription"].split()])
            tokens = np.where(rng.random(len(tokens)) < error_rate, rng.permutation(tokens), tokens)
            names, numbers = np.unique(tokens, return_inverse=True)
            renamed = " ".join(f"s{number}" for number in rng.permutation(len(names))[numbers])
            runs.append(bench.solve(renamed, seed=seed))
            errors.append(1 - letters_right(runs[-1].solution.plaintext, " ".join(row["plaintext"] for row in chosen)))
        name = f"Copiale, about {round(len(tokens), -2):,} renamed symbols, {error_rate:.0%} misread, no options"
        yield name, f"at most {max(errors):.1%} of the letters wrong in {len(runs)} runs", runs


def sauli(bench: Bench) -> Rows:
    truth = {code: text for code, text in bench.letter_codes("sauli-1579", "it").items() if text}
    digits = "".join(symbol.text for symbol in load_transcription(bench.cipher("sauli-1579")).symbols)
    runs = [bench.solve(bench.cipher("sauli-1579"), seed=seed) for seed in bench.seeds(5)]
    codes = re.findall("|".join(truth), digits)
    least = min(np.mean([run.solution.key.get(code) == truth[code] for code in codes]) for run in runs)
    yield "Sauli, no options", f"at least {least:.1%} of the letter codes, weighted by use, in {len(runs)} runs", runs


def synthetic(bench: Bench) -> Rows:
    for design, length, codes, aim in (
        ("variable", 6000, 38, 0.95),
        ("variable", 1500, 28, 0.95),
        ("fixed", 1000, 35, 0.95),
        ("polyphonic", 3000, 0, 0.9),
    ):
        runs, good, keys = [], [], []
        for seed in bench.seeds(10):
            rng = np.random.default_rng(seed)
            cipher = invent_cipher(bench.unseen_text("it", rng), design, length, rng, codes)
            runs.append(bench.solve(cipher.text, language="it", design=design, seed=seed))
            good.append(letters_right(runs[-1].solution.plaintext, cipher.plaintext) >= aim)
            keys.append({code: set(text.split("|")) for code, text in runs[-1].solution.key.items()} == cipher.key)
        name = f"synthetic, {length:,} digits{f', {codes} codes' * bool(codes)}, `--language it --design {design}`"
        yield name, f"{aim:.0%} of the letters for {count(good)} keys; the exact key for {sum(keys)}", runs


def auto(bench: Bench) -> Rows:
    """Every design in every language, with slips of transcription and no options."""
    designs = (
        ("simple", 300, 0),
        ("homophonic", 1000, 70),
        ("fixed", 2000, 40),
        ("variable", 3000, 35),
        ("polyphonic", 3000, 0),
    )
    for number, (design, length, codes) in enumerate(designs):
        runs, good = [], []
        for language in SHIPPED_LANGUAGES[number : number + 1] if bench.quick else SHIPPED_LANGUAGES:
            rng = np.random.default_rng(number)
            cipher = with_noise(invent_cipher(bench.unseen_text(language, rng), design, length, rng, codes), rng)
            runs.append(bench.solve(cipher.text))
            found = runs[-1].solution
            good.append(
                (found.language, found.design) == (language, design)
                and letters_right(found.plaintext, cipher.plaintext) >= 0.8
            )
        result = f"language, design and 80% of the letters for {count(good)} languages; {solved(runs)}"
        yield f"synthetic {design}, {length:,} symbols, 2% misread, no options", result, runs


ROWS: dict[str, Callable[[Bench], Rows]] = {
    rows.__name__: rows for rows in (scaling, farnese, paper, noise, zodiac, english, copiale, sauli, synthetic, auto)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", help=f"any of {', '.join(ROWS)} (default: all)")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--quick", action="store_true", help="a fifth of the seeds, and a twelfth of the English set")
    parser.add_argument("--threads", type=int, default=2)
    options = parser.parse_args()
    if unknown := set(options.rows) - set(ROWS):
        parser.error(f"no such row: {', '.join(sorted(unknown))}")
    bench = Bench(options.data, options.quick, options.threads)
    print("| Input | Result | Median search, s | Longest, s | Median CPU, s |\n|---|---|---|---|---|")
    for name in options.rows or ROWS:
        for title, result, runs in ROWS[name](bench):
            print(f"| {title} | {result} | {times(runs)} |", flush=True)


if __name__ == "__main__":
    main()
