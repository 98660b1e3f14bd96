"""How each kind of model meets its examples: what it needs of them, its batches, and its predictions."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import cv2
import numpy as np
import torch

from ..imaging.line_normalization import NormalizedLine
from ..models.processing_copiale import IGNORED, encode_labels
from ..synthesis.augmenting import add_specks, add_tails
from .sources import Example

MAX_EVENING = 1.14
Batch = dict[str, torch.Tensor]


class Task:
    label: ClassVar[str]
    """The column that the model predicts."""
    needs: ClassVar[tuple[str, ...]]

    def __init__(self, model: Any, processor: Any, stretch: tuple[float, float] = (1, 1), clutter: float = 0) -> None:
        self.config, self.processor, self.stretch, self.clutter = model.config, processor, stretch, clutter

    def inputs(self, examples: Sequence[Example], rng: np.random.Generator | None) -> Batch:
        """With `rng`, varied for training."""
        raise NotImplementedError

    def room(self, example: Example) -> float:
        """The longest label that the model can give for this input."""
        raise NotImplementedError

    def collate(self, examples: Sequence[Example], rng: np.random.Generator) -> Batch:
        tokenizer = getattr(self.processor, "target_tokenizer", self.processor.tokenizer)
        labels = encode_labels(tokenizer, [getattr(example, self.label) for example in examples])
        return {**self.inputs(examples, rng), "labels": torch.tensor(labels)}

    def predict(self, model: Any, examples: Sequence[Example]) -> list[str]:
        inputs = {name: tensor.to(model.device) for name, tensor in self.inputs(examples, None).items()}
        return self.processor.batch_decode(model.generate(**inputs), skip_special_tokens=True)


class ImageTask(Task):
    def inputs(self, examples: Sequence[Example], rng: np.random.Generator | None) -> Batch:
        images = self.processor.image_processor
        lines = [images.prepare_line(example.image) for example in examples]
        inks = [line.ink for line in lines]
        if rng is not None and images.fit_to_ink:
            inks = _stretch_towards_one_width(inks, float(np.exp(rng.uniform(*np.log(self.stretch)))))
            inks = _cluttered(inks, self.clutter, rng)
        batch = dict(images.pad(inks, "pt"))
        return batch if rng is None else batch | self.guidance(examples, lines, inks, batch)

    def guidance(
        self, examples: Sequence[Example], lines: Sequence[NormalizedLine], inks: Sequence[np.ndarray], batch: Batch
    ) -> Batch:
        return {}

    def room(self, example: Example) -> float:
        images = self.processor.image_processor
        return max(images.prepare_line(example.image).ink.shape[1], images.min_width) // self.config.frame_width


def _stretch_towards_one_width(inks: Sequence[np.ndarray], factor: float) -> list[np.ndarray]:
    """Varies the hand's width, and saves most of the padding."""
    widths = factor * np.array([ink.shape[1] for ink in inks])
    target = max(np.median(widths), widths.max() / MAX_EVENING**2)
    scaled = np.clip(target, widths / MAX_EVENING**2, widths * MAX_EVENING).astype(int)
    return [cv2.resize(ink, (width, len(ink))) for ink, width in zip(inks, scaled.tolist(), strict=True)]


def _cluttered(inks: Sequence[np.ndarray], chance: float, rng: np.random.Generator) -> list[np.ndarray]:
    crowded = [add_tails(ink, inks[row - 1], rng) if rng.random() < chance else ink for row, ink in enumerate(inks)]
    return [add_specks(ink, rng) if rng.random() < chance else ink for ink in crowded]


class CrnnTask(ImageTask):
    label, needs = "transcription", ("image", "transcription")

    def guidance(
        self, examples: Sequence[Example], lines: Sequence[NormalizedLine], inks: Sequence[np.ndarray], batch: Batch
    ) -> Batch:
        """Each symbol at its middle frame, and blanks between: plain CTC is slow to find its first alignment."""
        width = self.config.frame_width
        labels = np.full((len(inks), batch["pixel_values"].shape[-1] // width), IGNORED)
        for row, example, line, ink in zip(labels, examples, lines, inks, strict=True):
            if example.centres is None:
                continue
            columns = (example.centres - line.left) / line.column_width * ink.shape[1] / line.ink.shape[1]
            frames, last = np.rint(columns / width).astype(int), ink.shape[1] // width - 1
            inside = (frames >= 0) & (frames <= last)
            ids = np.array(self.processor.tokenizer.convert_tokens_to_ids(str(example.transcription).split()), int)
            nearest_other = np.where(columns / width > frames, frames + 1, frames - 1).clip(0, last)
            undecided = np.abs(columns / width - frames) > 0.2
            row[: last + 1] = self.config.blank_token_id
            row[frames[inside]] = ids[inside]
            row[np.concatenate([frames, nearest_other])[np.tile(inside & undecided, 2)]] = IGNORED
        return {"frame_labels": torch.from_numpy(labels)}


class DidTask(ImageTask):
    label, needs = "plaintext", ("image", "plaintext")

    def room(self, example: Example) -> float:
        return super().room(example) * (self.config.draft_slots or 1)


class Seq2SeqTask(Task):
    label, needs = "plaintext", ("transcription", "plaintext")
    spoil: Callable[[str, np.random.Generator], str] | None = None
    """Puts mistakes into a transcription."""

    def inputs(self, examples: Sequence[Example], rng: np.random.Generator | None) -> Batch:
        texts = [str(example.transcription) for example in examples]
        if self.spoil and rng is not None:
            texts = [self.spoil(text, rng) for text in texts]
        return dict(self.processor(text=texts, return_tensors="pt"))

    def room(self, example: Example) -> float:
        return len(str(example.transcription).split()) * (self.config.draft_slots or np.inf)


TASKS: dict[str, type[Task]] = {"crnn": CrnnTask, "seq2seq": Seq2SeqTask, "did": DidTask}
