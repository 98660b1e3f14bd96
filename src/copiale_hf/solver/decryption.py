"""Deciphering a transcription with its key."""

from collections.abc import Callable, Mapping
from pathlib import Path

from ..ciphers import Key, Transcription, copiale_key, load_key, load_transcription, parse_transcription, require_cipher
from ..errors import InputError
from ..files import StrPath
from .keyed.changes import locate
from .keyed.result import Decryption
from .keyed.units import Unit, look_up, needs_language
lazy from ..language import load_language
lazy from .keyed.decoding import Decoder
lazy from .keyed.languages import choose_language

KeySource = Key | StrPath | Mapping[str, str] | None


def decrypt(
    text: str | Path | Transcription,
    key: KeySource = None,
    language: StrPath | None = None,
    repair: bool = False,
    symbols: str = "auto",
) -> Decryption:
    """The plaintext of a transcription: its text, or its file as a `Path`.

    `key` is a `Key`, a key file or a mapping from code to plaintext; by default, the Copiale key in either notation.
    `language` is a shipped language or a model's path; by default it is chosen where the key leaves a choice.
    With `repair`, small errors of transcription are mended too, and listed in the result's `changes`.
    """
    key = as_key(key)
    transcription = as_transcription(text, key, symbols)
    if language == "auto":
        language = None
    if not repair and not needs_language(transcription, key):
        if language is not None:
            load_language(language, spaced=True)
        units = look_up(transcription, key)
        return Decryption.of(transcription, key, units, language, warnings=_misfit(transcription, units))

    language = choose_language(transcription, key, language)
    model = load_language(language, spaced=True)
    decoder = Decoder(transcription, key)
    units, edits = decoder.read(model, decoder.learn(model), repair)
    warnings = _misfit(transcription, units)
    letters = [reading for entry in key.entries.values() for reading in entry.readings if reading.isalpha()]
    if 2 * sum(bool(model.normalize(reading)) for reading in letters) < len(letters):
        warnings.append(f"the key's letters are not those of the language {language}; build a model with `copiale lm`")
    return Decryption.of(transcription, key, units, language, locate(edits, units, transcription), warnings)


def decrypt_by_line(transcription: Transcription, decrypter: Callable[[list[list[str]]], list[str]]) -> Decryption:
    """The plaintext that a learned model gives for each line's Copiale tokens, under their DECRYPT names."""
    key = copiale_key()
    cuts = {run.start for run in transcription.runs()}
    symbols = transcription.symbols
    starts = [at for at, symbol in enumerate(symbols) if at in cuts or symbol.line != symbols[at - 1].line]
    spans = list(zip(starts, [*starts[1:], len(symbols)], strict=True))
    tokens = [[key.canonical(symbol.name) for symbol in symbols[start:end]] for start, end in spans]
    units = [
        Unit(*span, " ".join(line), text) for span, line, text in zip(spans, tokens, decrypter(tokens), strict=True)
    ]
    unknown = sorted({token for line in tokens for token in line} - set(key.entries))
    warnings = [f"{transcription.name}: not Copiale tokens: {' '.join(unknown[:20])}"] if unknown else []
    return Decryption.of(transcription, key, units, warnings=warnings)


def as_key(source: KeySource) -> Key:
    if source is None:
        return copiale_key()
    key = (
        source
        if isinstance(source, Key)
        else Key.from_mapping(source)
        if isinstance(source, Mapping)
        else load_key(source)
    )
    if all(entry.kind == "unknown" for entry in key.entries.values()) or not all(map(str.strip, key.entries)):
        name = source if isinstance(source, str | Path) else "the key"
        raise InputError(f"{name}: a key needs a code with a reading, and no code may be empty")
    return key


def as_transcription(
    source: str | Path | Transcription, key: Key, symbols: str = "auto", column: str = "transcription"
) -> Transcription:
    if symbols == "auto" and key is copiale_key():
        symbols = "tokens"
    if isinstance(source, Path):
        source = load_transcription(source, symbols, key.names, column)
    elif isinstance(source, str):
        source = parse_transcription(source, symbols=symbols, known=key.names)
    require_cipher(source)
    return source


def _misfit(transcription: Transcription, units: list[Unit]) -> list[str]:
    share = sum(unit.status == "open" for unit in units) / len(units)
    return [f"{transcription.name}: the key lacks {share:.0%} of the codes; is it this cipher's key?"] * (share > 0.3)
