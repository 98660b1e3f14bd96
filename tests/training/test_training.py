import json

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from copiale_hf.models.loading import load_model
from copiale_hf.training.mistakes import Mistakes
from copiale_hf.training.recipe import load_recipe
from copiale_hf.training.running import train


def record(folder):
    return json.loads((folder / "training_run.json").read_text())


@pytest.mark.parametrize("model", ["crnn", "seq2seq", "did"])
def test_a_run_leaves_a_model_its_record_and_its_logs(copiale, tiny, tmp_path, model):
    outcome = copiale("train", tiny(model, teacher_forcing=[1, 0]), "seed=3")
    run = tmp_path / "run"
    assert (outcome.code, outcome.out) == (0, f"{run}\n")
    assert load_model(run)[0].config.model_type == f"copiale-{model}"
    assert record(run)["finished"] and record(run)["recipe"]["seed"] == 3
    assert [path.name for path in run.glob("checkpoint-*")] == ["checkpoint-4"]
    assert any(run.glob("logs/events.out.tfevents*"))
    assert len((run / "logs/samples-4.jsonl").read_text().splitlines()) == 4


def test_the_decrypter_learns_the_key(tiny):
    run = train(
        load_recipe(
            tiny("seq2seq", steps=90, eval_steps=90, batch_size=48, learning_rate=0.02), ["validation_lines=50"]
        )
    )
    assert record(run)["validation"]["cer"] < 0.2


def test_workers_do_not_change_the_result(tiny, tmp_path):
    runs = [train(load_recipe(tiny(workers=count, output=str(tmp_path / str(count))))) for count in (0, 2)]
    torch.testing.assert_close(*(load_file(run / "checkpoint-4/model.safetensors") for run in runs), atol=0, rtol=0)


def test_training_stops_when_it_no_longer_improves(tiny):
    run = train(load_recipe(tiny("seq2seq", steps=50, learning_rate=1e-12, patience=2)))
    assert [path.name for path in run.glob("checkpoint-*")] == ["checkpoint-6"]


def test_mixed_precision_is_used_where_the_processor_has_it(copiale, tiny, tmp_path):
    outcome = copiale("train", tiny("seq2seq", precision="bf16"))
    if torch.cuda.is_available() or torch.cpu.get_capabilities().get("avx512_bf16"):
        weights = load_file(tmp_path / "run/checkpoint-4/model.safetensors")
        assert all(weight.isfinite().all() for weight in weights.values())
    else:
        assert "cannot train in bf16" in outcome.err


def test_rows_that_cannot_be_trained_on_are_named(tiny, line_folder, caplog):
    faults = {0: "", 1: "z Dragon", 2: "z " * 300}
    lines = line_folder(change=lambda n, labels: labels | {"transcription": faults.get(n, labels["transcription"])})
    run = train(load_recipe(tiny(data=str(lines))))
    assert record(run)["left_out"][str(lines)] == {
        "no transcription": ["000000"],
        "the unknown symbol 'Dragon' (vocabulary=grow adds it)": ["000001"],
        "a transcription too long for its line": ["000002"],
    }
    assert "1 of 6 rows left out for no transcription: 000000" in caplog.text
    assert record(run)["data_revisions"][str(lines)]


@pytest.mark.parametrize("streaming", [False, True])
def test_a_weighted_mix_with_named_columns(tiny, line_folder, streaming):
    lines = line_folder(12, lambda _, labels: {"symbols": labels["transcription"]})
    own = {"dataset": str(lines), "columns": {"transcription": "symbols"}, "streaming": streaming, "augment": 0.5}
    run = train(load_recipe(tiny(data=[own, {"generate": {"length": [2, 4]}, "weight": 0.5}])))
    assert json.loads((run / "logs/samples-4.jsonl").read_text().splitlines()[0])["id"].startswith("0000")


def test_the_direct_model_grows_into_another_alphabet_from_plaintext_alone(tiny, line_folder):
    lines = line_folder(change=lambda *_: {"plaintext": "λόγος e\u0301"})
    settings = {"init": "copiale-did", "config": {}, "vocabulary": "grow", "steps": 2, "learning_rate": 1e-9}
    (grown, processor), (shipped, _) = map(
        load_model, (train(load_recipe(tiny("did", data=str(lines), **settings))), "copiale-did")
    )
    assert processor.decode(processor.tokenizer("λόγος é").input_ids, skip_special_tokens=True) == "λόγος é"
    old = shipped.decoder.embedding.weight
    torch.testing.assert_close(grown.decoder.embedding.weight[: len(old)], old)


def test_the_direct_model_starts_from_the_recogniser(tiny):
    run = train(load_recipe(tiny("did", init="copiale-crnn", config={}, steps=1, learning_rate=1e-9)))
    direct, recogniser = load_model(run)[0], load_model("copiale-crnn")[0]
    torch.testing.assert_close(direct.encoder.lines.projection.weight, recogniser.lines.projection.weight)


def test_a_folder_with_another_run_or_other_files_is_left_alone(copiale, tiny, tmp_path):
    recipe = tiny("seq2seq")
    copiale("train", recipe)
    weights = (tmp_path / "run/model.safetensors").read_bytes()
    assert "differs in seed" in copiale("train", recipe, "seed=1").err
    assert "holds other files" in copiale("train", recipe, f"output={tmp_path}").err
    assert (tmp_path / "run/model.safetensors").read_bytes() == weights


def test_only_mistakes_that_were_seen_are_repeated():
    mistakes, rng = Mistakes.between([("a b c", "a x c"), ("a b c", "a b")] * 20), np.random.default_rng(0)
    assert {mistakes("a b c", rng) for _ in range(200)} == {"a b c", "a x c", "a b", "a x"}


@pytest.mark.parametrize("setting", ["config.lstm_size=0", "data.0.generate.foreign=x", "data.0.generate.key=7"])
def test_a_setting_of_the_wrong_kind_is_named(copiale, tiny, setting):
    outcome = copiale("train", tiny(), setting)
    assert outcome.code == 1
    assert setting.partition("=")[0].rpartition(".")[2] in outcome.err
