"""Reading with a known key: accuracy on real and synthetic ciphers, and how time grows with length."""

import argparse
import json
import re
import time
from collections import Counter
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein

from copiale_hf import decrypt
from copiale_hf.ciphers import Key, load_key, load_transcription
from copiale_hf.language import load_language, read_corpus

FARNESE_READINGS = (
    "dopo la partita del montepulcian",
    "cento naui",
    "ungaria",
    "ridolfo gonzaga",
    "forteza di luzara",
    "uera la magior piena",
    "a le sue sei galere",
)
SLIPS = {"1": "2", "2": "1", "3": "57", "5": "37", "7": "35", "0": "89", "8": "09", "9": "08", "4": "9", "6": "0"}


def letters(text):
    return "".join(text.split())


def accuracy(found, truth):
    return 1 - Levenshtein.distance(letters(found), letters(truth)) / len(letters(truth))


def copiale_text(data):
    path = data / "copiale" / "text" / "test.jsonl"
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    truths = [" ".join(row["plaintext"].lower().split()) for row in rows]
    for column in ("transcription", "knight"):
        found = decrypt("\n".join(row[column] for row in rows)).split("\n")
        errors = sum(Levenshtein.distance(*pair) for pair in zip(found, truths, strict=True))
        yield f"Copiale test lines, {column}", f"CER {errors / sum(map(len, truths)):.2%}"


def farnese(data):
    folder = data / "ciphers" / "farnese-1542"
    transcription = load_transcription(folder / "cipher.txt")
    symbols = transcription.symbols
    unreadable, marked = sum(s.unreadable for s in symbols), sum(bool(s.marks) for s in symbols)
    yield "Farnese, parsed", f"{len(symbols):,} positions, {unreadable} unreadable, {marked} marked"
    kept = "".join(" " if s.unreadable or {"^.", "^,"} & set(s.marks) else s.text for s in symbols)
    by_page = ["".join(k for k, s in zip(kept, symbols, strict=True) if s.page == page) for page in range(1, 9)]
    by_run = [kept[run.start : run.stop] for run in transcription.runs()]
    scored = [sum(len(part) >= 3 for text in texts for part in text.split()) for texts in (by_page, by_run)]
    yield "", f"{len(letters(kept)):,} retained digits, {scored[0]} scored fragments ({scored[1]} if cleartext cuts)"

    result = decrypt(folder / "cipher.txt", folder / "key.txt", repair=True)
    text = letters("".join(unit.text for unit in result.units))
    known = sum(letters(reading) in text for reading in FARNESE_READINGS)
    places = [found.span() for found in re.finditer("057805", kept)]
    spesa = sum(letters("".join(u.text for u in result.units if a <= u.start < b)) == "spesa" for a, b in places)
    kinds = Counter(change.kind == "fill" for change in result.changes)
    yield "Farnese, repaired", f"{known} of {len(FARNESE_READINGS)} known readings; spesa {spesa} of {len(places)}"
    yield "", f"{kinds[True]} fills, {kinds[False]} other changes"

    full = load_key(folder / "key.txt")
    undotted = Key({code: entry for code, entry in full.entries.items() if "^" not in code})
    guesses = {code.code: code.readings[0][0] for code in decrypt(folder / "cipher.txt", undotted, "it").open_codes}
    model = load_language("it", spaced=False)
    syllables = {code: entry.readings[0] for code, entry in full.entries.items() if "^" in code}
    right = [code for code, reading in syllables.items() if guesses.get(code) == model.normalize(reading)]
    listed = sum(code in guesses for code in syllables)
    yield "Farnese, no dotted codes", f"{listed} of {len(syllables)} listed; likeliest reading right for {len(right)}"


def papal_letters(data):
    model = load_language("it", spaced=True)
    for name in ("sauli-1579", "alessandrino-1568"):
        result = decrypt(data / "ciphers" / name / "cipher.txt", data / "ciphers" / name / "key.txt")
        text = model.normalize("".join(unit.text if unit.status == "read" else " " for unit in result.units))
        score = model.log_probabilities(model.encode(text)).mean()
        recurring = ", ".join(code.code for code in result.open_codes if len(code.uses) > 1)
        read = sum(unit.end - unit.start for unit in result.units if unit.status == "read")
        share = read / len(result.transcription.symbols)
        yield name, f"{share:.1%} of the digits read; {score:.2f} a character; recurring open codes {recurring}"


