"""A model as a repository: weights, code, card and the record of its run."""

import json
import shutil
from pathlib import Path

from ..files import read_text, write_text
from ..models.loading import load_model, no_progress_bars
from ..training.run_folder import RECORD
from .model_card import model_card
from .provenance import read_provenance
from .repository import PROJECT, Repository


def stage_model(source: Path, repo_id: str, folder: Path, shipped: bool = False) -> Repository:
    """The model is loaded and saved again, so a broken one is refused, and checkpoints, logs and notes stay behind."""
    model, processor = load_model(source.absolute())
    with no_progress_bars():
        model.save_pretrained(folder)
        processor.save_pretrained(folder)
    if provenance := read_provenance(source, shipped):
        write_text(folder / RECORD, json.dumps(provenance.record, indent=1) + "\n")
    own_card = source / "README.md"
    card = read_text(own_card) if own_card.is_file() else model_card(repo_id, model, provenance, shipped)
    write_text(folder / "README.md", card)
    if shipped:
        shutil.copyfile(PROJECT / "LICENSE", folder / "LICENSE")
    return Repository("model", repo_id, folder, replaces=(RECORD,))
