"""The base of the modules under `metrics/`, which the `evaluate` library loads."""

import datasets
import evaluate

from ..errors import OptionError
from .metrics import score

_INPUTS = """
Args:
    predictions, references: one string for each line.
    kind: "plaintext" (characters, in lower case) or "transcription" (tokens joined by spaces, case kept).
Returns:
    A dict with the metric's value as a fraction.
"""


class LineMetric(evaluate.Metric):
    """A subclass names its `metric` and describes it in its docstring.

    Import this module, not the class: `evaluate.load` takes the first metric class that it finds in a script.
    """

    metric: str
    kind = "plaintext"

    def _info(self) -> evaluate.MetricInfo:
        features = datasets.Features({name: datasets.Value("string") for name in ("predictions", "references")})
        return evaluate.MetricInfo(description=self.__doc__, citation="", inputs_description=_INPUTS, features=features)

    def _compute(self, predictions: list[str], references: list[str], kind: str | None = None) -> dict[str, float]:
        scores = score(predictions, references, kind or self.kind)
        if self.metric not in scores:
            raise OptionError(f"{self.metric} is not a metric of {kind}")
        return {self.metric: scores[self.metric]}
