"""Write model_cards/ again, after the shipped models or their results have changed."""

import tempfile
from pathlib import Path

from copiale_hf.hub.model_repository import stage_model
from copiale_hf.models import KINDS
from copiale_hf.models.loading import SHIPPED

CARDS = Path(__file__).parents[1] / "model_cards"


def main() -> None:
    for name in KINDS:
        with tempfile.TemporaryDirectory() as scratch:
            staged = stage_model(SHIPPED / name, f"org/{name}", Path(scratch), shipped=True)
            (CARDS / f"{name}.md").write_bytes((staged.folder / "README.md").read_bytes())


if __name__ == "__main__":
    main()
