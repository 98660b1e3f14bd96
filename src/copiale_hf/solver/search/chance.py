"""How likely a cipher is with no language behind it: what a key has to beat."""

import numpy as np

from .tables import log_gamma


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
