import json
import runpy
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from copiale_hf.language import load_language, load_profile, read_corpus, split_work
from copiale_hf.language.audit import hold_out
from copiale_hf.language.ocr import OcrRepair

build_shipped = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "build_languages.py"))["build"]


@pytest.fixture(scope="module")
def prose():
    rng = np.random.default_rng(0)
    return [load_language("en", spaced=True).sample(80, rng) for _ in range(400)]


@given(st.lists(st.text("abc", min_size=1, max_size=9), max_size=80))
def test_splitting_loses_and_cuts_no_word(words):
    parts = split_work(" ".join(words))
    assert sorted(word for part in parts.values() for word in part.split()) == sorted(words)


def test_the_tenths_are_fixed():
    parts = split_work("".join(f"{number:03d} " for number in range(100)))
    assert parts["validation"].split() == [f"{number:03d}" for number in range(41, 51)]
    assert parts["test"].split() == [f"{number:03d}" for number in range(51, 61)]


def test_held_out_tenths_and_their_copies_are_not_counted(tmp_path):
    lines = [f"{'ab' * 9} {letter * 5}" for letter in "cdefghijklmnopqrstuv"]
    held_out = {line for split in ("validation", "test") for line in split_work("\n".join(lines))[split].split("\n")}
    (tmp_path / "a.txt").write_text("\n".join(lines))
    (tmp_path / "b.txt").write_text(lines[9] + "\n" + "ab ba\n" * 99)
    build_shipped(tmp_path, "en", tmp_path / "en.npz")
    model = load_language(tmp_path / "en.npz", spaced=True)
    counted = {model.alphabet[symbol] for symbol in model.levels[0].symbol}
    assert lines[9] in held_out
    assert counted == set("".join(lines)) - set("klmn")


def test_shipped_counts_are_what_the_script_builds(shared_data, tmp_path):
    build_shipped(shared_data / "corpora" / "de", "de", tmp_path / "de.npz")
    for rebuilt, shipped in zip(*(load_language(m, True).levels for m in (tmp_path / "de.npz", "de")), strict=True):
        assert np.array_equal(rebuilt.count, shipped.count)


def test_every_research_corpus_can_be_read(shared_data):
    assert len(read_corpus([shared_data / "corpora" / "la"])["test"]) == 14


def test_ocr_repair():
    repair = OcrRepair(["der große König war schon über die fünfte schön"])
    assert repair("Der groBe Konig war schon iiber die fiinfte") == "Der große König war schon über die fünfte"
    assert repair("der kQnig war xqzt") == "der \n war \n"


def test_duplicates_go_before_the_split(prose):
    rows = hold_out(["\n".join(prose), "\r\n".join(prose).upper()], load_profile("en"))
    assert (rows.duplicates, len(rows.held_out), len(rows.train)) == (400, 40, 360)
    assert not set(rows.held_out) & set(rows.train)


def test_a_row_that_another_edition_wraps_otherwise_is_not_held_out(prose):
    joined = [f"{first} {second}" for first, second in zip(prose[::2], prose[1::2], strict=True)]
    assert hold_out(["\n".join(prose), "\n".join(joined)], load_profile("en")).held_out == []


def test_lm_builds_audits_and_saves_any_alphabet(copiale, tmp_path, prose):
    greek = str.maketrans("abcdefghijklmnopqrstuvwxyz", "αβγδεζηθικλμνξοπρστυφχψωϙϡ")
    (tmp_path / "one line.txt").write_text(" ".join(prose).translate(greek))
    built = copiale("lm", tmp_path, "-o", tmp_path / "el.npz", "--format", "json", "--smoothing", "witten-bell")
    for audit in json.loads(built.out)["audit"].values():
        assert (
            audit["perplexity"]["original"] < audit["perplexity"]["unigram"] < audit["perplexity"]["shuffled_letters"]
        )
        assert audit["original_preferred"]["shuffled_letters"] == audit["rows"] > 0
    assert load_language(tmp_path / "el.npz", spaced=False).smoothing == "witten-bell"
    assert "words shuffled" in copiale("lm", tmp_path, "--model", tmp_path / "el.npz").out


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (b"", [], "t.txt: the texts hold no letters"),
        (b"12 34", ["--profile", "it"], "t.txt: the texts hold no letters"),
        (b"caf\xe9", [], "not UTF-8"),
        (b"abc", ["-o", "t.txt"], "this is an input"),
        (b"abc", ["--order", "20"], "from 1 to 8"),
        (b"abc", ["--model", "it", "-o", "m.npz"], "do not apply"),
    ],
)
def test_lm_names_the_cause(copiale, tmp_path, monkeypatch, content, options, cause):
    monkeypatch.chdir(tmp_path)
    Path("t.txt").write_bytes(content)
    outcome = copiale("lm", "t.txt", *options)
    assert outcome.code == 1 and cause in outcome.err
