import os
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from copiale_hf.cli.main import main

SHARED_DATA = Path(os.environ.get("COPIALE_DATA", Path(__file__).parents[2] / "shared" / "data"))

os.environ["HF_EVALUATE_OFFLINE"] = "1"
os.environ["HF_UPDATE_DOWNLOAD_COUNTS"] = "0"
os.environ["HF_HUB_OFFLINE"] = "1"

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    """The real manuscripts, ciphers and corpora, which are not part of the repository."""
    if not SHARED_DATA.is_dir():
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(f"the research data is not at {SHARED_DATA}; set COPIALE_DATA")
    return SHARED_DATA


@dataclass
class Outcome:
    code: int
    out: str
    err: str


@pytest.fixture
def copiale(capsys):
    """Run the `copiale` command in this process."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        return Outcome(stopped.value.code or 0, *capsys.readouterr())

    return run
