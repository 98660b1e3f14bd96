"""Choosing and loading the reader for a method."""

from typing import Any, Literal

from ..ciphers import Key, copiale_key, parse_key
from ..errors import OptionError
from ..files import StrPath
from ..language import SHIPPED_LANGUAGES
from ..models.loading import load_model, model_kind
from .batching import on_best_device
from .decrypter import load_decrypter
from .direct_reader import DirectReader
from .line_reading import LineReader
from .recognizer import Recognizer
from .symbol_readers import KeyReader, TwoStageReader

METHODS = ("key", "two-stage", "direct")
KeyChoice = Key | Literal["model"] | None
"""A key; "model" for that of the script which the recogniser was trained on; None to transcribe only."""


def load_line_reader(
    method: str | None = None,
    model: StrPath | None = None,
    decrypter: StrPath | None = None,
    key: KeyChoice = "model",
    language: StrPath | None = None,
    trust_remote_code: bool = False,
) -> LineReader:
    """Without `method`: `two-stage` if a decrypter is named, `direct` for a direct model, else `key`."""
    if method is None:
        method = "two-stage" if decrypter else "direct" if model and model_kind(model) == "copiale-did" else "key"
    if method not in METHODS:
        raise OptionError(f"unknown method {method!r}; choose from {', '.join(METHODS)}")
    if method != "key" and (key != "model" or language):
        raise OptionError(f"the {method} method uses neither a key nor a language: its model has learnt both")
    if method != "two-stage" and decrypter:
        raise OptionError(f"the {method} method uses no decrypter")
    kind = "copiale-did" if method == "direct" else "copiale-crnn"
    network, processor = load_model(model or kind, kind, trust_remote_code)
    if method != "two-stage":
        return line_reader_for(on_best_device(network), processor, key, language)
    recognizer = Recognizer(on_best_device(network), processor)
    return TwoStageReader(recognizer, load_decrypter(decrypter, trust_remote_code), key_of(network))


def line_reader_for(
    model: Any, processor: Any, key: KeyChoice = "model", language: StrPath | None = None
) -> LineReader:
    """For a loaded recogniser or direct model. The language defaults to the one that the key names."""
    if model.config.is_encoder_decoder:
        return DirectReader(model, processor)
    chosen = key_of(model) if isinstance(key, str) else key
    named = "de" if chosen is copiale_key() else chosen.headers.get("LANGUAGE", "").lower() if chosen else ""
    return KeyReader(Recognizer(model, processor), chosen, language or (named if named in SHIPPED_LANGUAGES else None))


def key_of(recognizer: Any) -> Key | None:
    stored = recognizer.config.key
    return copiale_key() if stored == "copiale" else stored and parse_key(stored, f"{recognizer.name_or_path}'s key")
