"""Building or auditing a model from text files, and saying what came of it."""

import json
import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field

from ..errors import InputError, OptionError
from ..files import StrPath, refuse_overwriting
from .audit import Audit, audit_model, hold_out, short_rows
from .building import model_from_rows, normalized_rows, unique_rows
from .corpus import read_works, text_files
from .loading import load_language
from .model import NgramModel
from .profiles import BOUNDARY, Profile, load_profile
from .smoothing import DEFAULT_SMOOTHING
from .storage import VARIANTS, save_language

MOST_AUDITED_ROWS = 2000
_INPUTS = {
    "original": "original text",
    "shuffled_words": "words shuffled",
    "shuffled_letters": "letters shuffled",
    "unigram": "unigram model",
}


@dataclass
class LanguageReport:
    models: list[NgramModel]
    audits: list[Audit]
    """One for each model; none if there was too little text to hold any out."""
    corpus: dict[str, int] = field(default_factory=dict)

    def render(self, format: str = "text") -> str:
        return self._as_json() if format == "json" else self._as_text()

    def _as_json(self) -> str:
        audits = {
            VARIANTS[model.spaced]: {"order": model.order, **asdict(audit), "perplexity": audit.perplexity}
            for model, audit in zip(self.models, self.audits, strict=False)
        }
        first = self.models[0]
        summary = {"version": 1, "letters": first.profile.letters, "smoothing": first.smoothing, "corpus": self.corpus}
        return json.dumps(summary | {"audit": audits}, ensure_ascii=False, indent=2)

    def _as_text(self) -> str:
        letters = self.models[0].profile.letters
        lines = [f"alphabet: {letters[:100]}{'...' * (len(letters) > 100)} ({len(letters):,} letters)"]
        lines += [f"{name.replace('_', ' ')}: {count:,}" for name, count in self.corpus.items()]
        for model, audit in zip(self.models, self.audits, strict=False):
            lines += [
                f"\n{VARIANTS[model.spaced]} {model.order}-grams, {model.smoothing}, "
                f"on {audit.rows:,} rows ({audit.symbols:,} symbols)",
                f"{'':18}{'log10 a symbol':>15}{'perplexity':>12}  original preferred",
            ]
            for name, label in _INPUTS.items():
                preferred = f"  {audit.original_preferred[name]} of {audit.rows}" if name != "original" else ""
                lines.append(f"{label:18}{audit.mean_log10[name]:15.4f}{audit.perplexity[name]:12.3f}{preferred}")
        if not self.audits:
            lines.append("no audit: too little text to hold any out")
        return "\n".join(lines)


def build_from_files(
    paths: Sequence[StrPath],
    output: StrPath | None = None,
    profile: StrPath | None = None,
    order: int | None = None,
    smoothing: str | None = None,
    seed: int = 1,
) -> LanguageReport:
    """Count an unspaced and a spaced model, audit both on held-out rows, and save them."""
    refuse_overwriting(output, [*text_files(paths), profile])
    if str(output).lower().endswith(".txt"):
        raise OptionError(f"{output}: a model is not a text file; end its name in .npz")
    spelling = load_profile(profile) if profile else None
    texts = read_works(paths)
    try:
        spelling = spelling or Profile.from_texts(texts)
        rows = hold_out(texts, spelling, seed)
    except InputError as error:
        raise InputError(f"{', '.join(map(str, paths))}: {error}") from error
    models = [
        model_from_rows([(rows.train, 1)], spelling, spaced, order, smoothing or DEFAULT_SMOOTHING)
        for spaced in (False, True)
    ]
    if output:
        save_language(output, *models)
    corpus = {
        "training_letters": sum(len(row) - row.count(BOUNDARY) for row in rows.train),
        "training_rows": len(rows.train),
        "duplicate_rows_removed": rows.duplicates,
    }
    audits = [audit_model(model, rows.held_out, seed + 1) for model in models] if rows.held_out else []
    return LanguageReport(models, audits, corpus)


def audit_on_files(
    name_or_path: StrPath,
    paths: Sequence[StrPath],
    order: int | None = None,
    smoothing: str | None = None,
    seed: int = 1,
) -> LanguageReport:
    """Audit an existing model on up to 2,000 rows of the files, drawn at random."""
    models = [load_language(name_or_path, spaced, smoothing).with_order(order) for spaced in (False, True)]
    rows = unique_rows(short_rows(normalized_rows("\n".join(read_works(paths)), models[0].profile)), set())
    if not rows:
        raise InputError(f"{', '.join(map(str, paths))}: no letters of the model's alphabet")
    drawn = random.Random(seed).sample(rows, min(len(rows), MOST_AUDITED_ROWS))
    return LanguageReport(models, [audit_model(model, drawn, seed + 1) for model in models])
