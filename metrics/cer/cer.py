"""Character error rate of plaintext, for `evaluate.load`."""

from copiale_hf.evaluation import evaluate_module


class CharacterErrorRate(evaluate_module.LineMetric):
    """Character edits over reference characters, pooled over lines. Letter case and runs of white space are ignored."""

    metric = "cer"
