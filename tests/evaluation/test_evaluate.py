import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from lxml import html
from PIL import Image

from copiale_hf.ciphers import copiale_key, copiale_knight_names
from copiale_hf.evaluation.evaluating import evaluate
from copiale_hf.evaluation.systems import Method

ROWS = [
    {"file_name": "a.png", "id": "007", "source": "ink", "transcription": "1 2 3", "plaintext": "der orden"},
    {"file_name": "b.png", "id": "NA", "source": "<b>film</b>", "transcription": "4 5", "plaintext": "null"},
]


def write_rows(path, rows):
    Path(path).write_text("".join(json.dumps(row) + "\n" for row in rows))


@pytest.fixture(autouse=True)
def dataset(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("lines").mkdir()
    for row in ROWS:
        Image.new("L", (300, 40), 200).save(f"lines/{row['file_name']}")
    write_rows("lines/metadata.jsonl", ROWS)


def scores_of(outcome, kind="plaintext", system=0):
    assert outcome.code == 0, outcome.err
    return json.loads(outcome.out)["systems"][system]["scores"][kind]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("p.jsonl", '{"id": "NA", "plaintext": "null"}\n{"id": "007", "plaintext": "Der ordn"}'),
        (
            "read.jsonl",
            '{"file": "x/a.png", "line": 1, "plaintext": "der"}\n{"file": "x/a.png", "line": 2, "plaintext": "ordn"}\n'
            '{"file": "x\\\\b.png", "line": 1, "plaintext": "null"}',
        ),
        ("p.tsv", "\ufeffNA\tnull\r\n007\tder ordn \r\n"),
        ("p.csv", "File,Prediction\nb.png,null\na.png,der ordn\n"),
        ("p.json", '{"a.png": "der ordn", "b.png": "null"}'),
        ("p.txt", "der ordn\nnull\n"),
    ],
)
def test_predictions_in_every_form(copiale, name, content):
    Path(name).write_text(content, newline="")
    scores = scores_of(copiale("evaluate", "lines", "--predictions", name, "--kind", "plaintext", "--format", "json"))
    assert scores["metrics"]["cer"]["value"] == pytest.approx(1 / 13)
    assert scores["by_source"]["ink"]["metrics"]["cer"]["value"] == pytest.approx(1 / 9)
    assert ([line["id"] for line in scores["worst"]], [line["id"] for line in scores["best"]]) == (["007"], ["NA"])


def test_a_missing_prediction_counts_as_wrong_and_is_told(copiale):
    write_rows("p.jsonl", [ROWS[0], {"id": "stray", "plaintext": "x"}])
    outcome = copiale("evaluate", "lines", "--predictions", "p.jsonl", "--format", "json")
    assert scores_of(outcome, "transcription")["metrics"]["ser"]["value"] == pytest.approx(2 / 5)
    assert "1 lines have no prediction" in outcome.err and "1 predictions are for lines" in outcome.err


def test_the_key_on_transcriptions_in_either_notation_against_a_file(copiale):
    tokens = copiale_key().encipher("der orden", np.random.default_rng(0))
    knight = " ".join(copiale_knight_names()[token] for token in tokens)
    write_rows("text.jsonl", [{"id": "1", "transcription": knight, "plaintext": "Der Orden"}])
    write_rows("p.jsonl", [{"id": "1", "transcription": " ".join(tokens), "plaintext": "der ordn"}])
    outcome = copiale("evaluate", "text.jsonl", "--against", "p.jsonl", "--format", "json")
    assert scores_of(outcome)["exact_lines"] == scores_of(outcome, "transcription", 1)["exact_lines"] == 1
    comparison = json.loads(outcome.out)["comparison"]["plaintext"]
    assert (comparison["first_better"], comparison["metrics"]["cer"]["value"]) == (1, pytest.approx(-1 / 9))
    assert "minus p.jsonl" in copiale("evaluate", "text.jsonl", "--against", "p.jsonl").out


