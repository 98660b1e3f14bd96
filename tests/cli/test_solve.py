import csv
import json
import shutil
from pathlib import Path

import pytest

from copiale_hf.solver.reporting import RESTART_COLUMNS

EXAMPLE = Path(__file__).parents[2] / "examples" / "unknown-cipher.txt"
SOLVE = ("solve", "cipher.txt", "--language", "en", "--design", "variable")
OPENING = "the courier who left this place on the fourth of the month"


@pytest.fixture(autouse=True)
def beside_a_copy_of_the_example(tmp_path, monkeypatch):
    shutil.copy(EXAMPLE, tmp_path / "cipher.txt")
    monkeypatch.chdir(tmp_path)


def test_the_report_needs_no_options(copiale):
    report = copiale("solve", "cipher.txt").out
    rows = [line.split() for line in report.splitlines()]
    assert [row[1] for row in rows[:3]] == ["solved:", "variable", "en"]
    assert OPENING in report
    assert ["42", "h", "87"] in [row[:3] for row in rows]
    assert ["4:", "277"] in [row[:2] for row in rows]
    assert all(test in report for test in ("separator digit", "pairs at even", "pairs at odd", "prefix digits"))


def test_the_key_feeds_decrypt(copiale):
    result = json.loads(copiale(*SOLVE, "--format", "json", "--write-key", "key.txt").out)
    assert {"key", "plaintext", "design", "language", "score", "verdict", "search_seconds"} <= result.keys()
    assert (result["key"]["9"], result["key"]["11"]) == (" ", "b")
    assert result["plaintext"].startswith(OPENING)
    assert copiale("decrypt", "cipher.txt", "--key", "key.txt").out == result["plaintext"] + "\n"


def test_a_partial_key_as_windows_saves_it(copiale):
    Path("known.txt").write_bytes("\ufeff#KEY: guessed\r\n42 - H\r\n\r\n9\t<space>\r\n".encode())
    result = json.loads(copiale(*SOLVE, "--key", "known.txt", "--format", "json").out)
    assert {each["code"] for each in result["assignments"] if each["locked"]} == {"42", "9"}
    assert result["plaintext"].lower().startswith(OPENING)


def test_controls_and_their_table(copiale):
    outcome = copiale(*SOLVE, "--controls", "--write-restarts", "restarts.tsv", "--format", "json")
    *real, shuffled = json.loads(outcome.out)["controls"]
    assert [each["name"] for each in real] == ["half-1", "half-2", "synthetic-clean", "synthetic-noisy"]
    assert all(each["verdict"] == "solved" and each["agreement"] > 0.85 for each in real)
    assert (shuffled["name"], shuffled["verdict"]) == ("shuffled", "unsolved")
    with Path("restarts.tsv").open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    assert tuple(rows[0]) == RESTART_COLUMNS
    assert {row["experiment"] for row in rows} == {"whole-letter", "shuffled", *(each["name"] for each in real)}
    assert any("3=a 11=b 41=c" in row["letter_slots"] and row["q_slot"] == "13=q" for row in rows)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.txt"], "missing.txt: No such file"),
        (["empty.txt"], "empty.txt: no cipher symbols; it is empty"),
        (["--key", "contradicts.txt"], "contradicts.txt: line 2"),
        (["--write-key", "cipher.txt"], "this is an input"),
        (["-o", "."], "this is a folder"),
        (["-o", "same.txt", "--write-key", "same.txt"], "a file each"),
    ],
)
def test_bad_input_gives_one_line(copiale, arguments, cause):
    Path("empty.txt").touch()
    Path("contradicts.txt").write_text("5 - e\n5 - t\n")
    outcome = copiale(*SOLVE, *arguments)
    assert (outcome.code, outcome.out, outcome.err.count("\n")) == (1, "", 1)
    assert cause in outcome.err
    assert Path("cipher.txt").read_bytes() == EXAMPLE.read_bytes()
