"""The real clients against a Hub on loopback. The package is a built wheel, with no checkout around it."""

import json
import shutil
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from hatchling.builders.wheel import WheelBuilder
from hub_client import Client
from local_hub import LocalHub, Repo
from rapidfuzz.distance import Levenshtein

from copiale_hf.synthesis import LineGenerator, SynthesisSettings
from copiale_hf.synthesis.writing import labelled_line, write_folder

ROOT = Path(__file__).parents[2]
MODELS = ("copiale-crnn", "copiale-seq2seq", "copiale-did")
METRICS = ("cer", "ned", "ser", "token_accuracy", "wer")
PUBLISH = "publish --org org --lines 20"
BRIEFLY = "steps=2 batch_size=2 validation_lines=2 workers=0 precision=fp32"
# All that the package needs beyond the libraries that the cards name.
NOT_ON_THE_CARDS = [
    "copiale_hf",
    "accelerate",
    "datasets",
    "lxml",
    "numba",
    "pydantic",
    "pypdfium2",
    "rapidfuzz",
    "scipy",
    "sklearn",
]


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    folder = tmp_path_factory.mktemp("publishing")
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    zipfile.ZipFile(wheel).extractall(folder / "installed")
    generator = LineGenerator(SynthesisSettings("clean", length=(20, 24)))
    lines = [generator.line(index) for index in range(3)]
    list(write_folder(folder / "scans", map(labelled_line, lines)))
    shutil.copyfile(min(file for file in (folder / "scans").iterdir() if file.stem != "metadata"), folder / "line.png")
    with LocalHub() as hub:
        environment = hub.environment(folder / "hf") | {"PYTHONPATH": str(folder / "installed")}
        with Client(environment, folder) as client:
            client.python("import datasets; datasets.config.USE_PARQUET_EXPORT = False")
            assert client.python("import copiale_hf; print(copiale_hf.__file__)").startswith(str(folder))
            yield SimpleNamespace(hub=hub, client=client, folder=folder, environment=environment, line=lines[0])


@pytest.fixture(autouse=True)
def willing_hub(world):
    yield
    world.hub.refusals.clear()


@pytest.fixture(scope="module")
def published(world):
    """Everything is published: first with two failures, then again."""
    world.hub.refusals.update({"copiale-seq2seq/commit": 500, "copiale-synthetic.git": 403})
    failed = world.client.copiale(PUBLISH)
    empty = {name for (_, name), repo in world.hub.repos.items() if not repo.files}
    world.hub.refusals.clear()
    repeated = world.client.copiale(PUBLISH)
    assert repeated.code == 0, repeated.err
    return SimpleNamespace(failed=failed, empty=empty, repos=dict(world.hub.repos))


def card(world, kind, name):
    return world.hub.repos[kind, name].files["README.md"].decode()


def test_a_failure_spares_the_others_and_a_second_run_sends_only_the_rest(published):
    assert published.failed.code == 1 and len(published.failed.out.splitlines()) == 8
    assert "copiale: org/copiale-seq2seq: the upload failed" in published.failed.err
    assert published.empty == {"org/copiale-seq2seq", "org/copiale-synthetic"}
    assert {repo.commits for repo in published.repos.values()} == {1}


def test_every_repository_is_private_and_has_a_card(published):
    ours = {place: repo for place, repo in published.repos.items() if place[1].startswith("org/")}
    assert {place: repo.sdk for place, repo in ours.items()} == {
        **{("models", f"org/{name}"): None for name in MODELS},
        **{("spaces", f"org/copiale-{name}"): "static" for name in METRICS},
        ("spaces", "org/copiale-demo"): "gradio",
        ("datasets", "org/copiale-synthetic"): None,
    }
    assert all(repo.private and repo.files["README.md"].startswith(b"---\n") for repo in ours.values())


