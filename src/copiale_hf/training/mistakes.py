"""A recogniser's real mistakes, put into clean transcriptions so that a decrypter learns to mend them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Levenshtein

from ..errors import OptionError
from ..models.loading import load_model
from .sources import Generated
from .tasks import CrnnTask

SAMPLED_BATCHES, BATCH_SIZE = 80, 16
SEVERITIES = (0.0, 0.0, 1.0, 1.0, 2.5)
"""Multiples of the measured error rate. Clean lines teach it to leave a correct transcription alone."""


@dataclass(frozen=True)
class Mistakes:
    readings: dict[str, list[list[str]]]
    """For each symbol, what was read in its place each time that it was misread."""
    rates: dict[str, float]

    @classmethod
    def of(cls, recognizer: str, sources: Iterable[object]) -> Mistakes:
        """Measured on lines drawn by the first generator among the sources."""
        generated = next((source for source in sources if isinstance(source, Generated)), None)
        if generated is None:
            raise OptionError("mistakes_of needs a `generate` source, to draw the lines that the recogniser reads")
        model, processor = load_model(recognizer, "copiale-crnn")
        task, drawn = CrnnTask(model, processor), Generated(generated.generator, with_images=True, lines=None)
        pairs: list[tuple[str, str]] = []
        for number in range(SAMPLED_BATCHES):
            examples = drawn.batch(number, BATCH_SIZE)
            pairs += zip((str(e.transcription) for e in examples), task.predict(model, examples), strict=True)
        return cls.between(pairs)

    @classmethod
    def between(cls, truths_and_readings: Iterable[tuple[str, str]]) -> Mistakes:
        outcomes: dict[str, list[list[str]]] = defaultdict(list)
        for truth, read in ((truth.split(), read.split()) for truth, read in truths_and_readings if truth):
            places = [[symbol] for symbol in truth]
            for edit in Levenshtein.editops(truth, read):
                kind, at, source = edit.tag, edit.src_pos, edit.dest_pos
                place = places[min(at, len(truth) - 1)]
                if kind == "insert":
                    place.insert(len(place) if at == len(truth) else -1, read[source])
                else:
                    place[-1:] = [read[source]] if kind == "replace" else []
            for symbol, place in zip(truth, places, strict=True):
                outcomes[symbol].append(place)
        wrong = {symbol: [place for place in places if place != [symbol]] for symbol, places in outcomes.items()}
        return cls(wrong, {symbol: len(wrong[symbol]) / (len(outcomes[symbol]) + 10) for symbol in wrong})

    def __call__(self, transcription: str, rng: np.random.Generator) -> str:
        symbols, severity = transcription.split(), SEVERITIES[rng.integers(len(SEVERITIES))]
        read = []
        for symbol, draw in zip(symbols, rng.random(len(symbols)).tolist(), strict=True):
            misread = draw < severity * self.rates.get(symbol, 0)
            read += self.readings[symbol][rng.integers(len(self.readings[symbol]))] if misread else [symbol]
        return " ".join(read)
