"""How well a reader's confidence says where to look for errors."""

from typing import Any

import numpy as np

_REVIEW_SHARES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75)
_BIN_EDGES = (0.0, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99, 1.0)


def confidence_report(confidence: np.ndarray, errors: np.ndarray, sizes: np.ndarray) -> dict[str, Any]:
    """For lines or symbols, each with its confidence, its number of errors and its number of units.

    `auroc` is the chance that a faultless item is more confident than a faulty one, and None without both kinds.
    `review` gives the share of all errors that lie in the least confident share of the items.
    """
    _, level, tied = np.unique(confidence, return_inverse=True, return_counts=True)
    faulty = np.bincount(level, errors > 0)
    clean = tied - faulty
    pairs = faulty.sum() * clean.sum()
    auroc = float((clean * (faulty.cumsum() - faulty / 2)).sum() / pairs) if pairs else None
    # Items of equal confidence come in no order, so their errors are found at an even rate.
    reviewed, found = np.append(0, tied.cumsum()) / len(errors), np.append(0, np.bincount(level, errors).cumsum())
    review = [
        {"reviewed": share, "errors_found": float(np.interp(share, reviewed, found) / found[-1])}
        for share in (_REVIEW_SHARES if found[-1] else ())
    ]
    bins = np.digitize(confidence, _BIN_EDGES[1:-1])
    calibration = [
        {
            "low": _BIN_EDGES[index],
            "high": _BIN_EDGES[index + 1],
            "count": int((bins == index).sum()),
            "confidence": float(confidence[bins == index].mean()),
            "accuracy": float(max(0, 1 - errors[bins == index].sum() / max(1, sizes[bins == index].sum()))),
        }
        for index in np.unique(bins).tolist()
    ]
    return {"count": len(errors), "auroc": auroc, "review": review, "calibration": calibration}
