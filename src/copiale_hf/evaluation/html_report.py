"""A report as one page that needs no other file."""

import io
from base64 import b64encode
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from matplotlib.figure import Figure
from PIL import Image
from rapidfuzz.distance import Levenshtein

from .metrics import METRICS, units
from .plots import attention_figure, length_figure, review_figure
from .predictions import System
from .text_report import METRIC_NAMES, unit_name, with_interval

_LARGEST_PICTURE = (1400, 160)
_ATTENTION_MAPS = 2  # of the best lines, and as many of the worst
_UNITS = {"plaintext": "characters", "transcription": "symbols"}


def example_rows(report: Mapping[str, Any]) -> set[int]:
    """The rows whose images the page shows."""
    every_scores = (scores for system in report["systems"] for scores in system["scores"].values())
    return {example["row"] for scores in every_scores for example in (*scores["best"], *scores["worst"])}


def render_html(report: Mapping[str, Any], images: Mapping[int, np.ndarray], systems: Sequence[System]) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.filters.update(interval=with_interval, unit=unit_name, percent="{:.1%}".format, count="{:,}".format)
    by_kind = {
        kind: [(system["name"], system["scores"][kind]) for system in report["systems"] if kind in system["scores"]]
        for kind in METRICS
    }
    return environment.get_template("report.html").render(
        report=report,
        kinds={kind: scored for kind, scored in by_kind.items() if scored},
        figures={kind: _figures(kind, scored) for kind, scored in by_kind.items() if scored},
        pictures={row: _picture(image) for row, image in images.items()},
        attention=[
            figure
            for system, entry in zip(systems, report["systems"], strict=True)
            for figure in _attention_maps(system, entry["scores"].get("plaintext"), images)
        ],
        marked=_marked,
        metric_names=METRIC_NAMES,
    )


def _figures(kind: str, scored: Sequence[tuple[str, Any]]) -> dict[str, str]:
    lengths = length_figure([(name, scores["by_length"]) for name, scores in scored], _UNITS[kind])
    reviews = [
        (f"{name}, {level}", confidence["review"])
        for name, scores in scored
        for level, confidence in scores["confidence"].items()
        if confidence and confidence["review"]
    ]
    figures = {"Success against length": lengths} | (
        {"Errors found by confidence": review_figure(reviews)} if reviews else {}
    )
    return {title: _drawn(figure) for title, figure in figures.items()}


def _attention_maps(system: System, scores: Any, images: Mapping[int, np.ndarray]) -> list[tuple[str, str]]:
    maps = []
    if system.attention and scores:
        for example in (*scores["best"][:_ATTENTION_MAPS], *scores["worst"][:_ATTENTION_MAPS]):
            text, weights = system.attention(images[example["row"]])
            if text:
                figure = attention_figure(images[example["row"]], text, weights)
                maps.append((f"{system.name}, line {example['id']}", _drawn(figure)))
    return maps


def _marked(example: Mapping[str, Any], kind: str) -> dict[str, list[tuple[str, bool]]]:
    """The reference and the prediction in runs, each with whether it differs from the other side."""
    truth, read = units(example["reference"], kind), units(example["prediction"], kind)
    gap = "" if kind == "plaintext" else " "
    blocks = Levenshtein.opcodes(truth, read)
    sides = {
        "reference": [(truth[block.src_start : block.src_end], block.tag) for block in blocks],
        "prediction": [(read[block.dest_start : block.dest_end], block.tag) for block in blocks],
    }
    return {side: [(gap.join(run) + gap, tag != "equal") for run, tag in runs if run] for side, runs in sides.items()}


def _picture(image: np.ndarray) -> str:
    picture, buffer = Image.fromarray(image), io.BytesIO()
    picture.thumbnail(_LARGEST_PICTURE)
    picture.save(buffer, "JPEG", quality=85)
    return f"data:image/jpeg;base64,{b64encode(buffer.getvalue()).decode()}"


def _drawn(figure: Figure) -> str:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=130)
    return f"data:image/png;base64,{b64encode(buffer.getvalue()).decode()}"
