"""A run's record as it may be published: what the model learnt from, without saying where those files lie."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

import yaml
from pydantic import BaseModel

from ..errors import InputError
from ..files import read_text
from ..language import SHIPPED_LANGUAGES
from ..models import KINDS
from ..training.recipe import Recipe
from ..training.run_folder import RECORD, RECORD_VERSION, read_record

CREDITS: dict[str, dict[str, str]] = yaml.safe_load(read_text(Path(__file__).with_name("credits.yaml")))
_BUILT_IN = {"pen", "random", "copiale", *SHIPPED_LANGUAGES, *KINDS}
_COMMIT_DIGITS = 40
"""A Hub dataset's revision is a commit. A local one's is a longer hash."""
# `left_out` is not among them: it lists the user's file names.
_PUBLISHED_FACTS = ("version", "copiale_hf", "processes", "validation", "finished")


class _Validation(BaseModel):
    step: int
    lines: int
    ser: float | None = None
    cer: float | None = None
    wer: float | None = None

    def as_result(self) -> dict[str, Any]:
        return {
            "dataset": "validation",
            "description": f"the run's validation lines, at step {self.step:,}",
            "method": "greedy",
            "lines": self.lines,
            "metrics": self.model_dump(exclude={"step", "lines"}, exclude_none=True),
        }


@dataclass(frozen=True)
class Provenance:
    record: dict[str, Any]
    recipe: Recipe
    sources: list[str]
    """Every glyph set, text, dataset and model that the recipe names."""
    hub_datasets: list[str]
    results: list[dict[str, Any]]
    """The best validation, in the form of a row of results.json."""


def read_provenance(folder: Path, shipped: bool) -> Provenance | None:
    """None for a model that `copiale train` did not make."""
    record = read_record(folder)
    if record is None:
        return None
    if record.get("version") != RECORD_VERSION:
        raise InputError(f"{folder / RECORD}: written in another version of the format; upgrade copiale-hf")
    try:
        recipe, revisions = Recipe.model_validate(record["recipe"]), record.get("data_revisions", {})
        names = _PublicNames([name for name, sha in revisions.items() if len(sha) == _COMMIT_DIGITS], shipped)
        names.put_into(recipe)
        validation = _Validation.model_validate(record["validation"]) if "validation" in record else None
    except (KeyError, ValueError, TypeError, AttributeError) as error:
        raise InputError(f"{folder / RECORD}: not a record of a training run") from error
    public = {fact: record[fact] for fact in _PUBLISHED_FACTS if fact in record}
    public["recipe"] = recipe.model_dump(mode="json", include=set(record["recipe"]))
    public["data_revisions"] = {names.of(name): sha for name, sha in revisions.items()}
    results = [validation.as_result()] if validation else []
    return Provenance(public, recipe, list(names.given), names.hub_datasets, results)


class _PublicNames:
    def __init__(self, hub_datasets: list[str], shipped: bool) -> None:
        self.hub_datasets, self.shipped = hub_datasets, shipped
        self.given: dict[str, None] = {}

    def of(self, source: str) -> str:
        path = PureWindowsPath(source)  # which splits at both kinds of slash
        credited = [name for name in CREDITS if name.startswith("$") and path.match(name.removeprefix("$corpus/"))]
        if source in _BUILT_IN or source in self.hub_datasets:
            name = source
        else:
            name = credited[0] if self.shipped and credited else f".../{path.name}"
        self.given[name] = None
        return name

    def put_into(self, recipe: Recipe) -> None:
        for source in filter(None, [*recipe.data, recipe.validation]):
            source.dataset = source.dataset and self.of(source.dataset)
            if source.generate is None:
                continue
            settings = source.synthesis()
            source.generate |= {"key": settings.key and self.of(settings.key)}
            for setting in ("glyphs", "texts"):
                mix: dict[str, float] = defaultdict(float)
                for name, weight in getattr(settings, setting).items():
                    mix[self.of(name)] += weight
                source.generate[setting] = dict(mix)
        recipe.init = recipe.init and self.of(recipe.init)
        recipe.mistakes_of = recipe.mistakes_of and self.of(recipe.mistakes_of)
