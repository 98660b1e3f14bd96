"""Word error rate of plaintext, for `evaluate.load`."""

from copiale_hf.evaluation import evaluate_module


class WordErrorRate(evaluate_module.LineMetric):
    """Word edits over reference words, pooled over lines. Letter case is ignored."""

    metric = "wer"
