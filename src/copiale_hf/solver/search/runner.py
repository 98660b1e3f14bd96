"""Running restarts on several threads, with results that do not depend on how many."""

import signal
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Event, current_thread, main_thread

import numpy as np

from .annealing import Effort
from .candidate import Candidate

POLL_SECONDS = 0.1
WINDING_DOWN = 0.04
"""Seconds that halted restarts take to hand in their keys."""


@dataclass(frozen=True, eq=False)
class Restart:
    candidate: Candidate
    score: float
    symbols: int
    fragments: int
    is_independent: bool = True
    """False if it began from another restart's key."""

    @classmethod
    def of(cls, candidate: Candidate, is_independent: bool = True) -> Restart:
        stream = candidate.problem.stream
        return cls(candidate, candidate.score, stream.length, len(stream.fragments), is_independent)


@dataclass(frozen=True)
class Progress:
    reading: str
    """The best so far, in the spelling of the language model."""
    score: float
    language: str
    design: str
    restarts: int
    seconds: float


class Runner:
    """A clock that starts now, and the best of the restarts run through it."""

    def __init__(
        self,
        seed: int,
        threads: int,
        seconds: float | None = None,
        stop: Event | None = None,
        progress: Callable[[Progress], None] | None = None,
    ) -> None:
        self.seed, self.threads, self.seconds, self.progress = seed, threads, seconds, progress
        self.stop = stop or Event()
        self.restarts: list[Restart] = []
        self.best: Candidate | None = None
        self.cut_short = False
        self._started = time.perf_counter()
        self._halt = np.zeros(1, bool)

    @property
    def elapsed(self) -> float:
        return time.perf_counter() - self._started

    def effort(self, number: int, level: int = 0) -> Effort:
        """For the restart with this number, in the next call of `run`."""
        rng = np.random.default_rng([self.seed, len(self.restarts), number])
        return Effort(rng, level, self._halt, self.best.score if self.best else -np.inf)

    def run(self, tasks: Sequence[Callable[[], Restart]]) -> Generator[Restart]:
        """The results in order. Closing the generator discards the rest, however far other threads have got."""
        pool = ThreadPoolExecutor(self.threads)
        futures = [pool.submit(task) for task in tasks]
        try:
            for future in futures:
                while not future.done():
                    if self._must_end():
                        self._halt[0] = True
                        for waiting in futures[1:]:
                            waiting.cancel()
                    if not future.cancelled() and not wait([future], self._patience()).done:
                        self._report()
                if not future.cancelled():
                    yield self._record(future.result())
            self._must_end()
        finally:
            self._halt[0] = True
            pool.shutdown(cancel_futures=True)
            self._halt = np.zeros(1, bool)

    def _time_left(self) -> float:
        return np.inf if self.seconds is None else self.seconds - WINDING_DOWN - self.elapsed

    def _patience(self) -> float:
        return POLL_SECONDS if self.cut_short else min(max(self._time_left(), 0), POLL_SECONDS)

    def _must_end(self) -> bool:
        self.cut_short = self.stop.is_set() or self._time_left() <= 0
        return self.cut_short

    def _record(self, restart: Restart) -> Restart:
        self.restarts.append(restart)
        if self.best is None or restart.candidate.score > self.best.score:
            self.best = restart.candidate
        self._report()
        return restart

    def _report(self) -> None:
        if self.progress and self.best:
            best, problem = self.best, self.best.problem
            counts = len(self.restarts), self.elapsed
            self.progress(Progress(best.reading, best.score, problem.language, problem.design.name, *counts))


@contextmanager
def stopping_on_interrupt(stop: Event) -> Iterator[None]:
    """The first Ctrl-C sets `stop`; a second one interrupts as usual."""
    if current_thread() is not main_thread() or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return

    def handle(*_: object) -> None:
        stop.set()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    signal.signal(signal.SIGINT, handle)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
