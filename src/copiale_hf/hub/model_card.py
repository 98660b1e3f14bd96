"""A model's card, from its run's record and, for a shipped model, the measured results."""

import json
from typing import Any

import numpy as np
import yaml
from huggingface_hub import EvalResult, ModelCardData

from ..ciphers import SPACE, copiale_key
from ..files import ASSETS, read_text
from ..training.recipe import Recipe
from .provenance import CREDITS, Provenance
from .repository import render

RESULTS = ASSETS / "results.json"
METRIC_NAMES = {"ser": "Symbol error rate", "cer": "CER", "wer": "WER"}
EXAMPLE_PLAINTEXT = "wer diese blätter findet"
_UNCREDITED = {"content": "named in the recipe", "credit": "not recorded", "terms": "not recorded"}


def model_card(repo_id: str, model: Any, provenance: Provenance | None, shipped: bool) -> str:
    kind, name = model.config.model_type, repo_id.rpartition("/")[2]
    results, hardware = provenance.results if provenance else [], None
    if shipped:
        measured = json.loads(read_text(RESULTS))
        results, hardware = [row for row in measured["results"] if row["model"] == kind], measured["hardware"]
    if kind == "copiale-seq2seq":  # A two-stage symbol error rate is the recogniser's.
        results = [row | {"metrics": {m: v for m, v in row["metrics"].items() if m != "ser"}} for row in results]
    task = "translation" if kind == "copiale-seq2seq" else "image-to-text"
    metrics = [metric for metric in METRIC_NAMES if any(metric in row["metrics"] for row in results)]
    metadata = ModelCardData(
        model_name=name,
        library_name="transformers",
        pipeline_tag=task,
        license="apache-2.0" if shipped else None,
        language="de" if shipped else None,
        tags=["copiale-hf", "cipher", "historical-manuscripts", "custom_code"],
        datasets=(provenance.hub_datasets or None) if provenance else None,
        metrics=metrics or None,
        eval_results=[result for row in results for result in _eval_results(row, task)] or None,
    )
    symbols = copiale_key().encipher(EXAMPLE_PLAINTEXT, np.random.default_rng(0))
    return render(
        "model.md",
        metadata=metadata.to_yaml(),
        repo_id=repo_id,
        name=name,
        kind=kind,
        shipped=shipped,
        parameters=model.num_parameters(),
        example=json.dumps(" ".join(symbol for symbol in symbols if symbol != SPACE), ensure_ascii=False),
        results=results,
        metrics={metric: METRIC_NAMES[metric] for metric in metrics},
        hardware=hardware,
        run=provenance,
        sources={source: CREDITS.get(source, _UNCREDITED) for source in provenance.sources} if provenance else {},
        recipe=provenance and _recipe_text(provenance.recipe),
    )


def _eval_results(row: dict[str, Any], task: str) -> list[EvalResult]:
    return [
        EvalResult(
            task_type=task,
            dataset_type=row["dataset"],
            dataset_name=row["dataset"],
            metric_type=metric,
            metric_name=f"{title} ({row['method']})",
            metric_value=round(row["metrics"][metric], 5),
        )
        for metric, title in METRIC_NAMES.items()
        if metric in row["metrics"]
    ]


def _recipe_text(recipe: Recipe) -> str:
    """What differs from the defaults. A key's text is left to config.json."""
    settings = recipe.model_dump(mode="json", exclude_defaults=True, exclude={"config": {"key"}})
    return yaml.safe_dump({"model": recipe.model} | settings, sort_keys=False, default_flow_style=None, width=116)
