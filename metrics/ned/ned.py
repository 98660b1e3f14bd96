"""Normalised edit distance, for `evaluate.load`."""

from copiale_hf.evaluation import evaluate_module


class NormalizedEditDistance(evaluate_module.LineMetric):
    """Each line's edits over the longer of its two lengths, averaged over lines."""

    metric = "ned"
