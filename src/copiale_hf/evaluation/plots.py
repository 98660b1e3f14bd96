"""The report's figures. They use no pyplot state, and draw users' text as text."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure


def length_figure(curves: Sequence[tuple[str, Sequence[Mapping[str, float]]]], unit: str) -> Figure:
    """Success against length: a curve for each (name, `by_length` of a report)."""
    figure = Figure((5.2, 3), layout="constrained")
    axes = figure.subplots()
    for _, groups in curves:
        middles = [(group["shortest"] + group["longest"]) / 2 for group in groups]
        axes.plot(middles, [group["success"] for group in groups], marker="o")
    axes.set(xlabel=f"{unit} in the reference", ylabel="success (1 - NED)")
    axes.set_ylim(min(0.9, axes.get_ylim()[0]), 1.005)
    _finish(axes, [name for name, _ in curves])
    return figure


def review_figure(curves: Sequence[tuple[str, Sequence[Mapping[str, float]]]]) -> Figure:
    """Errors found against effort: a curve for each (name, `review` of a confidence report)."""
    figure = Figure((5.2, 3), layout="constrained")
    axes = figure.subplots()
    for _, points in curves:
        axes.plot(*([0, *(point[key] for point in points), 1] for key in ("reviewed", "errors_found")), marker=".")
    axes.plot([0, 1], [0, 1], color="grey", linestyle=":")
    axes.set(xlabel="share reviewed, least confident first", ylabel="share of errors found")
    _finish(axes, [*(name for name, _ in curves), "in any order"])
    return figure


def attention_figure(image: np.ndarray, text: str, weights: np.ndarray) -> Figure:
    """The line above a row of weights for each character; the columns are spread evenly over its width."""
    line_height = min(2.0, 10 * image.shape[0] / image.shape[1])
    rows_height = min(12.0, 0.3 + 0.13 * len(text))
    figure = Figure((10.6, line_height + rows_height + 0.2), layout="constrained")
    line, rows = figure.subplots(2, sharex=True, height_ratios=[line_height, rows_height])
    line.imshow(image, cmap="gray", aspect="auto", extent=(0, 1, 0, 1))
    line.set_axis_off()
    rows.imshow(weights, cmap="Blues", aspect="auto", interpolation="nearest", extent=(0, 1, len(text) - 0.5, -0.5))
    rows.set_yticks(range(len(text)), list(text), fontsize=8, parse_math=False)
    rows.set_xticks([])
    return figure


def _finish(axes: Any, names: Sequence[str]) -> None:
    axes.grid(alpha=0.3)
    for label in axes.legend(axes.lines, names, frameon=False).get_texts():
        label.set_parse_math(False)