def test_no_research_data_font_or_local_path_is_uploaded(world, published, shared_data):
    files = {f"{name}/{path}": data for (_, name), repo in published.repos.items() for path, data in repo.files.items()}
    uploaded = set(files.values())
    assert not [file for file in shared_data.rglob("*.*") if file.read_bytes() in uploaded]
    assert not [path for path in files if path.endswith((".ttf", ".otf", ".pyc", ".nbi"))]
    for local in (world.folder, ROOT, shared_data):
        assert not [path for path, data in files.items() if bytes(local) + b"/" in data]
    assert "glyphs `pen`;" in card(world, "datasets", "org/copiale-synthetic")


def test_a_dry_run_writes_the_same_repositories(world, published):
    asked = len(world.hub.requests)
    assert world.client.copiale(f"{PUBLISH} --dry-run").code == 0 and len(world.hub.requests) == asked
    for (_, name), repo in published.repos.items():
        folder = world.folder / "build" / "hub" / name.partition("/")[2]
        files = {file.relative_to(folder).as_posix(): file for file in folder.rglob("*") if file.is_file()}
        assert files.keys() == repo.files.keys()
        assert [path for path, file in files.items() if file.read_bytes() != repo.files[path]] == []


@pytest.fixture(scope="module")
def readings(world, published):
    """Each card's example, run where only the libraries that it names can be imported."""
    with Client(world.environment, world.folder, without=NOT_ON_THE_CARDS) as alone:
        return {name: alone.usage(card(world, "models", f"org/{name}")) for name in MODELS}


def test_the_models_stand_alone_and_read_as_the_package_does(world, readings):
    tokens = card(world, "models", "org/copiale-seq2seq").split('line = "')[1].partition('"\n')[0]
    (world.folder / "tokens.txt").write_text(tokens)
    commands = {
        "copiale-crnn": "read line.png --layout line --no-key --model",
        "copiale-seq2seq": "decrypt tokens.txt --decrypter",
        "copiale-did": "read line.png --layout line --model",
    }
    for name, command in commands.items():
        for source in (name, f"org/{name}"):
            assert world.client.copiale(f"{command} {source}").out.split() == readings[name].split()
    truths = (world.line.transcription, "wer diese blätter findet", world.line.plaintext)
    for name, truth in zip(MODELS, truths, strict=True):
        assert Levenshtein.normalized_distance(readings[name].strip(), truth) < 0.3


def test_what_was_loaded_once_loads_offline(world, readings):
    example = card(world, "datasets", "org/copiale-synthetic")
    row, asked = world.client.usage(example), len(world.hub.requests)
    with Client(world.environment | {"HF_HUB_OFFLINE": "1"}, world.folder) as offline:
        for name in MODELS:
            assert offline.usage(card(world, "models", f"org/{name}")) == readings[name]
        read = offline.copiale("read line.png --layout line --model org/copiale-did")
        assert read.out.split() == readings["copiale-did"].split()
        assert offline.usage(example) == row and len(row) > 12
    assert len(world.hub.requests) == asked


def test_the_metrics_load_by_id_without_the_package(world, published):
    hide = "import sys; sys.hidden = {n: sys.modules[n] for n in sys.modules if n.startswith('copiale_hf')}\n"
    world.client.python(hide + "sys.modules.update(dict.fromkeys(sys.hidden))")
    try:
        printed = [world.client.usage(card(world, "spaces", f"org/copiale-{name}")).strip() for name in METRICS]
    finally:
        world.client.python("import sys; sys.modules.update(sys.hidden)")
    values = (0.1, 0.1, 0.5, 0.9, 0.5)
    assert printed == [str({name: value}) for name, value in zip(METRICS, values, strict=True)]


def test_a_models_code_runs_only_when_asked_for(world, published):
    files = published.repos["models", "org/copiale-did"].files
    marked = {name: data + b"\nprint('remote code ran')\n" for name, data in files.items() if name.endswith(".py")}
    other = files["config.json"].replace(b'"copiale-did"', b'"other"')
    world.hub.repos["models", "them/ours"] = Repo(False, files | marked)
    world.hub.repos["models", "them/other"] = Repo(False, files | marked | {"config.json": other})
    ours, other = (world.client.copiale(f"read line.png --model them/{name}") for name in ("ours", "other"))
    assert (ours.code, other.code) == (0, 1) and "this is a other model" in other.err
    assert "remote code ran" not in ours.out + other.out
    assert "remote code ran" in world.client.copiale("read line.png --model them/other --trust-remote-code").out


