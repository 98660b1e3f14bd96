"""The package as users install it, away from the checkout. Its dependencies are borrowed, not downloaded again."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

from copiale_hf.evaluation.metrics import score

ROOT = Path(__file__).parents[2]
PIP = [sys.executable, "-m", "pip", "--quiet"]
LOCALLY = ["--no-deps", "--no-build-isolation", "--no-index"]


def test_read_works_from_a_wheel_built_from_the_git_url(tmp_path):
    repository = tmp_path / "copiale-hf.git"
    git = ["git", "--git-dir", repository, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    subprocess.run(["git", "init", "--quiet", "--bare", repository], check=True)
    for step in (["add", "--all"], ["commit", "--quiet", "--message", "The working tree"]):
        subprocess.run([*git, "--work-tree", ROOT, *step], cwd=ROOT, check=True)
    subprocess.run([*PIP, "wheel", *LOCALLY, "--wheel-dir", tmp_path, f"git+{repository.as_uri()}"], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    tracked = subprocess.check_output([*git, "ls-tree", "-r", "--name-only", "HEAD:src"], cwd=tmp_path, text=True)
    assert set(tracked.splitlines()) <= set(zipfile.ZipFile(wheel).namelist())
    subprocess.run([*PIP, "install", *LOCALLY, "--no-compile", "--target", tmp_path / "site", wheel], check=True)
    installed = {"env": os.environ | {"PYTHONPATH": str(tmp_path / "site")}, "cwd": tmp_path, "text": True}
    where = subprocess.check_output(
        [sys.executable, "-c", "import copiale_hf; print(copiale_hf.__file__)"], **installed
    )
    assert where.startswith(str(tmp_path))
    text = subprocess.check_output([tmp_path / "site/bin/copiale", "read", ROOT / "examples/page.jpg"], **installed)
    assert score([text], [(ROOT / "examples/page.txt").read_text(encoding="utf-8")])["cer"] < 0.02
