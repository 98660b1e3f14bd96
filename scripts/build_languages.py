"""Rebuild the shipped n-gram counts from a folder of corpora, one subfolder a language."""

import argparse
from pathlib import Path

from copiale_hf.language import SHIPPED_LANGUAGES, load_profile, read_corpus, save_language
from copiale_hf.language.building import model_from_rows, normalized_rows, unique_rows
from copiale_hf.language.profiles import LANGUAGES_FOLDER


def build(corpus: Path, language: str, output: Path) -> None:
    profile = load_profile(language)
    splits = read_corpus([corpus])
    seen: set[str] = set()
    # The held-out rows come first, so that a copy of one is dropped from training too.
    rows = {
        split: unique_rows(normalized_rows("\n".join(splits[split]), profile), seen)
        for split in ("test", "validation", "train")
    }
    save_language(output, *(model_from_rows([(rows["train"], 1)], profile, spaced) for spaced in (True, False)))
    letters = sum(len(row) - row.count(" ") for row in rows["train"])
    print(f"{language}: {letters:,} letters, {output.stat().st_size:,} bytes")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="*", default=SHIPPED_LANGUAGES)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"), help="the folder that holds corpora/")
    parser.add_argument("--output", type=Path, default=LANGUAGES_FOLDER)
    options = parser.parse_args()
    for code in options.languages:
        build(options.data / "corpora" / code, code, options.output / f"{code}.npz")
