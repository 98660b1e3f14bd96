"""`copiale adapt` on real scripts, and the way from pages of an unknown cipher to its plaintext."""

import json
import string
import time

import numpy as np
from common import parser, rows_of, table
from rapidfuzz.distance import Levenshtein

import copiale_hf
from copiale_hf.ciphers import Key, format_key
from copiale_hf.files import write_text
from copiale_hf.synthesis import LineGenerator, SynthesisSettings
from copiale_hf.synthesis.pages import PageGenerator
from copiale_hf.training.adapting import Adaptation, adapt

CUT_OFF = 2
"""Symbols that may be missing from the start of each image of a Borg line."""


def adapted(options, script):
    start = time.perf_counter()
    glyphs = options.data / "other-scripts" / script / "glyphs"
    output = options.work / "models" / f"{script}-{options.seed}"
    return adapt(Adaptation(output, glyphs, steps=options.steps, seed=options.seed)), time.perf_counter() - start


def borg(options):
    model, seconds = adapted(options, "borg")
    errors = symbols = 0
    for row in rows_of(options.data / "other-scripts/borg/lines"):
        (line,) = copiale_hf.read(row["image"]["path"], model=model, layout="line").lines
        truths = [row["transcription"].split()[missing:] for missing in range(CUT_OFF + 1)]
        truth = min(truths, key=lambda truth: Levenshtein.distance(line.transcription.split(), truth))
        errors, symbols = errors + Levenshtein.distance(line.transcription.split(), truth), symbols + len(truth)
        yield row["id"], f"`{' '.join(truth)}` read as `{line.transcription}`"
    yield "Borg", f"symbol error {errors / symbols:.1%} ({errors} of {symbols}); training took {seconds:.0f} s"


def digits(options):
    model, _ = adapted(options, "digits")
    for file in sorted(options.data.glob("other-scripts/digits/lines/*.jpg")):
        (line,) = copiale_hf.read(file, model=model, layout="line").lines
        yield file.name, f"{line.flag or 'read'}, confidence {line.confidence:.2f}: `{line.transcription}`"


def letters_solved(settings, **reading):
    pages = list(map(PageGenerator(LineGenerator(settings)).page, range(10)))
    transcription = copiale_hf.read([page.image for page in pages], key=None, **reading).render()
    solution = copiale_hf.solve(transcription)
    truth = " ".join(line.plaintext for page in pages for line in page.lines)
    truth = "".join(filter(str.isalpha, "".join(word for word in truth.split() if not word.startswith("*"))))
    wrong = Levenshtein.distance("".join(filter(str.isalpha, solution.plaintext.lower())), truth)
    return f"{1 - wrong / len(truth):.1%} of {len(truth):,} letters; {solution.language}, {solution.verdict}"


def no_key(options):
    """Neither the reader nor the solver is given the key, the language or the design."""
    corpora = options.data / "corpora"
    yield "10 Copiale pages", letters_solved(SynthesisSettings(texts=str(corpora / "de"), split="test", seed=5))
    glyphs = options.data / "other-scripts/borg/glyphs"
    labels = {json.loads(line)["token"] for line in (glyphs / "metadata.jsonl").read_text().splitlines()}
    symbols = np.random.default_rng(5).permutation(sorted(filter(str.isalnum, labels))).tolist()
    alphabet = [letter for letter in string.ascii_lowercase if letter not in "jkwyz"]
    write_text(
        key := options.work / "borg-key.txt", format_key(Key.from_mapping(dict(zip(symbols, alphabet, strict=False))))
    )
    settings = SynthesisSettings(
        glyphs=str(glyphs), texts=str(corpora / "la"), split="test", key=str(key), length=(24, 32)
    )
    yield "10 Latin pages in Borg symbols", letters_solved(settings, model=adapted(options, "borg")[0])


def main():
    parts = {"borg": borg, "digits": digits, "no-key": no_key}
    options = parser(__doc__)
    options.add_argument("--only", choices=parts)
    options.add_argument("--steps", type=int, help="instead of the command's default")
    options.add_argument("--seed", type=int, default=0)
    options = options.parse_args()
    for name, part in parts.items():
        if options.only in (None, name):
            table(name, ["Input", "Result"], part(options))


if __name__ == "__main__":
    main()
