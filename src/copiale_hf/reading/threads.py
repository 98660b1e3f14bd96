"""Work on several threads whose results come in order. Decoders, OpenCV, numba and torch all release the GIL."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

import torch

MOST_THREADS = 4
"""More would wait for the GIL, and each holds a page."""


def thread_count() -> int:
    return min(MOST_THREADS, torch.get_num_threads())


def in_order[Item, Result](work: Callable[[Item], Result], items: Iterable[Item], threads: int) -> Iterator[Result]:
    """Only one item more than there are threads is taken ahead, so memory stays bounded."""
    waiting: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) > threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


def sharing_cores[Item, Result](work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """As `in_order`, with torch's threads shared out: a small model gains more from a batch on each core."""
    cores, threads = torch.get_num_threads(), thread_count()

    def on_own_cores(item: Item) -> Result:
        # The first call sets this thread up from the default, which would undo the second if it came later.
        torch.get_num_threads()
        torch.set_num_threads(cores // threads)
        return work(item)

    try:
        yield from in_order(on_own_cores, items, threads)
    finally:
        torch.set_num_threads(cores)  # The default for new threads changed too.
