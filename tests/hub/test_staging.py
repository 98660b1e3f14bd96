import json
import re
import shutil
from pathlib import Path

import pytest
import torch
from huggingface_hub import ModelCard

from copiale_hf.errors import InputError
from copiale_hf.hub.model_card import RESULTS
from copiale_hf.hub.model_repository import stage_model
from copiale_hf.hub.pushing_runs import pushing_afterwards
from copiale_hf.models import KINDS
from copiale_hf.models.loading import SHIPPED, load_model
from copiale_hf.synthesis import LineGenerator
from copiale_hf.training.recipe import Recipe, load_recipe
from copiale_hf.training.run_folder import write_record

CARDS = Path(__file__).parents[2] / "model_cards"


@pytest.fixture(autouse=True)
def logged_out_in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("copiale_hf.hub.uploading.get_token", lambda: None)


@pytest.fixture(scope="module", params=KINDS)
def shipped(request, tmp_path_factory):
    name = request.param
    return stage_model(SHIPPED / name, f"org/{name}", tmp_path_factory.mktemp(name), shipped=True)


@pytest.fixture
def run():
    """A user's run, with all that must stay at home."""
    folder = Path(shutil.copytree(SHIPPED / "copiale-crnn", "my-hand"))
    (folder / "training_run.json").unlink()
    for name in ("checkpoint-5/model.safetensors", "logs/events", "page.png", "hand.ttf", "secret.py"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("secret")
    generate = {
        "glyphs": ["/secret/a/crops", "C:\\secret\\b\\crops"],
        "texts": "../secret/corpora/de",
        "key": "secret/k",
    }
    data = [{"generate": generate}, "secret/letters", "lab/lines"]
    recipe = Recipe(data=data, init="/secret/start", validation="/secret/held", output=str(folder))
    write_record(
        recipe,
        left_out={"secret/letters": {"no image": ["secret-letter"]}},
        data_revisions={"secret/letters": "0" * 64, "lab/lines": "1" * 40},
        validation={"step": 5, "lines": 7, "ser": 0.125, "ned": 0.1},
    )
    return folder


def recipe_on(card):
    Path("recipe.yaml").write_text(re.search(r"```yaml\n(.*?)```", card, re.DOTALL)[1], encoding="utf-8")
    return load_recipe("recipe.yaml")


def test_the_committed_cards_are_current(shipped):
    committed = (CARDS / f"{shipped.name}.md").read_bytes()
    assert committed == (shipped.folder / "README.md").read_bytes(), "run scripts/write_model_cards.py"


def test_a_shipped_card_has_the_measured_results_the_credits_and_the_recipe(shipped):
    card = ModelCard.load(shipped.folder / "README.md")
    rows = [row for row in json.loads(RESULTS.read_text())["results"] if row["model"] == shipped.name]
    names = ("cer", "wer", "ser") if shipped.name == "copiale-crnn" else ("cer", "wer")
    measured = [(row["dataset"], row["metrics"][name]) for row in rows for name in names if name in row["metrics"]]
    indexed = sorted((result.dataset_type, result.metric_value) for result in card.data.eval_results)
    assert indexed == sorted((dataset, round(value, 5)) for dataset, value in measured) != []
    assert all(f" {value:.2%} |" in card.text for _, value in measured)
    assert "not recorded" not in card.text, "credit each source of a shipped model in hub/credits.yaml"
    record = json.loads((shipped.folder / "training_run.json").read_text())
    assert recipe_on(card.text) == Recipe.model_validate(record["recipe"])


def test_a_saved_model_gives_identical_outputs_and_no_other_class_loads_it(shipped):
    lines = [LineGenerator().line(index) for index in range(2)]
    images, symbols, texts = zip(*((line.image, line.transcription, line.plaintext) for line in lines), strict=True)
    inputs = {"copiale-crnn": (images, symbols), "copiale-seq2seq": (symbols, texts), "copiale-did": (images, texts)}
    original, saved = (
        model(**processor(*inputs[shipped.name], return_tensors="pt"))
        for model, processor in map(load_model, (SHIPPED / shipped.name, shipped.folder))
    )
    assert torch.equal(original.logits, saved.logits) and original.loss == saved.loss
    saved.loss.backward()
    for kind in KINDS.keys() - {shipped.name}:
        with pytest.raises(InputError, match=f"this is a {shipped.name} model, not a {kind} model"):
            KINDS[kind][1].from_pretrained(shipped.folder)


def test_a_run_is_published_without_its_checkpoints_files_or_paths(copiale, run):
    assert copiale("publish", run, "--org", "lab", "--dry-run", "-o", "out").out == f"{Path('out/my-hand')}\n"
    files = list(Path("out/my-hand").rglob("*"))
    assert {file.suffix for file in files} == {".json", ".py", ".md", ".safetensors"}
    assert [file for file in files if b"secret" in bytes(file) + file.read_bytes()] == []
    assert [file for file in files if bytes(Path.cwd()) in file.read_bytes()] == []
    card = ModelCard.load("out/my-hand/README.md")
    assert (card.data.datasets, card.data.license, card.data.eval_results[0].metric_value) == (
        ["lab/lines"],
        None,
        0.125,
    )
    assert "had not finished" in card.text and "public domain" not in card.text
    assert recipe_on(card.text).data[0].generate == {"glyphs": {".../crops": 2}, "texts": {".../de": 1}, "key": ".../k"}


def test_a_model_keeps_its_own_card_and_needs_no_record(copiale, run):
    (run / "training_run.json").unlink()
    card = Path("build/hub/renamed/README.md")
    copiale("publish", run, "--org", "lab", "--name", "renamed", "--dry-run")
    assert "without a record" in ModelCard.load(card).text
    (run / "README.md").write_text("# Mine\n")
    (card.parent / "stale.txt").touch()
    copiale("publish", run, "--org", "lab", "--name", "renamed", "--dry-run")
    assert card.read_text() == "# Mine\n" and not (card.parent / "stale.txt").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--org org", "org: not logged in"),
        ("--org a/b --dry-run", "Hub names have only"),
        ("--org org -o out", "--output needs --dry-run"),
        ("--org org --only fonts", "unknown part 'fonts'"),
        ("--org org --only models --lines 50", "--lines sizes the dataset"),
        ("--org org --name mine", "--name needs a folder"),
        ("--org org my-hand --only models", "not for a folder of your own"),
        ("--org org missing", "missing: no such folder"),
        ("--org org my-hand taken --name one", "a second repository named one"),
        ("--org org copiale-did", "give it a --name"),
        ("--org org my-hand taken --dry-run", "taken: neither a model nor a packed dataset"),
        ("--org org my-hand --dry-run -o .", "my-hand: this is an input"),
        ("--org org my-hand --dry-run -o . --name taken", "taken: no dry run wrote this"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(copiale, run, arguments, message):
    for name in ("taken", "copiale-did"):
        Path(name).mkdir()
    before = set(Path().rglob("*"))
    outcome = copiale("publish", *arguments.split())
    assert (outcome.code, outcome.out) == (1, "") and message in outcome.err.splitlines()[-1]
    assert set(Path().rglob("*")) == before


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("model.safetensors", "cut short", "the model cannot be loaded"),
        ("training_run.json", '{"version": 1, "recipe": []}', "not a record of a training run"),
        ("training_run.json", '{"version": 1, "recipe": {}, "validation": {"ser": "low"}}', "not a record"),
        ("training_run.json", '{"version": 2}', "another version"),
    ],
)
def test_a_damaged_run_is_refused(copiale, run, file, content, message):
    (run / file).write_text(content)
    outcome = copiale("publish", run, "--org", "lab", "--dry-run")
    assert outcome.code == 1 and message in outcome.err


def test_only_the_main_process_pushes(copiale, monkeypatch):
    assert "lab/mine: not logged in" in copiale("train", "steps=1", "push_to_hub=lab/mine").err
    monkeypatch.setenv("RANK", "1")
    reports = []
    with pushing_afterwards(Recipe(push_to_hub="lab/mine"), reports.append):
        reports.append("trained")
    assert reports == ["trained"]
