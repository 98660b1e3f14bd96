import subprocess
import sys

from local_hub import LocalHub, Repo

from copiale_hf.data.converting import convert_dataset

# The Hub libraries read their address when they are imported, so the client is a process of its own.
CLIENT = """
import contextlib, datasets
from copiale_hf.cli.main import main
from copiale_hf.data.loading import dataset_revision, load_lines

datasets.config.USE_PARQUET_EXPORT = False
for arguments in (
    "dataset push set org/new",
    "dataset push set org/old",
    "dataset push set org/open",
    "dataset push set org/shared --public",
    "evaluate org/new --predictions lines/metadata.jsonl",
    "evaluate org/none",
):
    with contextlib.suppress(SystemExit):
        main(arguments.split())
for streaming in (False, True):
    (row,) = load_lines("org/new", streaming=streaming, columns={"plaintext": "german"})
    print("row", row["id"], row["plaintext"], row["image"].size)
print(dataset_revision("org/new"))
"""


def test_pushing_is_private_and_what_was_pushed_loads(folder, tmp_path):
    labels = '{"file_name": "007.png", "transcription": "a", "german": "wort"}'
    convert_dataset(folder({"007.png": 1, "metadata.jsonl": labels}), tmp_path / "set")
    (tmp_path / "set" / "private notes.txt").write_text("not for the Hub")
    with LocalHub() as hub:
        hub.repos["datasets", "org/old"] = Repo(True, {"default/train-00001.parquet": b"stale", "LICENSE": b"kept"})
        hub.repos["datasets", "org/open"] = Repo(False)
        client = subprocess.run(
            [sys.executable, "-c", CLIENT],
            env=hub.environment(tmp_path / "hf"),
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
    assert client.returncode == 0, client.stderr
    pushed = {"README.md", "default/train-00000.parquet"}
    assert {name: (repo.private, set(repo.files)) for (_, name), repo in hub.repos.items()} == {
        "org/new": (True, pushed),
        "org/old": (True, pushed | {"LICENSE"}),
        "org/open": (False, set()),
        "org/shared": (False, pushed),
    }
    assert "org/open: this dataset is public" in client.stderr and "org/none: no such file" in client.stderr
    assert "1 of 1 lines exact" in client.stdout and client.stdout.count("row 007 wort (60, 20)") == 2
    assert hub.repos["datasets", "org/new"].sha in client.stdout
