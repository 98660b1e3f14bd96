"""From references and predictions to the figures of a report."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..ciphers import SPACE
from ..data.columns import Row
from ..errors import InputError
from .confidence import confidence_report
from .metrics import ERROR_RATE, METRICS, line_terms, units
from .mistakes import confusions, success_by_length, wrong_units
from .predictions import System
from .statistics import bootstrap, paired_comparison

FORMAT_VERSION = 1
EXAMPLES = 5
MOST_SOURCES = 50


class _Comparison:
    """One system's text of one kind, beside the references that have that kind."""

    def __init__(self, references: Sequence[Row], system: System, kind: str, canonical: Callable[[str], str]) -> None:
        def tidy(text: str | None) -> str:
            if kind == "plaintext":
                return text or ""
            return " ".join(canonical(token) for token in (text or "").split() if token != SPACE)

        self.kind = kind
        self.indices = [index for index, row in enumerate(references) if row[kind] is not None]
        self.rows = [references[index] for index in self.indices]
        self.predictions = [system.predictions[index] for index in self.indices]
        self.truth = [tidy(row[kind]) for row in self.rows]
        self.read = [tidy(getattr(prediction, kind)) for prediction in self.predictions]
        self.terms = line_terms(self.read, self.truth, kind)
        self.edits, self.lengths = self.terms[ERROR_RATE[kind]].T
        self.distances = self.terms["ned"][:, 0]

    def report(self, resamples: int, seed: int) -> dict[str, Any]:
        read, truth = ([units(text, self.kind) for text in side] for side in (self.read, self.truth))
        ranked = np.lexsort((-self.lengths, self.distances)).tolist()
        worst = [line for line in ranked[::-1][:EXAMPLES] if self.edits[line]]
        return {
            "lines": len(self.rows),
            "units": int(self.lengths.sum()),
            "exact_lines": int((self.edits == 0).sum()),
            "metrics": bootstrap(self.terms, resamples, seed),
            "by_source": self._by_source(resamples, seed),
            "by_length": success_by_length(self.lengths, self.distances),
            "confusions": confusions(read, truth),
            "confidence": {"lines": self._line_confidence(), "symbols": self._symbol_confidence()},
            "best": [self._example(line) for line in ranked[:EXAMPLES] if line not in worst],
            "worst": [self._example(line) for line in worst],
        }

    def _example(self, line: int) -> dict[str, Any]:
        return {
            "row": self.indices[line],
            "id": self.rows[line]["id"],
            "reference": self.truth[line],
            "prediction": self.read[line],
            "ned": float(self.distances[line]),
            "confidence": self.predictions[line].confidence,
        }

    def _by_source(self, resamples: int, seed: int) -> dict[str, Any]:
        if all(row.get("source") is None for row in self.rows):
            return {}
        sources = np.array(["(none)" if row.get("source") is None else str(row["source"]) for row in self.rows], object)
        names, counts = np.unique(sources, return_counts=True)
        largest = np.sort(np.argsort(-counts, kind="stable")[:MOST_SOURCES])
        groups = {name: sources == name for name in names[largest]}
        if len(names) > MOST_SOURCES:
            groups["(others)"] = ~np.any(list(groups.values()), 0)
        return {
            source: {
                "lines": int(chosen.sum()),
                "metrics": bootstrap({name: terms[chosen] for name, terms in self.terms.items()}, resamples, seed),
            }
            for source, chosen in groups.items()
        }

    def _line_confidence(self) -> dict[str, Any] | None:
        confidence = np.array([prediction.confidence for prediction in self.predictions], float)
        known = ~np.isnan(confidence)
        return confidence_report(confidence[known], self.edits[known], self.lengths[known]) if known.any() else None

    def _symbol_confidence(self) -> dict[str, Any] | None:
        confidences: list[float] = []
        wrong: list[bool] = []
        for prediction, read, truth in zip(self.predictions, self.read, self.truth, strict=True):
            if self.kind == "transcription" and len(prediction.symbol_confidences or ()) == len(read.split()):
                confidences += prediction.symbol_confidences or ()
                wrong += wrong_units(read.split(), truth.split()).tolist()
        return confidence_report(np.array(confidences), np.array(wrong, float), np.ones(len(wrong))) if wrong else None


def analyse(
    references: Sequence[Row],
    systems: Sequence[System],
    *,
    dataset: str = "",
    kind: str | None = None,
    canonical: Callable[[str], str] = str,
    resamples: int = 1000,
    seed: int = 0,
) -> dict[str, Any]:
    """The report for one system, or for two with their paired comparison.

    `canonical` gives a token's usual name, so that two notations of one cipher compare as equal.
    """
    kinds = [name for name in METRICS if kind in (None, name) and any(row[name] is not None for row in references)]
    compared = []
    for system in systems:
        shared = [name for name in kinds if any(getattr(made, name) is not None for made in system.predictions)]
        if not shared:
            wanted = " or ".join(kinds) or kind or "labels"
            raise InputError(f"{dataset}: nothing to score, since the dataset or {system.name} has no {wanted}")
        compared.append({name: _Comparison(references, system, name, canonical) for name in shared})
    notes = [note for system in systems for note in system.notes]
    for name in kinds:
        if unlabelled := sum(row[name] is None for row in references):
            notes.append(f"{unlabelled:,} of {len(references):,} lines have no reference {name} and are left out of it")
    comparison = {}
    if len(systems) == 2:
        first, second = compared
        for name in (name for name in first if name in second):
            comparison[name] = {
                "metrics": paired_comparison(first[name].terms, second[name].terms, resamples, seed),
                "first_better": int((first[name].edits < second[name].edits).sum()),
                "second_better": int((first[name].edits > second[name].edits).sum()),
                "tied": int((first[name].edits == second[name].edits).sum()),
            }
        if not comparison:
            raise InputError(
                f"{systems[0].name} and {systems[1].name} give different kinds of text: nothing to compare"
            )
    return {
        "version": FORMAT_VERSION,
        "dataset": dataset,
        "lines": len(references),
        "resamples": resamples,
        "seed": seed,
        "notes": notes,
        "systems": [
            {"name": system.name, "scores": {name: side.report(resamples, seed) for name, side in sides.items()}}
            for system, sides in zip(systems, compared, strict=True)
        ],
        "comparison": comparison,
    }
