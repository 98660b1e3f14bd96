import json
import shutil

import cv2
import numpy as np
import pytest
from PIL import Image

import copiale_hf
from copiale_hf.errors import OptionError
from copiale_hf.evaluation.metrics import score
from copiale_hf.files import file_states
from copiale_hf.models.loading import load_model
from copiale_hf.synthesis import LineGenerator, SynthesisSettings
from copiale_hf.training.self_labelling import label_confident_lines

SHAPES = {"cross": cv2.MARKER_TILTED_CROSS, "007": cv2.MARKER_SQUARE, "null": cv2.MARKER_TRIANGLE_UP}


@pytest.fixture
def crops(tmp_path):
    for name, shape in SHAPES.items():
        (tmp_path / "crops" / name).mkdir(parents=True)
        pixels = cv2.drawMarker(np.full((60, 50), 255, np.uint8), (25, 30), 0, shape, 30, 3)
        Image.fromarray(pixels).save(tmp_path / "crops" / name / "1.png")
    return tmp_path / "crops"


def test_a_new_script_is_learnt_from_crops_and_read_through_its_own_key(copiale, crops, tmp_path):
    (key := tmp_path / "key.txt").write_text("cross - a\n007 - b\nnull - c\n")
    assert copiale("adapt", "--glyphs", crops, "--key", key, "--steps", 80, "-o", tmp_path / "model").code == 0
    settings = SynthesisSettings("clean", str(crops), "random", key=str(key), length=(10, 14), seed=9)
    lines = list(map(LineGenerator(settings).line, range(5)))
    read = copiale_hf.read([line.image for line in lines], model=tmp_path / "model").lines
    assert score([r.transcription for r in read], [line.transcription for line in lines], "transcription")["ser"] < 0.2
    assert set("".join(line.plaintext for line in read)) - {" "} == set("abc")


def test_a_script_without_a_key_is_never_read_as_german(copiale, crops, tmp_path):
    assert copiale("adapt", "--glyphs", crops, "--steps", 1, "-o", tmp_path / "model").code == 0
    assert load_model(tmp_path / "model")[0].config.key is None


def test_corrected_output_and_unlabelled_lines_go_back_into_training(copiale, line_folder, tmp_path):
    images = sorted(line_folder().glob("*.png"))
    copiale("read", *images[:3], "--format", "page", "-o", tmp_path / "corrected")
    sources = ["--lines", tmp_path / "corrected", *(word for image in images[3:] for word in ("--unlabelled", image))]
    outcome = copiale("adapt", *sources, "--steps", 2, "-o", tmp_path / "model")
    assert outcome.code == 0, outcome.err
    record = json.loads((tmp_path / "model/training_run.json").read_text())
    assert list(record["left_out"].values()) == [{}, {}]
    assert load_model(tmp_path / "model")[0].config.key == "copiale"


@pytest.mark.parametrize(
    ("options", "cause"),
    [([], "name something"), (["--glyphs", "nowhere"], "nowhere"), (["--lines", "x.tsv", "--language", "la"], "--key")],
)
def test_adapt_names_what_is_wrong(copiale, tmp_path, options, cause):
    outcome = copiale("adapt", "-o", tmp_path / "model", *options)
    assert outcome.code == 1
    assert cause in outcome.err


def test_a_model_is_not_passed_off_as_trained_on_crops_that_came_later(copiale, crops, tmp_path):
    command = ("adapt", "--glyphs", crops, "--steps", 1, "-o", tmp_path / "model")
    assert copiale(*command).code == 0
    written = file_states(tmp_path / "model")
    assert copiale(*command).code == 0
    assert file_states(tmp_path / "model") == written
    shutil.copy(crops / "cross/1.png", crops / "cross/2.png")
    assert "differs in generator_files" in copiale(*command).err


def test_self_labelling_notices_new_scans_and_keeps_corrections(line_folder, tmp_path):
    def label():
        return label_confident_lines("copiale-crnn", [tmp_path / "scans"], tmp_path / "work/lines") / "metadata.jsonl"

    line_folder(name="scans/first")
    assert "second" not in label().read_text()
    line_folder(name="scans/second")
    assert "second" in (labels := label()).read_text()
    labels.write_text(corrected := labels.read_text().replace('"transcription": "', '"transcription": "z '))
    assert label().read_text() == corrected
    shutil.copy(tmp_path / "scans/first/000000.png", tmp_path / "scans")
    with pytest.raises(OptionError, match="may hold corrections"):
        label()
    assert labels.read_text() == corrected
