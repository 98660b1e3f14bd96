"""Processors: each model's inputs and labels from images and text, and its output as text."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import torch
from transformers import BatchFeature, ProcessorMixin, TokenizersBackend

from ..errors import InputError
from .exporting import SavesItsCode, remote_name
from .image_processing_copiale import CopialeImageProcessor
from .tokenization_copiale import BLANK

IGNORED = -100
Texts = str | Sequence[str]


def encode_labels(tokenizer: TokenizersBackend, texts: Texts) -> list[list[int]]:
    """Token ids, padded with the label that losses ignore."""
    rows = tokenizer([texts] if isinstance(texts, str) else list(texts))["input_ids"]
    longest = max(1, *map(len, rows))
    return [row + [IGNORED] * (longest - len(row)) for row in rows]


class BaseProcessor(SavesItsCode, ProcessorMixin):
    def declare_code(self) -> None:
        self.auto_map = {"AutoProcessor": remote_name(type(self))}
        if hasattr(self, "image_processor"):
            self.image_processor.declare_code()

    def decode(self, output: Any, **kwargs: Any) -> str:
        return self.batch_decode([output], **kwargs)[0]


class CopialeDidProcessor(BaseProcessor):
    """Images in, with `text` as their labels."""

    image_processor: CopialeImageProcessor
    tokenizer: TokenizersBackend

    def __init__(self, image_processor: CopialeImageProcessor, tokenizer: TokenizersBackend) -> None:
        super().__init__(image_processor, tokenizer)

    def __call__(
        self, images: Any, text: Texts | None = None, return_tensors: str | None = None, **_: Any
    ) -> BatchFeature:
        labels = {} if text is None else {"labels": encode_labels(self.tokenizer, text)}
        return BatchFeature({**self.image_processor(images), **labels}, tensor_type=return_tensors)


class CopialeCrnnProcessor(CopialeDidProcessor):
    def batch_decode(self, output: Any, **_: Any) -> list[str]:
        """Greedy CTC decoding of logits, or of `generate`'s class for each frame. `<unk>` is always kept."""
        blank = self.tokenizer.convert_tokens_to_ids(BLANK)
        texts = []
        for line in map(torch.as_tensor, getattr(output, "logits", output)):
            classes = (line.argmax(-1) if line.ndim == 2 else line).tolist()
            ids = [index for index, _ in groupby(classes) if index != blank]
            texts.append(" ".join(self.tokenizer.convert_ids_to_tokens(ids)))
        return texts


class CopialeSeq2SeqProcessor(BaseProcessor):
    """Cipher tokens in as `text`, with `text_target` as their labels."""

    tokenizer: TokenizersBackend
    target_tokenizer: TokenizersBackend

    def __init__(self, tokenizer: TokenizersBackend, target_tokenizer: TokenizersBackend) -> None:
        # When the second tokenizer's folder is missing, transformers only warns and loads the first again.
        if target_tokenizer.eos_token is None:
            raise InputError(f"{tokenizer.name_or_path}: the plaintext tokenizer (target_tokenizer/) is missing")
        super().__init__(tokenizer, target_tokenizer)

    def __call__(
        self, text: Texts, text_target: Texts | None = None, return_tensors: str | None = None, **_: Any
    ) -> BatchFeature:
        inputs = self.tokenizer([text] if isinstance(text, str) else list(text), padding=True)
        labels = {} if text_target is None else {"labels": encode_labels(self.target_tokenizer, text_target)}
        return BatchFeature({**inputs, **labels}, tensor_type=return_tensors)

    def batch_decode(self, *args: Any, **kwargs: Any) -> list[str]:
        return self.target_tokenizer.batch_decode(*args, **kwargs)
