"""How likely a cipher is with no language behind it: what a key has to beat."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from .tables import log_gamma

REPEATED_STRETCH = 14


def homophone_score(counts: np.ndarray, evenness: int) -> float:
    """The part of a Dirichlet-multinomial likelihood that belongs to the single outcomes."""
    table = log_gamma(int(counts.max(initial=0)) + evenness + 1)
    return float((table[counts + evenness] - table[evenness]).sum())


def chance_score(counts: np.ndarray) -> float:
    """log10 probability of a sequence with these counts, drawn one by one with unknown frequencies."""
    scores = []
    for evenness in (1, 8):
        mass, length = evenness * len(counts), int(counts.sum())
        table = log_gamma(mass + length + 1)
        scores.append(homophone_score(counts, evenness) + table[mass] - table[mass + length])
    return float(max(scores))


def novel_share(symbols: np.ndarray) -> float:
    """The share of the text that does not repeat an earlier stretch. A repetition proves nothing more."""
    symbols = symbols[symbols >= 0]
    if len(symbols) <= REPEATED_STRETCH:
        return 1.0
    windows = np.ascontiguousarray(sliding_window_view(symbols, REPEATED_STRETCH))
    distinct = len(np.unique(windows.view(f"V{windows.itemsize * REPEATED_STRETCH}")))
    return (distinct + REPEATED_STRETCH - 1) / len(symbols)
