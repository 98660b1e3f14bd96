"""Running this package's own readers over a dataset."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..ciphers import Key
from ..data.columns import Row, batches
from ..data.images import row_image
from ..errors import InputError, OptionError
from ..reading.line_reading import LineReading
from .predictions import Prediction, System

METHODS = ("key", "two-stage", "direct", "seq2seq")
_BATCH_LINES = 256

Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Method:
    """As in `copiale read`. `seq2seq`, and `key` on a dataset without images, start from the true transcription."""

    method: str = "key"
    model: str | None = None
    decrypter: str | None = None
    language: str = "de"
    trust_remote_code: bool = False

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise OptionError(f"unknown method {self.method!r}; choose from {', '.join(METHODS)}")
        if self.decrypter and self.method in ("key", "direct"):
            raise OptionError(f"--decrypter does not apply to the method {self.method}")
        if self.model and self.method == "seq2seq":
            raise OptionError("the method seq2seq reads no images; name its model with --decrypter")

    def __str__(self) -> str:
        models = ", ".join(filter(None, (self.model, self.decrypter)))
        return f"{self.method} ({models})" if models else self.method


def choose_systems(
    first: tuple[str | None, str | None, str | None, Path | None],
    second: tuple[str | None, str | None, str | None],
    language: str,
    trust_remote_code: bool,
    own_key: bool,
) -> list[Method | Path]:
    """The systems that the command's options name: (method, model, decrypter, predictions), (against, its models)."""
    method, model, decrypter, predictions = first
    against, against_model, against_decrypter = second
    if predictions and (method or model or decrypter):
        raise OptionError("--predictions runs no model; to compare it with one, use --against")
    systems: list[Method | Path] = [
        predictions or Method(method or "key", model, decrypter, language, trust_remote_code)
    ]
    if against and against not in METHODS:
        if against_model or against_decrypter:
            raise OptionError(f"--against {against} names predictions, which need no model")
        if not Path(against).exists():
            raise InputError(f"{against}: neither a method ({', '.join(METHODS)}) nor a file of predictions")
        systems.append(Path(against))
    elif any(second):
        systems.append(
            Method(against or method or "key", against_model, against_decrypter, language, trust_remote_code)
        )
    if own_key and all(isinstance(system, Method) and system.method != "key" for system in systems):
        raise OptionError("--key and --no-key apply only to the method key")
    return systems


def run_method(
    method: Method, key: Key | None, references: Sequence[Row], rows: Iterable[Row], progress: Progress | None = None
) -> System:
    """`rows` are the references again, with their images, which are opened one batch at a time."""
    has_images = any(row["has_image"] for row in references)
    if method.method == "seq2seq" or (method.method == "key" and not has_images and not method.model):
        return _from_transcriptions(method, key, references)
    if not has_images:
        raise InputError(f"the dataset has no images for {method} to read")
    from ..reading.line_readers import load_line_reader

    reader = load_line_reader(
        method=method.method,
        model=method.model,
        decrypter=method.decrypter,
        language=method.language,
        trust_remote_code=method.trust_remote_code,
        **({"key": key} if method.method == "key" else {}),
    )
    predictions: list[Prediction] = []
    for batch in batches(rows, _BATCH_LINES):
        predictions += map(_prediction, reader.read([row_image(row) for row in batch]))
        if progress:
            progress(len(predictions), len(references))
    return System(str(method), predictions, attention=getattr(reader, "attention", None))


def _prediction(reading: LineReading) -> Prediction:
    of_symbols = None if reading.symbols is None else tuple(float(symbol.confidence) for symbol in reading.symbols)
    return Prediction(reading.transcription, reading.plaintext, float(reading.confidence), of_symbols)


def _from_transcriptions(method: Method, key: Key | None, references: Sequence[Row]) -> System:
    if all(row["transcription"] is None for row in references):
        raise InputError(f"the dataset has no transcriptions for {method} to decipher")
    if key is None:
        raise OptionError("--no-key leaves nothing to do without images")
    lines = [[key.canonical(token) for token in (row["transcription"] or "").split()] for row in references]
    if method.method == "key":
        plaintexts = [key.decipher(tokens) for tokens in lines]
    else:
        from ..reading.decrypter import load_decrypter

        plaintexts = load_decrypter(method.decrypter, trust_remote_code=method.trust_remote_code).decrypt(lines)
    return System(f"{method} on true transcriptions", [Prediction(plaintext=text) for text in plaintexts])
