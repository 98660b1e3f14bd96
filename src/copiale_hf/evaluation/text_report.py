"""A report as plain text."""

from collections.abc import Mapping
from typing import Any

from .metrics import ERROR_RATE

METRIC_NAMES = {
    "cer": "CER",
    "wer": "WER",
    "ser": "symbol error rate",
    "ned": "NED",
    "token_accuracy": "token accuracy",
}
_SHOWN_CONFUSIONS = 5


def with_interval(estimate: Mapping[str, float], sign: str = "") -> str:
    return "{value:{0}.2%} ({low:{0}.2%} to {high:{0}.2%})".format(sign, **estimate)


def unit_name(unit: str | None) -> str:
    return "(nothing)" if unit is None else "(space)" if unit == " " else unit


def render_text(report: Mapping[str, Any]) -> str:
    lines = [f"{report['dataset']}: {report['lines']:,} lines; 95% intervals in brackets"]
    for system in report["systems"]:
        for kind, scores in system["scores"].items():
            lines.append(f"\n{system['name']}, {kind}: {scores['exact_lines']:,} of {scores['lines']:,} lines exact")
            lines += [f"  {METRIC_NAMES[name]:18} {with_interval(value)}" for name, value in scores["metrics"].items()]
            lines += _details(scores, ERROR_RATE[kind])
    for kind, comparison in report["comparison"].items():
        first, second = (system["name"] for system in report["systems"])
        lines.append(
            f"\n{first} minus {second}, {kind}: fewer errors on {comparison['first_better']:,} lines, "
            f"more on {comparison['second_better']:,}"
        )
        for name, difference in comparison["metrics"].items():
            lines.append(f"  {METRIC_NAMES[name]:18} {with_interval(difference, '+')}, p = {difference['p_value']:.3f}")
    return "\n".join(lines)


def _details(scores: Mapping[str, Any], rate: str) -> list[str]:
    lines = [
        f"  {source} ({part['lines']:,} lines): {METRIC_NAMES[rate]} {with_interval(part['metrics'][rate])}"
        for source, part in scores["by_source"].items()
    ]
    if edits := scores["confusions"]["commonest"][:_SHOWN_CONFUSIONS]:
        shown = (
            f"{unit_name(edit['reference'])} as {unit_name(edit['prediction'])} x{edit['count']}" for edit in edits
        )
        lines.append(f"  commonest errors: {', '.join(shown)}")
    for level, confidence in scores["confidence"].items():
        if confidence and confidence["auroc"] is not None:
            lines.append(f"  confidence tells right {level} from wrong ones with AUROC {confidence['auroc']:.2f}")
    return lines
