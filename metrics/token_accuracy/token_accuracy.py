"""Token accuracy, for `evaluate.load`."""

from copiale_hf.evaluation import evaluate_module


class TokenAccuracy(evaluate_module.LineMetric):
    """Matches at equal positions over the longer of the two lengths, pooled over lines."""

    metric = "token_accuracy"
