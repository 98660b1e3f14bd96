"""The paper's Figures 4, 8 and 9."""

from collections import Counter

import numpy as np
from matplotlib.figure import Figure

from copiale_hf.data.images import row_image
from copiale_hf.evaluation.plots import length_figure

COMMONEST = 60


def save(figure, folder, name):
    folder.mkdir(parents=True, exist_ok=True)
    figure.savefig(folder / f"{name}.png", dpi=90, metadata={"Software": None})


def token_frequencies(real_rows, synthetic_rows):
    """The figure, and the share of symbols that would have to change to turn one distribution into the other."""
    counts = [
        Counter(token for row in rows for token in row["transcription"].split()) for rows in (real_rows, synthetic_rows)
    ]
    tokens = sorted(counts[0] | counts[1], key=lambda token: -counts[0][token])
    shares = np.array([[count[token] / count.total() for token in tokens] for count in counts])
    figure = Figure((10, 3.8), layout="constrained")
    axes = figure.subplots()
    for offset, name, share in zip((-0.2, 0.2), ("manuscript", "faust"), shares, strict=True):
        axes.bar(np.arange(COMMONEST) + offset, 100 * share[:COMMONEST], 0.4, label=name)
    axes.set_xticks(range(COMMONEST), tokens[:COMMONEST], rotation=90, fontsize=7, parse_math=False)
    axes.set(ylabel="% of symbols", xlim=(-1, COMMONEST))
    axes.legend(frameon=False)
    return figure, np.abs(shares[0] - shares[1]).sum() / 2


def best_and_worst(report, rows):
    examples = [("best", line) for line in report["best"][:2]] + [("worst", line) for line in report["worst"][:2]]
    figure = Figure((10, 1.3 * len(examples)), layout="constrained")
    for axes, (rank, line) in zip(figure.subplots(len(examples)), examples, strict=True):
        axes.imshow(row_image(rows[line["row"]]), cmap="gray", vmin=0, vmax=255)
        texts = f"true: {line['reference'][:170]}\nread: {line['prediction'][:170]}"
        caption = f"{rank}, edit distance {line['ned']:.2f}\n{texts}"
        axes.set_title(caption, fontsize=7, loc="left", parse_math=False)
        axes.set_anchor("W")
        axes.set_axis_off()
    return figure


def success_by_length(reports_by_method):
    """Each method has several reports, whose groups of one length are pooled."""
    curves = []
    for method, reports in reports_by_method.items():
        groups = [group for report in reports for group in report["by_length"]]
        curve = []
        for shortest in sorted({group["shortest"] for group in groups}):
            same = [group for group in groups if group["shortest"] == shortest]
            success = np.average([group["success"] for group in same], weights=[group["lines"] for group in same])
            curve.append(same[0] | {"success": success})
        curves.append((method, curve))
    return length_figure(curves, "characters")
