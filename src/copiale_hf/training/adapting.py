"""Fine-tuning the recogniser on a historian's own material: symbol crops, labelled lines, unlabelled pages."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..ciphers import format_key, load_key
from ..data.sources import open_rows, split_names
from ..errors import OptionError
from ..language import SHIPPED_LANGUAGES
from ..models.loading import load_model
from .preparing import is_copiale
from .recipe import Recipe, Source
from .running import train
from .self_labelling import label_confident_lines

STEPS_FOR_NEW_SCRIPT, STEPS_FOR_KNOWN_SCRIPT = 600, 300
RATE_FOR_NEW_SCRIPT, RATE_FOR_KNOWN_SCRIPT = 3e-3, 4e-4
LINE_BATCH = 8
AUGMENTED = 0.85
UNKNOWN_HAND_STRETCH = (0.95, 1.75)
"""Crops say nothing of how closely a hand writes, or of which symbols are common, and both change a line's scale."""
UNKNOWN_PAGE_CLUTTER = 0.5
"""Crops are also cleaner than the pages that they come from."""


@dataclass(frozen=True)
class Adaptation:
    output: Path
    glyphs: Path | None = None
    lines: Sequence[str] = ()
    """Datasets of labelled lines."""
    unlabelled: Sequence[Path] = ()
    key: Path | None = None
    language: str | None = None
    """Of the text that is enciphered with the key; by default the one that the key names."""
    model: str = "copiale-crnn"
    steps: int | None = None
    seed: int = 0


def adapt(adaptation: Adaptation) -> Path:
    """Returns the new model's folder. With unlabelled lines it trains again, on its own readings too."""
    if not (adaptation.glyphs or adaptation.lines or adaptation.unlabelled):
        raise OptionError("name something to learn from: --glyphs, --lines or --unlabelled")
    if adaptation.language and not (adaptation.key and adaptation.glyphs):
        raise OptionError("--language chooses the text of generated lines, which needs --glyphs and --key")
    if not adaptation.unlabelled:
        return train(_recipe(adaptation))
    work = adaptation.output.with_name(f"{adaptation.output.name}-self-training")
    teacher = adaptation.model
    if adaptation.glyphs or adaptation.lines:
        teacher = str(train(_recipe(replace(adaptation, output=work / "teacher"))))
    labelled = label_confident_lines(teacher, adaptation.unlabelled, work / "lines")
    steps = min(adaptation.steps or STEPS_FOR_KNOWN_SCRIPT, STEPS_FOR_KNOWN_SCRIPT)
    recipe = _recipe(replace(adaptation, model=teacher, lines=[*adaptation.lines, str(labelled)], steps=steps))
    return train(recipe.model_copy(update={"learning_rate": RATE_FOR_KNOWN_SCRIPT}))


def _recipe(adaptation: Adaptation) -> Recipe:
    data = [
        Source(dataset=name, augment=AUGMENTED, weight=1 / len(adaptation.lines), batch_size=LINE_BATCH)
        for name in adaptation.lines
    ]
    is_new_script = True
    if adaptation.glyphs:
        data.insert(0, _from_crops(adaptation))
    elif _is_copiale(adaptation):
        # Generated lines keep alive the symbols that the user's few lines lack.
        data.append(Source(generate={"texts": {"de": 0.6, "random": 0.4}, "length": [8, 24], "foreign": 0.06}))
        is_new_script = False
    steps = adaptation.steps or (STEPS_FOR_NEW_SCRIPT if is_new_script else STEPS_FOR_KNOWN_SCRIPT)
    return Recipe(
        init=adaptation.model,
        config={"key": format_key(load_key(adaptation.key))} if adaptation.key else {},
        vocabulary="grow",
        data=data,
        steps=steps,
        stretch=UNKNOWN_HAND_STRETCH if adaptation.glyphs else Recipe().stretch,
        clutter=UNKNOWN_PAGE_CLUTTER if adaptation.glyphs else 0,
        eval_steps=min(steps, 250),
        learning_rate=RATE_FOR_NEW_SCRIPT if is_new_script else RATE_FOR_KNOWN_SCRIPT,
        seed=adaptation.seed,
        output=str(adaptation.output),
    )


def _from_crops(adaptation: Adaptation) -> Source:
    named = load_key(adaptation.key).headers.get("LANGUAGE", "").lower() if adaptation.key else ""
    language = adaptation.language or (named if named in SHIPPED_LANGUAGES else None)
    settings = {
        "glyphs": str(adaptation.glyphs),
        "key": str(adaptation.key) if adaptation.key else None,
        "texts": ["random", language] if language else "random",
        "length": [6, 18],
        "word_gaps": 0.6,
        "foreign": 0.02,
    }
    return Source(generate=settings, weight=2)


def _is_copiale(adaptation: Adaptation) -> bool:
    if load_model(adaptation.model, "copiale-crnn")[0].config.key != "copiale":
        return False
    rows = (row for name in adaptation.lines for row in open_rows(name, split_names(name)[0]))
    return is_copiale(Counter(token for row in rows for token in (row["transcription"] or "").split()))