def test_training_from_the_synthetic_dataset_pushes_its_best_model(world, published):
    run = world.client.copiale(f"train crnn data=org/copiale-synthetic {BRIEFLY} output=run push_to_hub=mine")
    assert (run.code, run.out) == (0, "run\n") and f"{world.hub.url}/user/mine (private)" in run.err
    repo = world.hub.repos["models", "user/mine"]
    assert repo.private and repo.files["model.safetensors"] == (world.folder / "run/model.safetensors").read_bytes()
    assert repo.files.keys() == published.repos["models", "org/copiale-crnn"].files.keys() - {"LICENSE"}
    assert repo.info("user/mine")["cardData"]["datasets"] == ["org/copiale-synthetic"]
    revisions = json.loads(repo.files["training_run.json"])["data_revisions"]
    assert revisions == {"org/copiale-synthetic": published.repos["datasets", "org/copiale-synthetic"].sha}


def test_real_lines_are_published_and_trained_on_and_a_failed_push_is_repeated(world, shared_data):
    (world.folder / "real").symlink_to(shared_data / "copiale" / "lines" / "train")
    assert world.client.copiale("dataset convert real -o my-lines").code == 0
    (world.folder / "my-lines" / "notes.txt").write_text("not for the Hub")
    assert world.client.copiale("publish my-lines --org lab").code == 0
    assert world.hub.repos["datasets", "lab/my-lines"].files.keys() == {"README.md", "default/train-00000.parquet"}
    train = f"train crnn init=copiale-crnn data=lab/my-lines {BRIEFLY} output=tuned push_to_hub=lab/tuned"
    world.hub.refusals["lab/tuned/commit"] = 500
    failed = world.client.copiale(train)
    assert (failed.code, failed.out) == (1, "tuned\n") and "lab/tuned: the upload failed" in failed.err
    world.hub.refusals.clear()
    assert world.client.copiale(train).code == 0
    read = world.client.copiale("read line.png --layout line --no-key --model lab/tuned").out
    assert read.split() == world.client.usage(card(world, "models", "lab/tuned")).split() != []


@pytest.mark.parametrize(
    ("refused", "repo", "message"),
    [
        ({"whoami": 401}, None, "the login could not be checked"),
        ({"repos/create": 403}, None, "cannot be written to"),
        ({"auth-check": 403}, Repo(True), "cannot be written to"),
        ({}, Repo(False), "this model is public"),
    ],
)
def test_training_does_not_start_if_it_could_not_push(world, refused, repo, message):
    world.hub.refusals.update(refused)
    if repo:
        world.hub.repos["models", "lab/taken"] = repo
    run = world.client.copiale(f"train crnn {BRIEFLY} output=never push_to_hub=lab/taken")
    assert run.code == 1 and message in run.err and not (world.folder / "never").exists()


def test_only_public_makes_a_repository_public_or_writes_to_one(world):
    assert world.client.copiale("dataset convert scans -o letters").code == 0
    assert world.client.copiale("publish letters --org lab").out.endswith("lab/letters (private)\n")
    repo = world.hub.repos["datasets", "lab/letters"]
    repo.files |= {"default/train-00001.parquet": b"stale", "LICENSE": b"kept"}
    world.hub.refusals["letters/commit"] = 500
    assert world.client.copiale("publish letters --org lab --public").code == 1 and repo.private
    world.hub.refusals.clear()
    assert world.client.copiale("publish letters --org lab --public").code == 0 and not repo.private
    assert repo.files.keys() == {"README.md", "LICENSE", "default/train-00000.parquet"}
    repo.files.clear()
    refused = world.client.copiale("publish letters --org lab")
    assert refused.code == 1 and "this dataset is public" in refused.err and not repo.files
