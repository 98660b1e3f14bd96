"""Choosing the language in which to read."""

from ...ciphers import Key, Transcription
from ...files import StrPath
from ...language import SHIPPED_LANGUAGES, load_language
lazy from .decoding import Decoder

SAMPLE_SYMBOLS = 1000
SAMPLE_ORDER = 4
_DECODE_NAMES = {"sp": "es", "ge": "de"}


def stated_language(transcription: Transcription, key: Key) -> str | None:
    """The shipped language that a `#LANGUAGE` header names, the key's before the transcription's."""
    for headers in (key.headers, transcription.headers):
        name = headers.get("LANGUAGE", "").lower()
        if _DECODE_NAMES.get(name, name) in SHIPPED_LANGUAGES:
            return _DECODE_NAMES.get(name, name)
    return None


def choose_language(transcription: Transcription, key: Key, language: StrPath | None) -> StrPath:
    """The one asked for, else the one stated, else the shipped one in which the opening reads best."""
    if language is not None:
        return language
    if stated := stated_language(transcription, key):
        return stated

    decoder = Decoder(transcription, key)
    models = {name: load_language(name, spaced=True).with_order(SAMPLE_ORDER) for name in SHIPPED_LANGUAGES}
    return max(models, key=lambda name: decoder.score(models[name], SAMPLE_SYMBOLS))
