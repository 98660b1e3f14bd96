import json

import numpy as np
import pytest
from PIL import Image

from copiale_hf.synthesis import LineGenerator, SynthesisSettings

ALPHABET = ["3", "z", "o", "o^.", "Fire", "+", "b", "m"]


@pytest.fixture(scope="session")
def written():
    """Sixteen lines in the built-in hand, as (image, tokens). No symbol follows itself."""
    generator, rng = LineGenerator(SynthesisSettings(preset="clean")), np.random.default_rng(0)
    lines = []
    for _ in range(16):
        tokens = [ALPHABET[index % len(ALPHABET)] for index in rng.integers(1, len(ALPHABET), 20).cumsum()]
        lines.append((generator.render(tokens, rng).image, tokens))
    return lines


@pytest.fixture
def line_folder(tmp_path, written):
    """Write the lines as a folder, two folios of eight, with some transcriptions replaced."""

    def write(changed=None, count=16):
        folder = tmp_path / "lines"
        folder.mkdir()
        rows = []
        for number, (image, tokens) in enumerate(written[:count]):
            name = f"f{number // 8}-{number}.png"
            Image.fromarray(image).save(folder / name)
            rows.append({"file_name": name, "transcription": " ".join((changed or {}).get(number, tokens))})
        (folder / "metadata.jsonl").write_text("\n".join(map(json.dumps, rows)))
        return folder

    return write


@pytest.fixture
def report(copiale):
    def run(*arguments, code=0):
        outcome = copiale("audit", *arguments, "--format", "json")
        assert outcome.code == code, outcome.err
        return json.loads(outcome.out) | {"err": outcome.err}

    return run
