"""`transformers.pipeline("decipher", model=...)`, for each of the three models."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from transformers import AutoModel, Pipeline
from transformers.pipelines import PIPELINE_REGISTRY

from ..ciphers import copiale_key
from ..errors import InputError, OptionError
from ..imaging.sources import list_sources
from .decrypter import Decrypter
from .line_readers import line_reader_for
from .reader import PageReader
from .results import Page


class DecipherPipeline(Pipeline):
    """Takes a line, a page or a file of pages; with the decrypter, a line of cipher tokens.

    Each input gives `{"plaintext": ...}`, and an image also `transcription`, `confidence` and `lines`.
    A list of inputs gives a list of results.
    """

    _load_processor = True  # type: ignore[assignment]
    _load_tokenizer = _load_image_processor = _load_feature_extractor = False  # type: ignore[assignment]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.reads_text = self.model.main_input_name == "input_ids"
        self.reader = None if self.reads_text else PageReader(line_reader_for(self.model, self.processor))

    def _sanitize_parameters(self, layout: str | None = None, **others: Any) -> tuple[dict, dict, dict]:
        if others:
            raise OptionError(f"the decipher pipeline has no option {min(others)!r}")
        return {}, {"layout": layout} if layout else {}, {}

    def __call__(self, inputs: Any, *, batch_size: int | None = None, **options: Any) -> Any:  # type: ignore[override]
        """Lines are batched by their length across all inputs, whatever `batch_size` says."""
        many = isinstance(inputs, Iterable) and not isinstance(inputs, str | np.ndarray)
        parameters = self._forward_params | self._sanitize_parameters(**options)[1]
        results = self.postprocess(self._forward(self.preprocess(list(inputs) if many else [inputs]), **parameters))
        return results if many else results[0]

    def preprocess(self, inputs: list[Any]) -> Any:  # type: ignore[override]
        if not self.reads_text:
            return [list_sources(item) for item in inputs]
        if not all(isinstance(item, str) for item in inputs):
            raise InputError("the decrypter reads cipher tokens as text, not images")
        known, canonical = self.processor.tokenizer.get_vocab(), copiale_key().canonical  # type: ignore[union-attr]
        return [
            [[token if token in known else canonical(token) for token in line.split()] for line in text.splitlines()]
            for text in inputs
        ]

    def _forward(self, groups: list[list[Any]], layout: Any = "auto") -> Any:  # type: ignore[override]
        flat = [item for group in groups for item in group]
        if self.reader is None:
            outcomes: Any = iter(Decrypter(self.model, self.processor).decrypt(flat))
        else:
            outcomes = self.reader.read_sources(flat, layout)
        return [[next(outcomes) for _ in group] for group in groups]

    def postprocess(self, groups: list[list[Any]]) -> list[dict[str, Any]]:  # type: ignore[override]
        return [{"plaintext": "\n".join(group)} if self.reads_text else _summary(group) for group in groups]

    def save_pretrained(self, save_directory: Any, **kwargs: Any) -> None:
        """transformers' own would leave out the processor, and make the folder ask for `trust_remote_code`."""
        self.model.save_pretrained(save_directory, **kwargs)
        self.processor.save_pretrained(save_directory)  # type: ignore[union-attr]


def _summary(outcomes: list[Page | InputError]) -> dict[str, Any]:
    lines = []
    for outcome in outcomes:
        if isinstance(outcome, InputError):
            raise outcome
        lines += outcome.export()
    texts = {
        name: None if any(line[name] is None for line in lines) else "\n".join(line[name] for line in lines)
        for name in ("plaintext", "transcription")
    }
    return texts | {"confidence": sum(line["confidence"] for line in lines) / max(1, len(lines)), "lines": lines}


def register_pipeline() -> None:
    PIPELINE_REGISTRY.register_pipeline("decipher", pipeline_class=DecipherPipeline, pt_model=AutoModel)
