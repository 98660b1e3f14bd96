"""Running a model over many lines, in batches of like length."""

from collections.abc import Callable, Sequence
from typing import Any

import torch


def in_batches[Item, Result](
    run: Callable[[list[Item]], Sequence[Result]], items: Sequence[Item], lengths: Sequence[int], budget: int
) -> list[Result]:
    """Results in the items' order. A batch's size times its longest length stays within `budget`."""
    batches: list[list[int]] = []
    for index in sorted(range(len(items)), key=lengths.__getitem__):
        if not batches or (len(batches[-1]) + 1) * lengths[index] > budget:
            batches.append([])
        batches[-1].append(index)
    results: dict[int, Result] = {}
    with torch.inference_mode():
        for batch in batches:
            results.update(zip(batch, run([items[index] for index in batch]), strict=True))
    return [results[index] for index in range(len(items))]


def on_best_device(model: Any) -> Any:
    return model.to("cuda") if torch.cuda.is_available() else model
