"""Running this package's own readers over a dataset."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import batched
from pathlib import Path
from typing import TYPE_CHECKING, Final, Literal

from ..ciphers import Key, copiale_key
from ..data.columns import Row
from ..data.images import row_image
from ..errors import InputError, OptionError
from .predictions import Prediction, System
lazy from ..reading.decrypter import load_decrypter
lazy from ..reading.line_readers import load_line_reader

if TYPE_CHECKING:  # importing `reading` loads torch, which scoring a file of predictions does not need
    from ..reading.line_reading import LineReading

METHODS = ("key", "two-stage", "direct", "seq2seq")
MODELS_KEY: Final = "model"
_BATCH_LINES = 256


@dataclass(frozen=True)
class Method:
    """As in `copiale read`. `seq2seq`, and `key` on a dataset without images, start from the true transcription."""

    method: str | None = None
    model: str | None = None
    decrypter: str | None = None
    language: str | None = None
    trust_remote_code: bool = False

    def __post_init__(self) -> None:
        if self.method not in (None, *METHODS):
            raise OptionError(f"unknown method {self.method!r}; choose from {', '.join(METHODS)}")
        if self.decrypter and self.method in ("key", "direct"):
            raise OptionError(f"--decrypter does not apply to the method {self.method}")
        if self.model and self.method == "seq2seq":
            raise OptionError("the method seq2seq reads no images; name its model with --decrypter")

    def __str__(self) -> str:
        models = ", ".join(filter(None, (self.model, self.decrypter)))
        return f"{self.method} ({models})" if self.method and models else self.method or models or "key"


def choose_systems(
    first: tuple[str | None, str | None, str | None, Path | None],
    second: tuple[str | None, str | None, str | None],
    language: str | None,
    trust_remote_code: bool,
    own_key: bool,
) -> list[Method | Path]:
    """The systems that the command's options name: (method, model, decrypter, predictions), (against, its models)."""
    method, model, decrypter, predictions = first
    against, against_model, against_decrypter = second
    if predictions and (method or model or decrypter):
        raise OptionError("--predictions runs no model; to compare it with one, use --against")
    systems: list[Method | Path] = [predictions or Method(method, model, decrypter, language, trust_remote_code)]
    if against and against not in METHODS:
        if against_model or against_decrypter:
            raise OptionError(f"--against {against} names predictions, which need no model")
        if not Path(against).exists():
            raise InputError(f"{against}: neither a method ({', '.join(METHODS)}) nor a file of predictions")
        systems.append(Path(against))
    elif any(second):
        systems.append(Method(against or method, against_model, against_decrypter, language, trust_remote_code))
    learnt = (isinstance(system, Method) and system.method not in (None, "key") for system in systems)
    if (own_key or language) and all(learnt):
        raise OptionError("--key, --no-key and --language apply only to the method key")
    return systems


def run_method(
    method: Method, key: Key | Literal["model"] | None, references: Sequence[Row], rows: Iterable[Row]
) -> System:
    """`rows` are the references again, with their images, which are opened one batch at a time."""
    has_images = any(row["has_image"] for row in references)
    if method.method == "seq2seq" or (method.method in (None, "key") and not has_images and not method.model):
        return _from_transcriptions(method, copiale_key() if isinstance(key, str) else key, references)
    if not has_images:
        raise InputError(f"the dataset has no images for {method} to read")

    # In a comparison, the key and the language are meant for the system that uses them.
    key, language = (key, method.language) if method.method in (None, "key") else (MODELS_KEY, None)
    reader = load_line_reader(method.method, method.model, method.decrypter, key, language, method.trust_remote_code)
    readings = (
        line for batch in batched(rows, _BATCH_LINES, strict=False) for line in reader.read(list(map(row_image, batch)))
    )
    return System(str(method), list(map(_prediction, readings)), attention=getattr(reader, "attention", None))


def _prediction(reading: LineReading) -> Prediction:
    of_symbols = None if reading.symbols is None else tuple(float(symbol.confidence) for symbol in reading.symbols)
    return Prediction(reading.transcription, reading.plaintext, float(reading.confidence), of_symbols)


def _from_transcriptions(method: Method, key: Key | None, references: Sequence[Row]) -> System:
    if all(row["transcription"] is None for row in references):
        raise InputError(f"the dataset has no transcriptions for {method} to decipher")
    if key is None:
        raise OptionError("--no-key leaves nothing to do without images")
    lines = [[key.canonical(token) for token in (row["transcription"] or "").split()] for row in references]
    if method.method != "seq2seq" and not method.decrypter:
        plaintexts = [key.decipher(tokens) for tokens in lines]
    else:
        plaintexts = load_decrypter(method.decrypter, trust_remote_code=method.trust_remote_code).decrypt(lines)
    return System(f"{method} on true transcriptions", [Prediction(plaintext=text) for text in plaintexts])