def passage(italian, length, rng):
    start = italian.index(" ", int(rng.integers(len(italian) - 2 * length)))
    return italian[start : start + length].strip()


def polyphonic(italian, keys):
    for with_nulls in (False, True):
        scores = []
        for seed in range(keys):
            rng = np.random.default_rng(seed)
            groups = np.array_split(rng.permutation(list("abcdefgilmnopqrstuz")), 10 - with_nulls)
            mapping = {str(digit): group.tolist() for digit, group in enumerate(groups)}
            code_of = {letter: code for code, group in mapping.items() for letter in group}
            text = passage(italian, 3700, rng)
            cipher = "".join(code_of.get(letter, "9" * with_nulls) for letter in text)
            key = Key.from_mapping(mapping | ({"9": ""} if with_nulls else {}))
            scores.append(accuracy(decrypt(cipher, key, "it"), text))
        name = "polyphonic, nulls between words" if with_nulls else "polyphonic, undivided"
        yield name, f"{np.mean(scores):.1%} of the letters; worst of {keys} keys {min(scores):.1%}"


def with_slips(digits, rng):
    """1.2% of the digits mistaken for look-alikes, 0.7% unreadable, 0.2% left out and 0.2% doubled."""
    fates = rng.choice(5, len(digits), p=[0.977, 0.012, 0.007, 0.002, 0.002])
    return "".join((d, rng.choice(list(SLIPS[d])), "?", "", d + d)[fate] for d, fate in zip(digits, fates, strict=True))


def repair(data, italian, keys):
    key = load_key(data / "ciphers" / "farnese-1542" / "key.txt")
    key = Key({code: entry for code, entry in key.entries.items() if "^" not in code})
    scores, needless = [], []
    for seed in range(keys):
        rng = np.random.default_rng(seed)
        text = key.writable(passage(italian, 5000, rng))
        digits = "".join(key.encipher(text, rng))
        noisy = " ".join(with_slips(digits, rng))
        readings = [decrypt(digits, key, "it"), decrypt(noisy, key, "it"), decrypt(noisy, key, "it", repair=True)]
        scores.append([accuracy(re.sub(r"\[.*?\]", "?", reading), text) for reading in readings])
        needless.append(1000 * len(decrypt(digits, key, "it", repair=True).changes) / len(digits))
    clean, noisy, mended = np.mean(scores, axis=0)
    yield (
        "variable length, synthetic",
        f"letters right: clean {clean:.1%}, with slips {noisy:.1%}, repaired {mended:.1%}",
    )
    yield "", f"{np.mean(needless):.1f} needless changes in 1,000 clean digits"


def speed(data):
    folder = data / "ciphers" / "farnese-1542"
    text, key = (folder / "cipher.txt").read_text(encoding="utf-8"), load_key(folder / "key.txt")
    rows = (data / "copiale" / "text" / "test.jsonl").read_text(encoding="utf-8").splitlines()
    tokens = "".join(json.loads(row)["transcription"] + "\n" for row in rows)
    for name, source, options in (
        ("Copiale", tokens, {}),
        ("Farnese", text + "\n", {"key": key}),
        ("Farnese with repair", text + "\n", {"key": key, "repair": True}),
    ):
        seconds = []
        for times in (1, 10):
            started = time.process_time()
            decrypt(source * times, **options)
            seconds.append(time.process_time() - started)
        yield (
            f"CPU time, {name}",
            f"{seconds[0]:.2f} s; ten times the text takes {seconds[1] / seconds[0]:.1f} times that",
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--quick", action="store_true", help="one synthetic key of each design, and no timing")
    arguments = parser.parse_args()
    data, keys = arguments.data, 1 if arguments.quick else 10
    held_out = read_corpus([data / "corpora" / "it"])["test"]
    italian = load_language("it", spaced=True).normalize(" ".join(held_out))
    parts = [
        copiale_text(data),
        farnese(data),
        papal_letters(data),
        polyphonic(italian, keys),
        repair(data, italian, keys),
    ]
    for part in parts if arguments.quick else [*parts, speed(data)]:
        for name, result in part:
            print(f"{name:<36}{result}", flush=True)


if __name__ == "__main__":
    main()
