"""Make a finished run the shipped model of its kind: its weights, settings and record, without its copy of the code."""

import argparse
import json
import shutil
from pathlib import Path

from copiale_hf.models.loading import SHIPPED, model_kind


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    run = parser.parse_args().run
    target = SHIPPED / model_kind(run)
    shutil.rmtree(target, ignore_errors=True)
    shutil.copytree(run, target, ignore=shutil.ignore_patterns("*.py", "checkpoint-*", "logs", ".*"))
    print(target, json.loads((target / "training_run.json").read_text())["validation"])


if __name__ == "__main__":
    main()
