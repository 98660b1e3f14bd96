import json

import lxml.html
import numpy as np
import pytest
from PIL import Image

from copiale_hf.audit.line_sets import leaves_of_lines
from copiale_hf.errors import LimitError
from copiale_hf.imaging.opening import open_image
from copiale_hf.synthesis import LineGenerator, SynthesisSettings


def other_than(token):
    return "Fire" if token != "Fire" else "3"


def test_planted_errors_lead_the_suspects(report, line_folder, written):
    wrong, dropped, doubled, unread = (list(written[number][1]) for number in (1, 5, 9, 12))
    truth, wrong[7] = wrong[7], other_than(wrong[7])
    missing = dropped.pop(10)
    doubled.insert(4, doubled[4])
    hidden, unread[2] = unread[2], "?"
    found = report(line_folder({1: wrong, 5: dropped, 9: doubled, 12: unread}))

    first = {(each["line"], each["kind"]): each for each in found["suspects"][:6]}
    assert [first["f0-1", "other symbol"][key] for key in ("position", "proposed")] == [8, truth]
    assert [first["f0-5", "ink without token"][key] for key in ("position", "proposed")] == [11, missing]
    assert first["f1-9", "token without ink"]["position"] in (5, 6)
    assert [each["proposed"] for each in found["suspects"] if each["kind"] == "unreadable"] == [hidden]
    whole, blank, joined, _, folio = found["table"][:5]
    assert whole["glyphs"] == blank["glyphs"] + joined["glyphs"] == folio["glyphs"] == 318
    assert whole["agreement"] > 0.95


def test_a_line_or_folio_cannot_vouch_for_itself(report, line_folder, written):
    renamed = {n: [token.replace("Fire", "Water") for token in written[n][1]] for n in range(8)}
    folder = line_folder(renamed | {15: [token.replace("z", "zed") for token in written[15][1]]})
    found = report(folder, "--leave-out", "folio")
    fires, zeds = sum(tokens.count("Fire") for _, tokens in written), written[15][1].count("z")
    assert zeds > 1
    assert found["table"][0]["agreement"] <= 1 - zeds / 320
    assert found["table"][4]["agreement"] <= 1 - (fires + zeds) / 320


def test_marks_can_be_ignored(report, line_folder, written):
    number = next(n for n, (_, tokens) in enumerate(written) if "o^." in tokens)
    folder = line_folder({number: [token.replace("o^.", "o") for token in written[number][1]]})
    assert ("o", "o^.") in [(each["transcribed"], each["proposed"]) for each in report(folder)["suspects"]]
    assert "o^." not in [each["proposed"] for each in report(folder, "--ignore-marks")["suspects"]]


def test_bad_lines_are_named_and_the_rest_is_checked(report, line_folder, written):
    folder = line_folder({2: written[3][1], 4: []})
    (folder / "f0-0.png").write_bytes(b"not an image")
    Image.new("L", (400, 60), 255).save(folder / "f0-1.png")
    Image.fromarray(written[6][0][50:53]).save(folder / "f0-6.png")
    Image.fromarray(255 - written[7][0]).save(folder / "f0-7.png")
    found = report(folder, code=1)
    assert "f0-0.png" in found["err"] and "f0-4: not checked" in found["err"]
    notes = dict(note.split(": ", 1) for note in found["notes"])
    assert notes.keys() == {"f0-1", "f0-2", "f0-6"}
    assert "not checked" in notes["f0-1"] and "transcription of that image" in notes["f0-2"]


def test_sheets_show_seven_neighbours_and_keep_text_as_text(copiale, line_folder, written, tmp_path):
    label = "\"&amp;'x"
    lines = {n: [label if token == "Fire" else token for token in tokens] for n, (_, tokens) in enumerate(written)}
    lines[3][lines[3].index(label)] = "m"
    outcome = copiale("audit", line_folder(lines), "--sheets", tmp_path / "sheets.html", "--top", 1)
    assert "Current folio left out" in outcome.out and "other symbol" in outcome.out
    (sheet,) = lxml.html.parse(tmp_path / "sheets.html").xpath("//section")
    assert sheet.xpath(".//figure/figcaption/code/text()") == [label] * 7
    assert "f0-3" not in sheet.xpath(".//small/text()")
    assert [source[:10] for source in sheet.xpath(".//@src | .//@href")] == ["data:image"] * 9


def test_exported_glyphs_feed_the_generator_without_the_errors(copiale, line_folder, written, tmp_path):
    wrong = [*written[0][1][:-1], other_than(written[0][1][-1])]
    glyphs = tmp_path / "glyphs"
    assert copiale("audit", line_folder({0: wrong}), "--export-glyphs", glyphs).code == 0
    rows = [json.loads(line) for line in (glyphs / "metadata.jsonl").read_text().splitlines()]
    assert len(rows) > 300
    assert [row["token"] for row in rows if row["line"] == "f0-0"] == wrong[:-1]
    assert {len(open_image(glyphs / row["file_name"])) for row in rows} == {105}
    generator = LineGenerator(SynthesisSettings(glyphs={str(glyphs): 1}, key=None))
    assert generator.render(wrong, np.random.default_rng(0)).tokens == wrong


def test_nothing_of_the_users_is_overwritten(copiale, line_folder):
    folder = line_folder(count=2)
    before = {file: file.read_bytes() for file in folder.iterdir()}
    for option, target in [("-o", "metadata.jsonl"), ("--sheets", "f0-0.png"), ("--export-glyphs", ".")]:
        outcome = copiale("audit", folder, option, folder / target)
        assert outcome.code == 1 and "name a" in outcome.err
    assert before == {file: file.read_bytes() for file in folder.iterdir()}
    assert [copiale("audit", folder, "--sheets", folder / "sheets.html").code for _ in range(2)] == [0, 0]


@pytest.mark.parametrize(
    ("count", "options", "cause"), [(1, [], "fewer than two lines"), (3, ["--leave-out", "folio"], "one folio")]
)
def test_too_little_to_compare(copiale, line_folder, count, options, cause):
    outcome = copiale("audit", line_folder(count=count), *options)
    assert outcome.code == 1 and cause in outcome.err


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("12 07 3", ["1", "2", "0", "7", "3"]),
        ("1203", ["1", "2", "0", "3"]),
        ("# . NA null ,", ["#", ".", "NA", "null", ","]),
        ("7^. 3? ? <CLEARTEXT IT et cetera> 1/2 <SPACE> 4", ["7^.", "3", None, None, "1", "4"]),
    ],
)
def test_transcriptions_become_labels(text, labels):
    rows = [{"id": f"70r_l{number}", "transcription": text} for number in range(4)]
    leaves = leaves_of_lines(rows, lambda row: None, "lines")
    assert [[token.label for token in leaf.lines[0].tokens] for leaf in leaves] == [labels] * 4
    assert {leaf.folio for leaf in leaves} == {"70r"}


def test_labels_without_images_are_refused(copiale, tmp_path):
    (tmp_path / "labels.csv").write_text("scan,transcription\na.png,3 z o\nb.png,o z 3\n")
    assert "names no images" in copiale("audit", tmp_path / "labels.csv").err


def test_limits_are_refused_before_any_image_is_opened():
    with pytest.raises(LimitError, match="long: more than the limit of 400"):
        leaves_of_lines([{"id": "long", "transcription": "a b " * 201}], pytest.fail, "lines")


def test_real_copiale_lines(report, shared_data):
    found = report(shared_data / "copiale/lines")
    assert found["table"][0]["glyphs"] > 855 and found["table"][0]["agreement"] > 0.85
    assert found["notes"] == []
