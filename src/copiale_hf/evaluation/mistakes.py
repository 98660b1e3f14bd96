"""Where the errors are: which units are confused, and how success depends on length."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from rapidfuzz.distance import Levenshtein

Units = Sequence[str]
_LENGTH_GROUPS = 20
_COMMONEST = 30


def confusions(predictions: Sequence[Units], references: Sequence[Units]) -> dict[str, Any]:
    """The totals of each kind of edit, and the commonest ones. None stands for a unit that is missing."""
    edits: Counter[tuple[str | None, str | None]] = Counter()
    for read, truth in zip(predictions, references, strict=True):
        for edit in Levenshtein.editops(truth, read):
            meant = None if edit.tag == "insert" else truth[edit.src_pos]
            edits[meant, None if edit.tag == "delete" else read[edit.dest_pos]] += 1
    occurrences = Counter(unit for truth in references for unit in truth)
    insertions = sum(count for (truth, _), count in edits.items() if truth is None)
    deletions = sum(count for (_, read), count in edits.items() if read is None)
    return {
        "substitutions": edits.total() - insertions - deletions,
        "insertions": insertions,
        "deletions": deletions,
        "commonest": [
            {
                "reference": truth,
                "prediction": read,
                "count": count,
                "of": None if truth is None else occurrences[truth],
            }
            for (truth, read), count in edits.most_common(_COMMONEST)
        ],
    }


def wrong_units(read: Units, truth: Units) -> np.ndarray:
    """For each predicted unit, whether it is a substitution or an insertion."""
    wrong = np.zeros(len(read), bool)
    wrong[[edit.dest_pos for edit in Levenshtein.editops(truth, read) if edit.tag != "delete"]] = True
    return wrong


def success_by_length(lengths: np.ndarray, distances: np.ndarray) -> list[dict[str, float]]:
    """1 - NED in groups of reference length: five lengths a group, or more where lines are very long."""
    width = 5 * max(1, -(-int(np.ptp(lengths)) // (5 * _LENGTH_GROUPS)))
    groups = (np.maximum(lengths, 1).astype(int) - 1) // width
    return [
        {
            "shortest": group * width + 1,
            "longest": (group + 1) * width,
            "lines": int((groups == group).sum()),
            "success": float(1 - distances[groups == group].mean()),
        }
        for group in np.unique(groups).tolist()
    ]
