import pytest
import yaml

from copiale_hf.synthesis import LineGenerator, SynthesisSettings
from copiale_hf.synthesis.writing import labelled_line, write_folder

TINY_ENCODER = {"image_height": 32, "conv_channels": [4, 4, 4, 8, 8, 8], "projection_size": 32, "lstm_size": 32}


@pytest.fixture
def tiny(tmp_path):
    """The file of a recipe that trains in a moment."""

    def write(model="crnn", **settings):
        recipe = {
            "model": model,
            "config": {"lstm_size": 32} if model == "seq2seq" else TINY_ENCODER,
            "data": [{"generate": {"preset": "clean", "texts": "random", "length": [2, 4]}}],
            "steps": 4,
            "eval_steps": 2,
            "batch_size": 2,
            "validation_lines": 4,
            "workers": 0,
            "output": str(tmp_path / "run"),
        }
        (tmp_path / "recipe.yaml").write_text(yaml.safe_dump(recipe | settings))
        return tmp_path / "recipe.yaml"

    return write


@pytest.fixture
def line_folder(tmp_path):
    """An image folder of generated lines, whose labels `change` may alter."""

    def write(count=6, change=lambda index, labels: labels, name="lines"):
        lines = map(labelled_line, map(LineGenerator(SynthesisSettings("clean", length=(8, 10))).line, range(count)))
        list(write_folder(tmp_path / name, ((image, change(n, labels)) for n, (image, labels) in enumerate(lines))))
        return tmp_path / name

    return write
