"""Numbered batches of examples. A batch depends only on its number, which is what makes a resume exact."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any, Protocol

import numpy as np

from ..ciphers import SPACE
from ..data.images import row_image
from ..errors import InputError
from ..models.tokenization_copiale import UNREAD
from ..synthesis import LineGenerator
from ..synthesis.augmenting import augment
from .recipe import Source

SHUFFLE_BUFFER = 1000

Row = dict[str, Any]


@dataclass(frozen=True)
class Example:
    id: str
    image: np.ndarray | None
    transcription: str | None
    plaintext: str | None
    centres: np.ndarray | None = None
    """The image column of each symbol, where it is known."""


class Examples(Protocol):
    def batch(self, number: int, size: int) -> list[Example]: ...


@dataclass(frozen=True)
class Generated:
    generator: LineGenerator
    with_images: bool
    lines: int | None

    def batch(self, number: int, size: int) -> list[Example]:
        seed, (shortest, longest) = self.generator.settings.seed, self.generator.settings.lengths
        number = number % max(1, self.lines // size) if self.lines else number
        # Lines of one length need little padding.
        length = int(np.random.default_rng([seed, number]).integers(shortest, longest + 1))
        return [self._example(np.random.default_rng([seed, number, line + 1]), length) for line in range(size)]

    def _example(self, rng: np.random.Generator, length: int) -> Example:
        tokens = self.generator.tokens(rng, length)
        plaintext = self.generator.plaintext(tokens, UNREAD)
        if not self.with_images:
            return Example("generated", None, " ".join(token for token in tokens if token != SPACE), plaintext)
        line = self.generator.render(tokens, rng)
        return Example("generated", line.image, line.transcription, plaintext, line.centres)


def row_example(row: Row, with_images: bool) -> Example:
    transcription = row["transcription"] and " ".join(t for t in row["transcription"].split() if t != SPACE)
    plaintext = row["plaintext"] and row["plaintext"].lower()
    return Example(row["id"], row_image(row) if with_images else None, transcription, plaintext)


def _augmented(examples: Iterable[Example], share: float, rng: np.random.Generator) -> list[Example]:
    return [
        Example(e.id, augment(e.image, rng), e.transcription, e.plaintext)
        if e.image is not None and rng.random() < share
        else e
        for e in examples
    ]


@lru_cache(maxsize=8)
def _order(count: int, seed: int, epoch: int) -> np.ndarray:
    return np.random.default_rng([seed, epoch]).permutation(count)


@dataclass(frozen=True)
class Stored:
    """The usable rows of a dataset, in a new order each epoch."""

    rows: Sequence[Row]
    usable: Sequence[int]
    with_images: bool
    augment: float
    seed: int

    def batch(self, number: int, size: int) -> list[Example]:
        places = (divmod(draw, len(self.usable)) for draw in range(number * size, (number + 1) * size))
        rows = (self.rows[self.usable[_order(len(self.usable), self.seed, epoch)[place]]] for epoch, place in places)
        rng = np.random.default_rng([self.seed, number, 1])
        return _augmented((row_example(row, self.with_images) for row in rows), self.augment, rng)


class Streamed:
    """A streaming dataset, read on from the last batch asked for. Rows are checked as they arrive."""

    def __init__(self, rows: Any, accept: Callable[[Row], Example | None], augment: float, seed: int) -> None:
        self.rows, self.accept, self.augment, self.seed = rows, accept, augment, seed
        self._stream: Iterator[Row] | None = None
        self._position = 0

    def batch(self, number: int, size: int) -> list[Example]:
        if self._stream is None or number * size < self._position:
            self._stream, self._position = self._epochs(), 0
        skipped = number * size - self._position
        self._position += skipped + size
        examples = filter(None, map(self.accept, islice(self._stream, skipped, skipped + size)))
        return _augmented(examples, self.augment, np.random.default_rng([self.seed, number, 1]))

    def _epochs(self) -> Iterator[Row]:
        epoch = 0
        while True:
            row = None
            # iter() of a streaming dataset would deal its shards out among the loader's workers; .iter() does not.
            for columns in self.rows.shuffle(seed=self.seed + epoch, buffer_size=SHUFFLE_BUFFER).iter(1):
                row = {name: values[0] for name, values in columns.items()}
                yield row
            if row is None:
                raise InputError("the streaming dataset has no rows")
            epoch += 1


class Mixed:
    """Batches from several sources, taking turns in proportion to their weights."""

    CYCLE = 1000

    def __init__(self, sources: Sequence[Examples], settings: Sequence[Source]) -> None:
        self.sources, self.sizes = sources, [source.batch_size for source in settings]
        weights = [source.weight for source in settings]
        self.turns = [max(1, round(self.CYCLE * weight / sum(weights))) for weight in weights]
        timed = [
            ((turn + 0.5) / count, source, turn) for source, count in enumerate(self.turns) for turn in range(count)
        ]
        self.schedule = [(source, turn) for _, source, turn in sorted(timed)]

    def batch(self, number: int, size: int) -> list[Example]:
        cycle, place = divmod(number, len(self.schedule))
        source, turn = self.schedule[place]
        return self.sources[source].batch(cycle * self.turns[source] + turn, self.sizes[source] or size)
