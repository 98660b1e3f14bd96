"""Line images straight to plaintext."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from ..models.tokenization_copiale import UNREAD
from .batching import in_batches
from .line_reading import LineReading

BATCH_COLUMNS = 24_000
FOREIGN_BELOW = 0.78


class DirectReader:
    def __init__(self, model: Any, processor: Any) -> None:
        self.model, self.processor, self.images = model, processor, processor.image_processor
        self.unread = processor.tokenizer.convert_tokens_to_ids(UNREAD)

    def read(self, images: Sequence[np.ndarray]) -> list[LineReading]:
        inks = [self.images.prepare_line(image).ink for image in images]
        return in_batches(self._read_batch, inks, [ink.shape[1] for ink in inks], BATCH_COLUMNS)

    def _generate(self, inks: list[np.ndarray], **options: bool) -> Any:
        inputs = self.images.pad(inks, "pt").to(self.model.device)
        return self.model.generate(**inputs, return_dict_in_generate=True, num_beams=1, **options)

    def _read_batch(self, inks: list[np.ndarray]) -> list[LineReading]:
        output = self._generate(inks, output_logits=True)
        characters = output.sequences[:, 1:]
        chances = torch.stack(output.logits, 1).softmax(-1).gather(2, characters[..., None])[..., 0]
        written = characters > self.model.config.eos_token_id
        confidences = (chances * (written & (characters != self.unread))).sum(1) / written.sum(1).clamp(min=1)
        texts = self.processor.batch_decode(characters, skip_special_tokens=True)
        return [
            _reading(" ".join(text.split()) if ink.any() else "", confidence)
            for ink, text, confidence in zip(inks, texts, confidences.tolist(), strict=True)
        ]

    def attention(self, image: np.ndarray) -> tuple[str, np.ndarray]:
        """The text, and (characters, columns) weights whose columns spread evenly over the image's width."""
        line = self.images.prepare_line(image)
        output = self._generate([line.ink], output_attentions=True)
        written = (output.sequences[0, 1:] > self.model.config.eos_token_id).cpu().numpy()
        weights = torch.cat([step[0][0].mean(0) for step in output.cross_attentions]).cpu().numpy()[written]
        frames = line.left + np.arange(weights.shape[1]) * self.model.config.frame_width * line.column_width
        columns = np.linspace(0, line.source_size[0], 2 * weights.shape[1])
        spread = np.array([np.interp(columns, frames, row, 0, 0) for row in weights]).reshape(-1, len(columns))
        return "".join(self.processor.tokenizer.convert_ids_to_tokens(output.sequences[0, 1:][written])), spread


def _reading(text: str, confidence: float) -> LineReading:
    if not text:
        return LineReading(None, "", 0.0, "blank")
    return (
        LineReading(None, text, confidence)
        if confidence >= FOREIGN_BELOW
        else LineReading(None, "", confidence, "foreign")
    )
