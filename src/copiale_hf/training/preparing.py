"""From a recipe's sources to checked training batches and validation examples."""

import logging
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from ..ciphers import copiale_key, format_key
from ..data.generating import open_generator
from ..data.loading import dataset_revision, load_lines
from ..data.sources import split_names
from ..errors import InputError
from ..language import SHIPPED_LANGUAGES
from ..models.tokenization_copiale import UNKNOWN
from ..synthesis import SynthesisSettings
from ..synthesis.texts import RANDOM
from .building import Vocabulary
from .recipe import Recipe, Source
from .sources import Example, Examples, Generated, Mixed, Row, Stored, Streamed, row_example
from .tasks import TASKS, Task

logger = logging.getLogger(__name__)

HELD_OUT_SHARE = 0.1
FEWEST_ROWS_TO_HOLD_OUT = 30
NAMED_ROWS = 10
VALIDATION_SEED = 1_000_003


def is_copiale(uses: Counter[str]) -> bool:
    """Whether these symbols are the Copiale's: nearly all in its key, and not just plain letters and digits."""
    known = [token for token in uses if token in copiale_key().entries]
    return sum(uses[token] for token in known) >= 0.9 * uses.total() and any(len(token) > 1 for token in known)


def _files_of(settings: SynthesisSettings) -> list[str]:
    """The user's files and folders that a generator draws from."""
    glyphs = [name for name in settings.glyphs if name != "pen"]
    texts = [name for name in settings.texts if name not in (RANDOM, *SHIPPED_LANGUAGES)]
    keys = [settings.key] if settings.key and settings.key != "copiale" else []
    return [name for name in (*glyphs, *texts, *keys) if Path(name).exists()]


@dataclass(frozen=True)
class RowCheck:
    task: Task
    vocabulary: Vocabulary

    def __call__(self, row: Row) -> Example | str:
        """The example, or why it cannot be trained on."""
        if lacking := [column for column in self.task.needs if not row[column]]:
            return f"no {lacking[0]}"
        try:
            example = row_example(row, "image" in self.task.needs)
            room = self.task.room(example)
        except InputError as error:
            return f"an unusable image ({str(error).rpartition(': ')[2]})"
        symbols, characters = (example.transcription or "").split(), example.plaintext or ""
        if "transcription" in self.task.needs and (unknown := set(symbols) - {UNKNOWN, *self.vocabulary.symbols}):
            return f"the unknown symbol {min(unknown)!r} (vocabulary=grow adds it)"
        if "plaintext" in self.task.needs and (unknown := set(characters) - self.vocabulary.characters.keys()):
            return f"the unknown character {min(unknown)!r} (vocabulary=grow adds it)"
        repeats = sum(a == b for a, b in zip(symbols, symbols[1:], strict=False))
        needed = len(characters) if self.task.label == "plaintext" else len(symbols) + repeats
        return f"a {self.task.label} too long for its line" if needed > room else example

    def accept(self, row: Row) -> Example | None:
        if isinstance(result := self(row), Example):
            return result
        logger.warning("row %s is left out: %s", row["id"], result)
        return None


