"""Symbol error rate of cipher transcriptions, for `evaluate.load`."""

from copiale_hf.evaluation import evaluate_module


class SymbolErrorRate(evaluate_module.LineMetric):
    """Token edits over reference tokens, pooled over lines. Tokens are split at white space; their case counts."""

    metric = "ser"
    kind = "transcription"
