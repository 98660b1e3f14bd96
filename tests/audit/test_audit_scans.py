import json

import numpy as np
import pytest
from PIL import Image


def page(images):
    sheet = np.full((120 + sum(len(image) for image in images), 1100), 255, np.uint8)
    top = 60
    for image in images:
        sheet[top : top + len(image), 40 : 40 + image.shape[1]] = image
        top += len(image)
    return Image.fromarray(sheet).rotate(1, Image.BICUBIC, fillcolor=255)


@pytest.fixture
def letter(tmp_path, written):
    """Two scans. The first has a line that was not transcribed, and the second lacks one that was."""
    images, lines = [image for image, _ in written], [list(tokens) for _, tokens in written]
    (tmp_path / "scans").mkdir()
    page(images[:8]).save(tmp_path / "scans/070R.png")
    page(images[8:11] + images[12:]).save(tmp_path / "scans/070v.tif")
    lines[4][:6] = ["<CLEARTEXT IT per questo>"]
    lines[13][5] = "Fire" if lines[13][5] != "Fire" else "3"
    text = ["#IMAGE NAME: 070r.jpg", *map(" ".join, lines[:2] + lines[3:8]), "#IMAGE NAME: 070v.jpg"]
    text += [*map(" ".join, lines[8:]), "#IMAGE NAME: 071r.jpg", "3 z o"]
    (tmp_path / "letter.txt").write_text("\n".join(text), newline="\r\n", encoding="utf-8-sig")
    return tmp_path / "letter.txt"


def test_pages_are_paired_by_name_and_lines_by_their_ink(report, letter):
    found = report(letter, letter.parent / "scans")
    assert "no scan is named 071r.jpg" in found["err"]
    assert [note.split(": ")[0] for note in found["notes"]] == ["letter.txt:13"]
    assert [found["suspects"][0][key] for key in ("folio", "line", "position")] == ["070v.jpg", "letter.txt:15", 6]
    assert found["table"][0]["glyphs"] == 14 * 20 - 6
    assert found["table"][0]["agreement"] > 0.94


def test_scans_that_fit_no_name(copiale, report, letter, tmp_path):
    first, second = (Image.open(file) for file in sorted((tmp_path / "scans").iterdir()))
    first.save(tmp_path / "two.tif", save_all=True, append_images=[second])
    assert "2 scans cannot be paired in order with 3 pages" in copiale("audit", letter, tmp_path / "two.tif").err
    first.save(tmp_path / "three.tif", save_all=True, append_images=[second, Image.new("L", (900, 900), 255)])
    found = report(letter, tmp_path / "three.tif")
    assert "paired in order" in found["err"] and found["lines"] == 14


def test_a_scan_alone_is_refused(copiale, letter):
    assert "needs its transcription" in copiale("audit", letter.parent / "scans/070R.png").err


def test_a_real_page(report, shared_data, tmp_path):
    rows = map(json.loads, (shared_data / "copiale/lines/test/metadata.jsonl").read_text("utf-8").splitlines())
    lines = [row["transcription"] for row in sorted(rows, key=lambda row: row["id"]) if row["id"].startswith("44-")]
    (tmp_path / "44.txt").write_text("\n".join(["#IMAGE NAME: 44-top.jpg", *lines]), "utf-8")
    found = report(tmp_path / "44.txt", shared_data / "copiale/pages")
    assert (found["lines"], found["notes"]) == (4, [])
    assert found["table"][3]["agreement"] > 0.9
