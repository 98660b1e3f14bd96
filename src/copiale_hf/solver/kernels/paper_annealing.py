"""Simulated annealing over slots, as in the published search of the Farnese letter."""

import numpy as np

from .beam import divide
from .lanes import kernel

BEAM_WIDTH = 8
NULL_PENALTY, UNDECODABLE_PENALTY = 1.0, 4.0
SWAP_SHARE, MOVE_SHARE = 0.45, 0.45
INACTIVE = -1


@kernel
def anneal_slots(
    cells: np.ndarray,
    last_letters: np.ndarray,
    spellings: np.ndarray,
    codes: np.ndarray,
    candidates: np.ndarray,
    slot_units: np.ndarray,
    slots: np.ndarray,
    scores: np.ndarray,
    temperatures: np.ndarray,
    draws: np.ndarray,
) -> None:
    """Make one proposal for each temperature; an invalid one is passed over.

    slots: (2, slots), the codes of the current key and of the best; the last slot is the optional null.
    scores: of these two keys. draws: (proposals, 4).
    """
    count = len(slot_units)
    trial, tokens = np.empty(count, np.int64), np.empty(len(codes), np.int32)
    slot_of = np.empty(codes.max() + 1, np.int64)
    first_entry = np.zeros(len(slot_of) + 1, np.int64)
    units, weights = np.empty(count, np.int32), np.empty(count)
    for proposal in range(len(temperatures)):
        for code in range(len(slot_of)):
            slot_of[code] = INACTIVE
        for slot in range(count):
            trial[slot] = slots[0, slot]
            if trial[slot] != INACTIVE:
                slot_of[trial[slot]] = slot
        kind, slot = draws[proposal, 0], int(draws[proposal, 1] * count)
        if kind < SWAP_SHARE:
            other = int(draws[proposal, 2] * count)
            if other == slot or trial[slot] == INACTIVE or trial[other] == INACTIVE:
                continue
            trial[slot], trial[other] = trial[other], trial[slot]
            slot_of[trial[slot]], slot_of[trial[other]] = slot, other
        else:
            moves = kind < SWAP_SHARE + MOVE_SHARE
            code = candidates[int(draws[proposal, 2] * len(candidates))] if moves else INACTIVE
            if slot_of[code] != INACTIVE if moves else slot < count - 1 or trial[slot] == INACTIVE:
                continue
            if trial[slot] != INACTIVE:
                slot_of[trial[slot]] = INACTIVE
            trial[slot] = code
            if moves:
                slot_of[code] = slot

        for code in range(len(slot_of)):
            entry = first_entry[code]
            first_entry[code + 1] = entry + (slot_of[code] != INACTIVE)
            if slot_of[code] != INACTIVE:
                units[entry] = slot_units[slot_of[code]]
                weights[entry] = -NULL_PENALTY if slot_of[code] == count - 1 else 0.0
        width, margin = np.int64(BEAM_WIDTH), 1e9
        score, _ = divide(
            cells,
            last_letters,
            spellings,
            codes,
            first_entry,
            units,
            weights,
            UNDECODABLE_PENALTY,
            width,
            margin,
            tokens,
        )
        accepted = score >= scores[0] or draws[proposal, 3] < np.exp((score - scores[0]) / temperatures[proposal])
        for kept in range(2):
            if score > scores[1] if kept else accepted:
                scores[kept] = score
                for slot in range(count):
                    slots[kept, slot] = trial[slot]
