"""Cipher tokens to plaintext with the Seq2Seq model."""

from collections.abc import Sequence
from threading import Lock
from typing import Any

from ..ciphers import SPACE
from ..errors import LimitError
from ..files import StrPath
from ..models.loading import load_model
from .batching import in_batches, on_best_device

MAX_SYMBOLS = 2000
BATCH_SYMBOLS = 3000


class Decrypter:
    def __init__(self, model: Any, processor: Any) -> None:
        self.model, self.processor = model, processor
        # Setting a tokenizer's padding fails while another thread uses it.
        self._tokenizing = Lock()

    def decrypt(self, lines: Sequence[Sequence[str]]) -> list[str]:
        """A line of plaintext for each line of tokens. A symbol that the model does not know reads `?`."""
        lengths = [len(tokens) + 1 for tokens in lines]
        if max(lengths, default=0) > MAX_SYMBOLS + 1:
            raise LimitError(f"a line of {max(lengths) - 1:,} symbols is past the decrypter's limit of {MAX_SYMBOLS:,}")
        texts = [" ".join(token for token in tokens if token != SPACE) for tokens in lines]
        return in_batches(self._generate, texts, lengths, BATCH_SYMBOLS)

    def _generate(self, texts: list[str]) -> list[str]:
        with self._tokenizing:
            inputs = self.processor(text=texts, return_tensors="pt").to(self.model.device)
        plaintexts = self.processor.batch_decode(self.model.generate(**inputs), skip_special_tokens=True)
        return [" ".join(plaintext.split()) if text else "" for text, plaintext in zip(texts, plaintexts, strict=True)]


def load_decrypter(source: StrPath | None = None, trust_remote_code: bool = False) -> Decrypter:
    model, processor = load_model(source or "copiale-seq2seq", "copiale-seq2seq", trust_remote_code)
    return Decrypter(on_best_device(model), processor)
