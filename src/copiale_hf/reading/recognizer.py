"""Line images to cipher symbols."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..models.tokenization_copiale import tokens_in_order
from .batching import in_batches
from .key_decoder import Path, greedy
from .line_reading import Symbol
from .symbols import describe_symbols

BATCH_COLUMNS = 6000


class Recognizer:
    def __init__(self, model: Any, processor: Any) -> None:
        self.model, self.images = model, processor.image_processor
        self.tokens = tokens_in_order(processor.tokenizer)

    def log_probabilities(self, inks: Sequence[np.ndarray]) -> list[np.ndarray]:
        """(frames, classes) for each normalised line."""
        return in_batches(self._forward, inks, [ink.shape[1] for ink in inks], BATCH_COLUMNS)

    def _forward(self, inks: list[np.ndarray]) -> list[np.ndarray]:
        inputs = self.images.pad(inks, "pt").to(self.model.device)
        log_probs = self.model(**inputs).logits.log_softmax(-1).cpu().numpy()
        frames = (inputs["pixel_widths"] // self.model.config.frame_width).tolist()
        return [line[:count] for line, count in zip(log_probs, frames, strict=True)]

    def symbols(
        self, images: Sequence[np.ndarray], decode: Callable[[np.ndarray], Path] = greedy
    ) -> list[tuple[Symbol, ...]]:
        lines = [self.images.prepare_line(image) for image in images]
        frame_width = self.model.config.frame_width
        return [
            describe_symbols(decode(log_probs), log_probs, self.tokens, line, frame_width) if line.ink.any() else ()
            for line, log_probs in zip(lines, self.log_probabilities([line.ink for line in lines]), strict=True)
        ]
