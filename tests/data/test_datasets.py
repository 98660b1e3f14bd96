import runpy
import sys
from pathlib import Path

import datasets
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from copiale_hf.ciphers import copiale_key
from copiale_hf.data.converting import convert_dataset
from copiale_hf.data.images import row_image
from copiale_hf.data.loading import dataset_revision, load_lines
from copiale_hf.data.recipes import RECIPES, choose_lines, cut_lines
from copiale_hf.data.synthetic import build_dataset
from copiale_hf.errors import InputError
from copiale_hf.language import read_corpus

SCRIPTS = Path(__file__).parents[2] / "dataset_scripts"


def one_line(label):
    return {"007.png": 10, "007.txt": label}


def contents(folder):
    return {str(file.relative_to(folder)): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.mark.parametrize("streaming", [False, True])
@pytest.mark.parametrize("form", ["folder", "dataset", "file", "arrow"])
def test_every_form_loads_alike(folder, tmp_path, form, streaming):
    source = folder(one_line("null"))
    convert_dataset(source, tmp_path / "set")
    if form == "arrow":
        load_lines(tmp_path / "set").save_to_disk(tmp_path / "arrow")
    forms = {"dataset": "set", "file": "set/default/train-00000.parquet", "arrow": "arrow", "folder": "lines"}
    lines = load_lines(tmp_path / forms[form], streaming=streaming)
    assert isinstance(lines, datasets.IterableDataset) == streaming
    (row,) = lines
    assert np.asarray(row.pop("image"))[0, 0] == 10
    assert row == {"id": "007", "transcription": "null", "plaintext": None}
    (stored,) = load_lines(tmp_path / forms[form], streaming=streaming, decode=False)
    assert row_image(stored)[0, 0] == 10


@pytest.mark.parametrize("streaming", [False, True])
def test_foreign_columns_are_named_and_never_stale(tmp_path, streaming):
    for grey, word in ((1, "o\u0308l"), (2, "neu")):
        table = {"scan": [Image.new("L", (9, 9), grey)], "german": [word], "tokens": [["a", "b"]], "page": [4]}
        datasets.Dataset.from_dict(table).to_parquet(tmp_path / "theirs" / "data" / "train-0.parquet")
        columns = {"image": "scan", "plaintext": "german", "transcription": "tokens"}
        (row,) = load_lines(tmp_path / "theirs", columns=columns, streaming=streaming)
        assert row.pop("image").getpixel((0, 0)) == grey
        assert row == {"id": "0", "transcription": "a b", "plaintext": "öl" if grey == 1 else "neu", "page": 4}


def test_a_rebuilt_dataset_gives_new_rows_to_plain_load_dataset(folder, tmp_path):
    revisions = set()
    for label, place in (("old", "a"), ("new", "a"), ("other", "b")):
        convert_dataset(folder(one_line(label)), tmp_path / place / "set")
        (row,) = datasets.load_dataset(str(tmp_path / place / "set"), split="train")
        assert (row["transcription"], row["image"].size) == (label, (60, 20))
        revisions.add(dataset_revision(tmp_path / place / "set"))
    assert len(revisions) == 3


def test_converting_keeps_other_splits_configs_and_the_users_words(copiale, folder, tmp_path):
    output = tmp_path / "set"
    assert "1 with image" in copiale("dataset", "convert", folder(one_line("a")), "-o", output).out
    card = output / "README.md"
    card.write_text(card.read_text().replace("---\n", "---\nlicense: mit\n", 1) + "From my archive.\n")
    copiale("dataset", "convert", folder(one_line("b")), "-o", output, "--split", "test")
    copiale("dataset", "convert", folder(one_line("c")), "-o", output, "--config", "more", "--column", "plaintext=text")
    loaded = datasets.load_dataset(str(output))
    assert (loaded["train"][0]["transcription"], loaded["test"][0]["transcription"]) == ("a", "b")
    assert load_lines(output, config="more")[0]["plaintext"] == "c"
    assert "license: mit" in card.read_text() and "From my archive." in card.read_text()


def test_a_failed_conversion_changes_nothing(copiale, folder, tmp_path):
    source = folder(one_line("a"))
    convert_dataset(source, tmp_path / "set")
    folder({"README.md": "Mine"}, "notes")
    folder({"default/thesis.doc": "Mine"}, "work")
    folder({"bad.png": "not a picture", "bad.txt": "b"} | one_line("c"), "broken")
    folder({"metadata.csv": "file,text,hand\n007.png,a,A\n", "007.png": 1}, "wider")
    folder({"l.tsv": "007\ta\n007\tb", "007.png": 1}, "twice")
    before = contents(tmp_path)
    for origin, target, options, cause in [
        ("broken", "set", [], "bad.png: not an image"),
        ("broken", "fresh", [], "bad.png: not an image"),
        ("twice", "set", [], "on two rows"),
        ("wider", "set", ["--split", "test"], "column 'hand'"),
        ("lines", "lines", [], "overlaps the source"),
        ("lines", "notes", [], "not a dataset that"),
        ("lines", "work", [], "not this dataset's"),
        ("lines", "set", ["--config", "../up"], "cannot name a config"),
        ("missing", "set", [], "no such file"),
    ]:
        outcome = copiale("dataset", "convert", tmp_path / origin, "-o", tmp_path / target, *options)
        assert outcome.code == 1 and cause in outcome.err
    assert contents(tmp_path) == before and not (tmp_path / "fresh").exists()


def test_damaged_parquet_is_named(folder):
    with pytest.raises(InputError, match="cannot be read as a dataset"):
        load_lines(folder({"train.parquet": "PAR1"}))


@given(st.lists(st.text("ab", min_size=1, max_size=15), min_size=1), st.integers(1, 12), st.integers(0, 12))
def test_cut_lines_are_in_range_and_never_overlap(words, shortest, extra):
    text, place = " ".join(words), 0
    for line in cut_lines(text, (shortest, shortest + extra), np.random.default_rng(0)):
        assert shortest <= len(line) <= shortest + extra
        place = text.index(line, place) + len(line)


def test_synthetic_files_are_the_same_for_any_number_of_workers(tmp_path, monkeypatch):
    monkeypatch.setattr("copiale_hf.data.synthetic.SHARD_ROWS", 6)
    for workers in (1, 2):
        build_dataset("mine", tmp_path / str(workers) / "set", texts=["de"], lines=20, workers=workers)
    assert contents(tmp_path / "1") == contents(tmp_path / "2")
    loaded = datasets.load_dataset(str(tmp_path / "2" / "set"), "mine")
    assert loaded.num_rows == {"train": 16, "validation": 2, "test": 2}
    for row in loaded["train"]:
        assert copiale_key().decipher(row["transcription"].split()) == row["plaintext"]
        assert 12 <= len(row["plaintext"]) <= 40 and row["image"].width > row["image"].height
    build_dataset("mine", tmp_path / "2" / "set", texts=["de"], lines=10, splits=["train"], workers=1)
    assert datasets.load_dataset(str(tmp_path / "2" / "set"), "mine").num_rows["train"] == 8


def test_faust_has_its_lines_from_the_right_tenths_and_none_twice(shared_data):
    corpus, key = shared_data / "corpora" / "de", copiale_key()
    lines = choose_lines([str(corpus)], RECIPES["faust"].sizes(None), (12, 40), key, 0)
    assert [len(part) for part in lines.values()] == [92_000, 11_500, 11_500]
    assert len({line for part in lines.values() for line in part}) == 115_000
    tenth = key.writable(" ".join(read_corpus([corpus])["test"])).replace(" ", "")
    assert all(line.replace(" ", "") in tenth for line in lines["test"][:200])
    assert choose_lines([str(corpus)], {"test": 50}, (12, 40), key, 0)["test"] == lines["test"][:50]


def test_build_names_the_cause(copiale, folder, tmp_path):
    short = folder({"t.txt": "zu wenig text " * 20})
    for options, cause in [
        (["fausto"], "unknown dataset"),
        (["faust", "--data", tmp_path], "--data"),
        (["mine", "--text", "lines.jsonl"], "takes running text"),
        (["mine", "--text", short], "enough text for"),
        (["novalis", "--text", short, "--split", "train"], "it has test"),
        (["mine", "--text", "de", "--lines", 5], "at least 10"),
    ]:
        outcome = copiale("dataset", "build", *options, "-o", tmp_path / "set")
        assert outcome.code == 1 and cause in outcome.err and not (tmp_path / "set").exists()


def test_dataset_scripts(shared_data, tmp_path, monkeypatch):
    options = [str(tmp_path), "--data", str(shared_data)]
    monkeypatch.setattr(sys, "argv", ["real.py", *options])
    runpy.run_path(str(SCRIPTS / "real.py"), run_name="__main__")
    monkeypatch.setattr(
        sys, "argv", ["synthetic.py", options[0], "novalis", "english-8k", *options[1:], "--lines", "10"]
    )
    with pytest.raises(SystemExit, match="0"):
        runpy.run_path(str(SCRIPTS / "synthetic.py"), run_name="__main__")
    sizes = {
        config: len(load_lines(tmp_path, config=config)) for config in datasets.get_dataset_config_names(options[0])
    }
    assert sizes == {"copiale": 12, "copiale-text": 220, "borg": 5, "novalis": 10, "english-8k": 1}
