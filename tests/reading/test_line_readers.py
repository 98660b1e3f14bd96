"""The shipped models, through each method."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import pytest
import torch
from transformers import pipeline

import copiale_hf
from copiale_hf.ciphers import Key, copiale_key, copiale_knight_names
from copiale_hf.errors import InputError, LimitError
from copiale_hf.evaluation.evaluating import evaluate
from copiale_hf.evaluation.metrics import score
from copiale_hf.evaluation.systems import Method
from copiale_hf.imaging.opening import open_image
from copiale_hf.models.loading import locate
from copiale_hf.reading.line_readers import METHODS, load_line_reader
from copiale_hf.synthesis import LineGenerator, SynthesisSettings

reader = cache(load_line_reader)


def generated(count, **settings):
    return list(map(LineGenerator(SynthesisSettings(seed=99, **settings)).line, range(count)))


def measured(dataset, method):
    return evaluate(dataset, [Method(method)]).report["systems"][0]["scores"]


@pytest.mark.parametrize(("method", "most"), [("key", 0.03), ("two-stage", 0.055), ("direct", 0.04)])
def test_real_lines(shared_data, method, most):
    scores = measured(shared_data / "copiale/lines/test", method)
    assert scores["plaintext"]["metrics"]["cer"]["value"] <= most
    if method != "direct":
        assert scores["transcription"]["metrics"]["ser"]["value"] <= 0.06
        assert scores["transcription"]["confidence"]["symbols"]["auroc"] > 0.8


def test_the_decrypter_on_the_real_transcription(shared_data):
    assert measured(shared_data / "copiale/text/test.jsonl", "seq2seq")["plaintext"]["metrics"]["cer"]["value"] <= 0.01


@pytest.mark.parametrize("method", METHODS)
def test_other_scripts_are_not_returned_as_german(shared_data, method):
    images = [open_image(file) for file in shared_data.glob("other-scripts/*/lines/*.jpg")]
    assert len(images) == 10
    assert all(reading.flag and not reading.plaintext for reading in reader(method).read(images))


@pytest.mark.parametrize("method", METHODS)
def test_a_blank_image_gives_no_text(method):
    grain = np.random.default_rng(0).normal(200, 4, (80, 900)).astype(np.uint8)
    for reading in reader(method).read([np.full((80, 900), 255, np.uint8), np.zeros((80, 900), np.uint8), grain]):
        assert (reading.plaintext, reading.flag) == ("", "blank")


@pytest.mark.parametrize("method", METHODS)
def test_a_line_of_150_symbols_is_read_to_its_end(method):
    lines = generated(10, preset="clean", length=(175, 180))
    assert min(len(line.tokens) for line in lines) >= 150
    truths = [line.plaintext for line in lines]
    texts = [reading.plaintext for reading in reader(method).read([line.image for line in lines])]
    assert all(0.93 < len(text) / len(truth) < 1.07 for text, truth in zip(texts, truths, strict=True))
    assert score(texts, truths)["cer"] < 0.03
    assert score([text[-20:] for text in texts], [truth[-20:] for truth in truths])["cer"] < 0.05


def test_the_language_model_helps_german_and_leaves_random_symbols_alone():
    def errors(lines, method):
        read = [reading.transcription for reading in reader(method).read([line.image for line in lines])]
        return score(read, [line.transcription for line in lines], "transcription")["ser"]

    german, random = generated(40), generated(40, texts="random")
    assert errors(german, "key") < errors(german, "two-stage")
    assert errors(random, "key") <= errors(random, "two-stage") + 0.005


def test_symbols_are_found_where_they_were_drawn():
    (line,) = generated(1, preset="clean")
    symbols = reader("key").read([line.image])[0].symbols
    assert [symbol.token for symbol in symbols] == line.tokens
    assert np.mean([s.box[0] <= centre <= s.box[2] for s, centre in zip(symbols, line.centres, strict=True)]) > 0.95


def test_a_symbol_that_the_key_lacks_is_shown():
    line = LineGenerator(SynthesisSettings("clean")).write("der orden und die loge", np.random.default_rng(0))
    key = Key({token: entry for token, entry in copiale_key().entries.items() if token != line.tokens[0]})
    assert load_line_reader(key=key).read([line.image])[0].plaintext.startswith(f"[{line.tokens[0]}]er or")


def test_a_line_past_the_limit_is_refused():
    with pytest.raises(LimitError):
        reader("key").read([np.tile(generated(1, preset="clean")[0].image, 90)])


@pytest.mark.parametrize("kind", ["copiale-crnn", "copiale-seq2seq", "copiale-did"])
def test_the_pipeline(kind, tmp_path):
    lines = generated(2, preset="clean")
    given = [line.transcription if kind == "copiale-seq2seq" else line.image for line in lines]
    pipeline("decipher", model=copiale_hf.bundled_path(kind)).save_pretrained(tmp_path)
    decipher = pipeline("decipher", model=str(tmp_path))
    results = decipher(given)
    assert score([result["plaintext"] for result in results], [line.plaintext for line in lines])["cer"] < 0.02
    assert decipher(given[0])["plaintext"] == results[0]["plaintext"]
    with pytest.raises(InputError):
        decipher(lines[0].image if kind == "copiale-seq2seq" else str(tmp_path / "missing.png"))


def test_the_decrypters_pipeline_takes_either_notation():
    decipher = pipeline("decipher", model=locate("copiale-seq2seq"))
    knight = " ".join(copiale_knight_names()[token] for token in ("SmallPi", "a^^", "3"))
    assert decipher(["SmallPi a^^ 3", knight]) == [{"plaintext": "der"}] * 2


def test_a_damaged_config_is_an_input_error(tmp_path):
    config = shutil.copytree(locate("copiale-crnn"), tmp_path / "model") / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"lstm_size": "big"}))
    with pytest.raises(InputError, match="cannot be loaded"):
        load_line_reader(model=config.parent)


@pytest.mark.parametrize("method", METHODS)
def test_batches_read_on_several_threads_keep_their_order_and_the_thread_setting(method):
    images, threads = [line.image for line in generated(70, length=(6, 12))], torch.get_num_threads()
    torch.set_num_threads(3)
    try:
        together = [line.plaintext for line in copiale_hf.read(images, layout="line", reader=reader(method)).lines]
        with ThreadPoolExecutor(1) as later:
            assert later.submit(torch.get_num_threads).result() == torch.get_num_threads() == 3
    finally:
        torch.set_num_threads(threads)
    assert together == [reading.plaintext for reading in reader(method).read(images)]
