"""A recipe: everything that decides a training run."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    model_validator,
)

from ..errors import CopialeError, InputError, OptionError
from ..files import ASSETS, StrPath, read_text
from ..synthesis import SynthesisSettings

RECIPES = ASSETS / "recipes"
DEFAULT_RECIPE = "crnn"
Share = Annotated[float, Field(ge=0, le=1)]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class Source(Strict):
    """Where lines come from: the generator, or a dataset."""

    generate: dict[str, Any] | None = None
    """The generator's settings."""
    lines: PositiveInt | None = None
    """Go round this many lines; without it, generated lines never repeat."""
    dataset: str | None = None
    config: str | None = None
    split: str | None = None
    revision: str | None = None
    columns: dict[str, str] = {}
    streaming: bool = False
    augment: Share = 0
    """The share of a dataset's images that are distorted and aged afresh."""
    weight: PositiveFloat = 1
    batch_size: PositiveInt | None = None
    """For this source, whose lines may be longer than the others'."""

    @model_validator(mode="after")
    def _has_one_origin(self) -> Source:
        if (self.generate is None) == (self.dataset is None):
            raise ValueError("a source has either `generate` or `dataset`")
        return self

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: Any) -> Any:
        return {"dataset": value} if isinstance(value, str) else value

    def synthesis(self, **defaults: Any) -> SynthesisSettings:
        try:
            return SynthesisSettings(**defaults | (self.generate or {}))
        except CopialeError:
            raise
        except (TypeError, ValueError) as error:
            raise OptionError(f"generate: {error}") from error


class Recipe(Strict):
    version: Literal[1] = 1
    model: Literal["crnn", "seq2seq", "did"] = "crnn"
    preset: Literal["compact", "paper"] = "compact"
    config: dict[str, Any] = {}
    """Changes to the preset's layers."""
    init: str | None = None
    """A model of the same kind to go on from, or a recogniser whose encoder starts a `did`."""
    vocabulary: Literal["keep", "grow"] = "keep"
    """Whether a dataset's unknown symbols and characters are added, or its rows with them left out."""
    data: Annotated[list[Source], Field(min_length=1)] = [Source(generate={})]
    validation: Source | None = None
    validation_lines: PositiveInt = 200
    mistakes_of: str | None = None
    """A recogniser whose mistakes are put into a decrypter's input."""
    stretch: tuple[PositiveFloat, PositiveFloat] = (0.93, 1.33)
    """The least and most that a batch's lines are widened. Real hands come out wider than generated ones."""
    clutter: Share = 0
    """The chance that a line gets specks, and that it gets strokes from a line above."""
    steps: PositiveInt = 3000
    batch_size: PositiveInt = 24
    """Lines a step in each process."""
    optimizer: Literal["muon", "adamw"] = "muon"
    learning_rate: PositiveFloat = 3e-3
    weight_decay: NonNegativeFloat = 0.03
    max_grad_norm: PositiveFloat = 1.0
    schedule: Literal["linear", "plateau"] = "linear"
    teacher_forcing: tuple[Share, Share] = (1, 1)
    """At the first step and at the last."""
    eval_steps: PositiveInt = 250
    """Steps between validations and checkpoints."""
    patience: PositiveInt | None = None
    """Stop after this many validations without a better model."""
    precision: Literal["auto", "fp32", "bf16", "fp16"] = "auto"
    seed: NonNegativeInt = 0
    workers: NonNegativeInt | None = None
    """Processes that prepare batches. The result does not depend on it."""
    output: str | None = None
    push_to_hub: str | None = None
    """A repository id; it is created private."""

    @model_validator(mode="before")
    @classmethod
    def _list_of_sources(cls, fields: dict[str, Any]) -> dict[str, Any]:
        return fields | {"data": [fields["data"]]} if isinstance(fields.get("data"), str | dict) else fields

    @property
    def kind(self) -> str:
        return f"copiale-{self.model}"

    @property
    def folder(self) -> Path:
        return Path(self.output or f"runs/{self.kind}")


def shipped_recipes() -> list[str]:
    return sorted(file.stem for file in RECIPES.glob("*.yaml"))


def load_recipe(name_or_path: StrPath = DEFAULT_RECIPE, overrides: Iterable[str] = ()) -> Recipe:
    """A shipped recipe or a YAML file, changed by overrides such as `steps=500` or `data.0.weight=2`.

    `$corpus` in a value stands for the recipe's `corpus` folder.
    """
    path = RECIPES / f"{name_or_path}.yaml" if name_or_path in shipped_recipes() else Path(name_or_path)
    if not path.is_file():
        raise InputError(f"{name_or_path}: neither a file nor a shipped recipe ({', '.join(shipped_recipes())})")
    fields = _parse(read_text(path).expandtabs(4), name_or_path)
    if not isinstance(fields, dict):
        raise InputError(f"{name_or_path}: a recipe is a YAML mapping of `setting: value` lines")
    fields = {str(name).lower(): value for name, value in fields.items()}
    for override in overrides:
        _override(fields, override)
    corpus = str(fields.pop("corpus", "$corpus"))
    try:
        return Recipe.model_validate(_substitute(fields, corpus))
    except ValidationError as error:
        problem = error.errors()[0]
        cause = "no such setting" if problem["type"] == "extra_forbidden" else problem["msg"]
        raise OptionError(f"{name_or_path}: {'.'.join(map(str, problem['loc']))}: {cause}") from error


def _parse(text: str, name: object) -> Any:
    try:
        return yaml.safe_load(text)
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{name}: not valid YAML: {' '.join(str(error).split())}") from error


def _override(fields: dict[str, Any], override: str) -> None:
    name, equals, text = override.partition("=")
    if not equals:
        raise OptionError(f"{override}: write an override as SETTING=VALUE")
    *parents, last = name.split(".")
    place: Any = fields
    try:
        for parent in parents:
            place = place[int(parent)] if isinstance(place, list) else place.setdefault(parent, {})
        is_name = last in ("output", "init", "dataset", "corpus", "push_to_hub") and text != "null"
        place[int(last) if isinstance(place, list) else last] = text if is_name else _parse(text, override)
    except CopialeError:
        raise
    except (ValueError, IndexError, TypeError, AttributeError) as error:
        raise OptionError(f"{override}: the recipe has no {name}") from error


def _substitute(value: Any, corpus: str) -> Any:
    if isinstance(value, dict):
        return {_substitute(key, corpus): _substitute(item, corpus) for key, item in value.items()}
    if isinstance(value, list):
        return [_substitute(item, corpus) for item in value]
    return value.replace("$corpus", corpus) if isinstance(value, str) else value
