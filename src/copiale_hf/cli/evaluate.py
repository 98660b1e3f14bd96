"""`copiale evaluate`"""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from ..errors import OptionError
from ..files import check_outputs
from .console import emit, format_named_by, tell
from .dataset import Columns, Images
from .progress import counted
lazy from ..data.columns import parse_columns
lazy from ..data.sources import source_files
lazy from ..evaluation.evaluating import evaluate
lazy from ..evaluation.systems import MODELS_KEY, choose_systems


def command(
    dataset: Annotated[str, Argument(help="A folder or file of labelled lines, or a Hub id.")],
    split: Annotated[str | None, Option(help="Default: the only one, or test.")] = None,
    config: Annotated[str | None, Option(help="The dataset's config.")] = None,
    revision: Annotated[str | None, Option(help="The dataset's revision on the Hub.")] = None,
    column: Columns = None,
    images: Images = None,
    limit: Annotated[int | None, Option(min=1, help="Score only the first lines.")] = None,
    method: Annotated[
        Literal["key", "two-stage", "direct", "seq2seq"] | None, Option(help="Default: key, or as the model needs.")
    ] = None,
    model: Annotated[str | None, Option(help="The model that reads the images: a folder or a Hub id.")] = None,
    decrypter: Annotated[str | None, Option(help="The model of two-stage's second stage, or of seq2seq.")] = None,
    key: Annotated[Path | None, Option(help="A key file. Default: the model's own.")] = None,
    no_key: Annotated[bool, Option("--no-key", help="Transcribe only.")] = False,
    language: Annotated[str | None, Option(help="A language or a language model. Default: the key's.")] = None,
    trust_remote_code: Annotated[bool, Option("--trust-remote-code", help="Run a model's own code.")] = False,
    predictions: Annotated[
        Path | None, Option(help="Score another system's output instead of running a model.")
    ] = None,
    kind: Annotated[
        Literal["plaintext", "transcription"] | None, Option(help="Score only this; also what bare predictions are.")
    ] = None,
    against: Annotated[str | None, Option(help="A second system to compare: a method, or a predictions file.")] = None,
    against_model: Annotated[str | None, Option(help="The second system's model.")] = None,
    against_decrypter: Annotated[str | None, Option(help="The second system's decrypter.")] = None,
    resamples: Annotated[int, Option(min=100, max=100_000, help="For the intervals and the paired test.")] = 1000,
    seed: Annotated[int, Option(min=0)] = 0,
    format: Annotated[
        Literal["text", "json", "html"] | None, Option(help="Default: by the ending of -o, or text.")
    ] = None,
    output: Annotated[Path | None, Option("--output", "-o")] = None,
    html: Annotated[Path | None, Option(help="Write the HTML report here as well.")] = None,
    write_predictions: Annotated[Path | None, Option(help="Keep the first system's predictions, as .jsonl.")] = None,
) -> None:
    """Score a model, or another system's predictions, on labelled lines; or compare two."""
    if key and no_key:
        raise OptionError("--key and --no-key contradict each other")
    systems = choose_systems(
        (method, model, decrypter, predictions),
        (against, against_model, against_decrypter),
        language=language,
        trust_remote_code=trust_remote_code,
        own_key=bool(key or no_key),
    )
    sources = (dataset, key, language, images, *(system for system in systems if isinstance(system, Path)))
    check_outputs(
        (output, html, write_predictions), (file for source in sources if source for file in source_files(source))
    )
    if write_predictions and write_predictions.suffix != ".jsonl":
        raise OptionError(f"{write_predictions}: predictions are JSON Lines; end the name in .jsonl")
    evaluation = evaluate(
        dataset,
        systems,
        split=split,
        config=config,
        columns=parse_columns(column or ()),
        revision=revision,
        images=images,
        limit=limit,
        key=None if no_key else key or MODELS_KEY,
        kind=kind,
        resamples=resamples,
        seed=seed,
        progress=partial(counted, unit="lines", bar=True),
    )
    for note in evaluation.report["notes"]:
        tell(note)
    if write_predictions:
        emit(evaluation.render("predictions"), write_predictions)
    emit(evaluation.render(format or format_named_by(output)), output)
    if html:
        emit(evaluation.render("html"), html)