class RecipeData:
    """Opens the sources first, since they may grow the vocabulary that the model is then built for."""

    def __init__(self, recipe: Recipe, vocabulary: Vocabulary) -> None:
        self.recipe, self.vocabulary = recipe, vocabulary
        self.needs = TASKS[recipe.model].needs
        self.is_other_script = False
        self.revisions: dict[str, str] = {}
        self.generator_files: dict[str, str] = {}
        """A hash of each of the user's glyph, text and key sources."""
        self.left_out: dict[str, dict[str, list[str]]] = {}
        self.opened = [self._open(source, 1000 * recipe.seed + index) for index, source in enumerate(recipe.data)]

    def _open(self, source: Source, seed: int, split: str = "train") -> Any:
        if source.dataset is None:
            generator = open_generator(source.synthesis(seed=seed))
            for name in _files_of(generator.settings):
                self.generator_files[name] = self.generator_files.get(name) or dataset_revision(name)
            if generator.full_key is None and "plaintext" in self.needs:
                raise InputError(f"a {self.recipe.kind} model learns plaintext, so its generator needs a key")
            readings = (reading.lower() for entry in generator.key.entries.values() for reading in entry.readings)
            if split == "train":
                self.vocabulary.add(generator.key.entries, "".join(readings))
            return Generated(generator, "image" in self.needs, source.lines)
        self.revisions[source.dataset] = dataset_revision(source.dataset, source.revision)
        options = source.model_dump(include={"config", "columns", "streaming", "revision"})
        rows = load_lines(source.dataset, source.split or split, decode=False, **options)
        if source.lines:
            rows = rows.take(source.lines if source.streaming else min(source.lines, len(rows)))
        if self.recipe.vocabulary == "grow" and split == "train":
            uses: Counter[str] = Counter()
            for row in rows.select_columns(["id", "transcription", "plaintext"]):
                example = row_example(row, with_images=False)
                uses.update((example.transcription or "").split())
                self.vocabulary.add(characters=example.plaintext or "")
            self.vocabulary.add(uses)
            self.is_other_script |= bool(uses) and not is_copiale(uses)
        return rows

    def key(self, inherited: str | None) -> str | None:
        """The key to store with a recogniser, so that another script is never read with the Copiale key."""
        generators = [source.generator for source in self.opened if isinstance(source, Generated)]
        if generators and generators[0].settings.key != "copiale":
            return format_key(generators[0].full_key) if generators[0].full_key else None
        return None if inherited == "copiale" and self.is_other_script else inherited

    def prepare(self, task: Task) -> tuple[Examples, list[Example]]:
        """The training batches, and the validation examples."""
        check = RowCheck(task, self.vocabulary)
        sources = [
            self._checked(source, rows, check) for source, rows in zip(self.recipe.data, self.opened, strict=True)
        ]
        validation = self._validation(sources, check)
        return Mixed(sources, self.recipe.data), validation

    def _checked(self, source: Source, rows: Any, check: RowCheck) -> Examples:
        if isinstance(rows, Generated):
            return rows
        if source.streaming:
            return Streamed(rows, check.accept, source.augment, self.recipe.seed)
        usable, left_out = [], defaultdict(list)
        for index, row in enumerate(rows):
            if isinstance(result := check(row), Example):
                usable.append(index)
            else:
                left_out[result].append(row["id"])
        for cause, ids in left_out.items():
            named = ", ".join(ids[:NAMED_ROWS]) + (", ..." if len(ids) > NAMED_ROWS else "")
            logger.warning("%s: %d of %d rows left out for %s: %s", source.dataset, len(ids), len(rows), cause, named)
        self.left_out[str(source.dataset)] = dict(left_out)
        if not usable:
            raise InputError(f"{source.dataset}: no row can be trained on: {'; '.join(islice(left_out, 3))}")
        return Stored(rows, usable, "image" in self.needs, source.augment, self.recipe.seed)

    def _validation(self, sources: list[Examples], check: RowCheck) -> list[Example]:
        """The recipe's own choice; else, for the first source, fresh lines, its validation split, or a tenth of it."""
        count, first = self.recipe.validation_lines, self.recipe.data[0]
        chosen = self.recipe.validation
        if chosen is None and first.dataset is None:
            unseen = {"split": "validation"} if first.synthesis().split else {}
            chosen = Source(generate=(first.generate or {}) | unseen | {"seed": VALIDATION_SEED, "foreign": 0})
        elif chosen is None and "validation" in split_names(str(first.dataset), first.config):
            chosen = first.model_copy(update={"split": "validation"})
        if chosen is None:
            return self._hold_out(sources, check)
        splits = split_names(chosen.dataset, chosen.config) if chosen.dataset else []
        rows = self._open(chosen, VALIDATION_SEED, splits[0] if splits == ["train"] else "validation")
        if isinstance(rows, Generated):
            return [example for number in range(count) for example in rows.batch(number, 1)]
        if examples := list(islice(filter(None, map(check.accept, rows)), count)):
            return examples
        raise InputError(f"{chosen.dataset}: no row can be used for validation")

    def _hold_out(self, sources: list[Examples], check: RowCheck) -> list[Example]:
        first, count = sources[0], self.recipe.validation_lines
        if not isinstance(first, Stored):
            rows = self.opened[0]
            sources[0] = self._checked(self.recipe.data[0], rows.skip(count), check)
            return list(filter(None, map(check.accept, rows.take(count))))
        held = np.random.default_rng(0).permutation(first.usable).tolist()
        if len(held) < FEWEST_ROWS_TO_HOLD_OUT:
            logger.warning("too few rows to hold any out: validation repeats the training lines, and will flatter")
        else:
            held = held[: min(count, round(HELD_OUT_SHARE * len(held)))]
            sources[0] = replace(first, usable=sorted(set(first.usable) - set(held)))
        return [row_example(first.rows[index], first.with_images) for index in held[:count]]
