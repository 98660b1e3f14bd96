import json
from collections import Counter

import numpy as np
import pytest
from PIL import Image

from copiale_hf.ciphers import copiale_key
from copiale_hf.errors import InputError
from copiale_hf.synthesis import LineGenerator, SynthesisSettings
from copiale_hf.synthesis.crop_glyphs import load_crops
from copiale_hf.synthesis.pen_glyphs import PenGlyphs


def save_crops(folder, names=("007", "null", "NA")):
    for index, name in enumerate(names):
        pixels = np.full((40, 30), 255, np.uint8)
        pixels[8:32, 6:10] = pixels[8 + 9 * index : 12 + 9 * index, 6:24] = 0
        (folder / name).mkdir(parents=True)
        Image.fromarray(pixels).save(folder / name / "a.png")
    return folder


@pytest.mark.parametrize("preset", ["default", "paper", "clean"])
def test_a_line_depends_on_its_seed_and_index_alone(preset):
    first, second, other = (LineGenerator(SynthesisSettings(preset, seed=seed)) for seed in (1, 1, 2))
    first.line(0)
    line = first.line(5)
    assert np.array_equal(line.image, second.line(5).image)
    assert line.tokens != other.line(5).tokens
    assert line.plaintext == copiale_key().decipher(line.tokens)


def test_boxes_hold_the_ink_in_order():
    for line in map(LineGenerator(SynthesisSettings("clean")).line, range(5)):
        boxed = np.zeros(line.image.shape, bool)
        for left, top, right, bottom in line.boxes:
            boxed[top:bottom, left:right] = True
        assert len(line.boxes) == len(line.tokens)
        assert (np.diff(line.centres) > 0).all()
        assert boxed[line.image < 128].mean() > 0.95
        assert boxed.mean() < 0.6


def test_the_pen_draws_every_symbol_whose_shape_is_known():
    pen, unseen = PenGlyphs(), {"qua", "sci", "*krussedull*", "@"}
    for token in {token for token, entry in copiale_key().entries.items() if entry.kind != "unknown"} - unseen:
        one, another = (pen.draw(token, np.random.default_rng(seed)).field for seed in (0, 1))
        assert one.max() > 128, token
        assert not np.array_equal(one, another), token


def test_the_paper_preset_writes_12_to_40_characters():
    generator, rng = LineGenerator(SynthesisSettings("paper")), np.random.default_rng(0)
    lengths = [len(generator.plaintext(generator.tokens(rng))) for _ in range(200)]
    assert 10 <= min(lengths) <= 13
    assert 39 <= max(lengths) <= 43


def test_symbols_are_as_frequent_as_in_the_manuscript(shared_data):
    generator, rng = LineGenerator(), np.random.default_rng(0)
    ours = Counter(token for _ in range(300) for token in generator.tokens(rng))
    rows = map(json.loads, (shared_data / "copiale/text/train.jsonl").read_text().splitlines())
    real = Counter(token for row in rows for token in row["transcription"].split())
    assert sum(abs(ours[token] / ours.total() - real[token] / real.total()) for token in ours | real) / 2 < 0.12


def test_real_crops_and_the_font_mix_with_the_pen(shared_data):
    sources = [str(shared_data / "copiale" / name) for name in ("glyphs", "CopialeV2.ttf")]
    for glyphs in (*sources, [*sources, "pen"]):
        line = LineGenerator(SynthesisSettings("clean", glyphs)).write("der orden", np.random.default_rng(0))
        assert line.plaintext == "der orden"
        assert 0.02 < (line.image < 128).mean() < 0.4


def test_synth_draws_a_users_crops_and_keeps_their_names_as_text(copiale, tmp_path):
    crops = save_crops(tmp_path / "crops")
    assert copiale("synth", "--glyphs", crops, "--no-key", "-n", 3, "-o", tmp_path / "out").code == 0
    rows = list(map(json.loads, (tmp_path / "out/metadata.jsonl").read_text().splitlines()))
    assert {token for row in rows for token in row["transcription"].split()} == {"007", "null", "NA"}
    assert all((tmp_path / "out" / row["file_name"]).exists() and row["plaintext"] is None for row in rows)


def test_crop_labels_as_windows_saves_them(tmp_path):
    save_crops(tmp_path, ["a", "b"])
    labels = '\ufeff{"file_name": "a/a.png", "token": 7}\r\n\r\n{"file_name": "b/a.png", "token": "a\u0308 "}\r\n'
    (tmp_path / "metadata.jsonl").write_bytes(labels.encode())
    assert set(load_crops(tmp_path).tokens) == {"7", "ä"}
    (tmp_path / "metadata.jsonl").write_text('{"file_name": "a/a.png"}')
    with pytest.raises(InputError, match="line 1"):
        load_crops(tmp_path)


def test_synth_writes_a_users_text(copiale, tmp_path):
    (tmp_path / "text.txt").write_text("Der Meister spricht, und die Brüder hören zu. " * 5)
    copiale("synth", "--text", tmp_path / "text.txt", "-n", 1, "-o", tmp_path / "out")
    plaintext = json.loads((tmp_path / "out/metadata.jsonl").read_text())["plaintext"]
    assert plaintext in "der meister spricht und die brüder hören zu . " * 5


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--preset", "old"], "unknown preset"),
        (["--length", 9, 3], "from 9 to 3"),
        (["--length", 9, 5000], "limit"),
        (["--glyphs", "nowhere.ttf"], "nowhere.ttf"),
        (["--text", "nowhere.txt"], "nowhere.txt"),
        (["--no-key", "--text", "de"], "needs a key"),
    ],
)
def test_synth_names_what_is_wrong(copiale, tmp_path, options, cause):
    outcome = copiale("synth", "-o", tmp_path / "out", *options)
    assert outcome.code == 1
    assert cause in outcome.err


def test_synth_never_writes_among_other_files(copiale, tmp_path):
    (tmp_path / "000000.png").write_text("mine")
    assert copiale("synth", "-o", tmp_path).code == 1
    assert (tmp_path / "000000.png").read_text() == "mine"


def test_crops_may_be_in_any_image_format(tmp_path):
    for name in ("a/1.png", "b/1.gif"):
        (tmp_path / name).parent.mkdir()
        Image.fromarray(np.pad(np.zeros((30, 8), np.uint8), 15, constant_values=255)).save(tmp_path / name)
    assert set(LineGenerator(SynthesisSettings(glyphs=str(tmp_path), texts="random", key=None)).key.entries) == {
        "a",
        "b",
    }
