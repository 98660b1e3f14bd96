"""Perplexity of the shipped language models on their held-out test tenths, and the time to load them."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

from copiale_hf.language import SHIPPED_LANGUAGES, SMOOTHINGS, NgramModel, load_language, read_corpus
from copiale_hf.language.audit import audit_model, short_rows
from copiale_hf.language.building import normalized_rows
from copiale_hf.language.profiles import LANGUAGES_FOLDER
from copiale_hf.language.storage import read_language


def perplexity(model: NgramModel, works: list[str]) -> float:
    symbols = model.encode(model.normalize(" ".join(works)))
    return 10 ** -model.log_probabilities(symbols).mean()


def milliseconds(language: str, spaced: bool, build: Callable[[NgramModel], object]) -> float:
    """CPU time from the file to the table: the median of three."""
    times = []
    for _ in range(3):
        start = time.process_time()
        build(read_language(LANGUAGES_FOLDER / f"{language}.npz", spaced))
        times.append(time.process_time() - start)
    return 1000 * sorted(times)[1]


def table(heads: list[str], rows: list[list[object]]) -> None:
    print(f"\n| {' | '.join(heads)} |\n{'|---' * len(heads)}|")
    for row in rows:
        print("|", " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--quick", action="store_true", help="Italian alone")
    options = parser.parse_args()
    languages = ["it"] if options.quick else SHIPPED_LANGUAGES
    tests = {language: read_corpus([options.data / "corpora" / language])["test"] for language in languages}

    variants = [(spaced, order, name) for spaced, order in ((False, 5), (True, 5), (True, 6)) for name in SMOOTHINGS]
    table(
        ["language", *(f"{'spaced' if spaced else 'unspaced'} {order}, {name}" for spaced, order, name in variants)],
        [
            [code, *(perplexity(load_language(code, s, name).with_order(n), works) for s, n, name in variants)]
            for code, works in tests.items()
        ],
    )

    audits = {}
    for name in SMOOTHINGS:
        model = load_language("it", False, name)
        audits[name] = audit_model(model, short_rows(normalized_rows("\n".join(tests["it"]), model.profile)))
    inputs = list(audits[SMOOTHINGS[0]].perplexity)
    table(
        ["Italian, unspaced", "rows", *inputs], [[name, a.rows, *a.perplexity.values()] for name, a in audits.items()]
    )

    tables = {
        "unspaced automaton, ms": (False, NgramModel.automaton),
        "unspaced dense(5), ms": (False, lambda model: model.dense(5)),
        "spaced automaton, ms": (True, NgramModel.automaton),
    }
    sizes = {code: (LANGUAGES_FOLDER / f"{code}.npz").stat().st_size for code in languages}
    table(
        ["language", "file, kB", *tables],
        [
            [code, size // 1000, *(round(milliseconds(code, *how)) for how in tables.values())]
            for code, size in sizes.items()
        ],
    )


if __name__ == "__main__":
    main()