def test_html_shows_images_figures_and_attention_and_keeps_text_as_text():
    markup = "<script>alert(1)</script> $\\bad$"
    sure = {"confidence": 0.9, "symbol_confidences": [0.9, 0.9]}
    write_rows("$\\x$.jsonl", [ROWS[0] | {"plaintext": markup, "confidence": 0.2}, ROWS[1] | sure])
    evaluation = evaluate("lines", [Path("$\\x$.jsonl")])
    evaluation.systems[0].attention = lambda image: (markup, np.eye(len(markup)))
    page = html.fromstring(evaluation.render("html"))
    assert not page.xpath("//script | //b")
    assert (
        markup in page.text_content() and "<b>film</b>" in page.text_content() and "AUROC 1.00" in page.text_content()
    )
    pictures = [image.get("alt") for image in page.iter("img") if image.get("src").startswith("data:image/")]
    assert {"The line 007", "Success against length", "Errors found by confidence"} <= set(pictures)
    assert sum(alt.startswith("Attention map") for alt in pictures) == 2


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        ([{"id": "x", "plaintext": "a"}], [], "match none"),
        ([ROWS[0], ROWS[0]], [], "two predictions for 007"),
        ([{"plaintext": "a"}], [], "1 predictions without ids for 2"),
        ([{"id": "NA", "text": "a"}], [], "--kind"),
        ([{"id": "NA", "plaintext": "a"}], ["--kind", "transcription"], "nothing to score"),
        ([ROWS[0] | {"confidence": 97}], [], "outside 0 to 1"),
        (ROWS, ["-o", "p.jsonl"], "this is an input"),
        (ROWS, ["--write-predictions", "lines/metadata.jsonl"], "this is an input"),
        (ROWS, ["-o", "r.html", "--html", "r.html"], "same file"),
        (ROWS, ["--method", "direct"], "runs no model"),
        (ROWS, ["--against", "drect"], "neither a method"),
        (ROWS, ["--split", "test"], "it has train"),
    ],
)
def test_faults_are_named(copiale, rows, options, cause):
    write_rows("p.jsonl", rows)
    outcome = copiale("evaluate", "lines", "--predictions", "p.jsonl", *options)
    assert outcome.code == 1 and cause in outcome.err


def test_a_key_contradicts_direct_reading(copiale):
    assert "only to the method key" in copiale("evaluate", "lines", "--method", "direct", "--no-key").err


def test_another_ciphers_tokens_are_not_merged_by_copiales_notations(copiale):
    write_rows("text.jsonl", [{"transcription": "pi SmallPi"}])
    write_rows("p.jsonl", [{"transcription": "SmallPi pi"}])
    outcome = copiale("evaluate", "text.jsonl", "--predictions", "p.jsonl", "--format", "json")
    assert scores_of(outcome, "transcription")["metrics"]["ser"]["value"] == 1


def test_the_shipped_reader_scores_as_its_saved_predictions_do(copiale):
    copiale(
        "dataset", "build", "toy", "--text", "de", "--lines", 60, "--split", "test", "--preset", "clean", "-o", "set"
    )
    live = copiale("evaluate", "set", "--format", "json", "--write-predictions", "p.jsonl")
    saved = copiale("evaluate", "set", "--format", "json", "--predictions", "p.jsonl")
    for kind in ("plaintext", "transcription"):
        assert scores_of(live, kind) == scores_of(saved, kind)
    assert scores_of(live)["metrics"]["cer"]["value"] < 0.15
    assert scores_of(live, "transcription")["confidence"]["symbols"]["count"] > 60


def test_the_learnt_methods_are_compared_and_direct_shows_its_attention(copiale):
    copiale(
        "dataset", "build", "toy", "--text", "de", "--lines", 20, "--split", "test", "--preset", "clean", "-o", "set"
    )
    assert (
        "direct minus two-stage"
        in copiale("evaluate", "set", "--method", "direct", "--against", "two-stage", "--html", "r.html").out
    )
    assert 'alt="Attention map: direct' in Path("r.html").read_text()


def test_seq2seq_is_given_the_true_transcriptions():
    from copiale_hf.reading.decrypter import load_decrypter

    tokens = copiale_key().encipher("der orden und seine brüder", np.random.default_rng(0))
    write_rows("text.jsonl", [{"transcription": " ".join(tokens), "plaintext": "der orden und seine brüder"}])
    (prediction,) = evaluate("text.jsonl", [Method("seq2seq")]).systems[0].predictions
    assert [prediction.plaintext] == load_decrypter().decrypt([tokens]) != [""]


def test_scoring_a_file_imports_no_heavy_library():
    code = (
        "import sys, pathlib; from copiale_hf.evaluation.evaluating import evaluate;"
        "evaluate('lines', [pathlib.Path('lines/metadata.jsonl')]).render();"
        "print({'torch', 'datasets', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_the_csv_of_read_is_scored_as_it_was_meant(copiale):
    write_rows("truth.jsonl", [{"id": "a", "transcription": "= m__ z", "plaintext": "und"}])
    Path("p.csv").write_text("file,transcription,plaintext,symbol_confidences\na.png,'= m__ z,und,0.99;0.4;0.99\n")
    outcome = copiale("evaluate", "truth.jsonl", "--predictions", "p.csv", "--format", "json")
    assert scores_of(outcome, "transcription")["metrics"]["ser"]["value"] == 0


def test_a_folder_is_refused_as_the_output_before_any_work(copiale):
    assert "lines: this is a folder" in copiale("evaluate", "nowhere.jsonl", "-o", "lines").err
