import numpy as np
import pytest
from PIL import Image


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path_factory.getbasetemp() / "datasets")


@pytest.fixture
def folder(tmp_path):
    """Make files under a fresh folder: text as given, and for a number an image of that grey."""

    def make(files, name="lines"):
        for file, content in files.items():
            path = tmp_path / name / file
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, int):
                Image.fromarray(np.full((20, 60), content, np.uint8)).save(path)
            else:
                path.write_text(content, encoding="utf-8", newline="")
        return tmp_path / name

    return make
