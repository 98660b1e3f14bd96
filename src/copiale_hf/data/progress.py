"""How a caller watches a long job: by wrapping its items, as a progress bar does."""

from collections.abc import Callable, Iterable
from typing import Any

Progress = Callable[[Iterable[Any], int], Iterable[Any]]


def unreported(items: Iterable[Any], total: int) -> Iterable[Any]:
    return items
