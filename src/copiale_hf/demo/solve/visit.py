"""One visitor's searches: the one that is running, and the last that has ended."""

from collections.abc import Iterator
from dataclasses import dataclass

from .search import Search


@dataclass
class Visit:
    running: Search | None = None
    solved: Search | None = None

    def stop(self) -> None:
        if self.running:
            self.running.stop.set()

    def abandon(self) -> None:
        self.stop()
        self.running = None

    def watch(self, search: Search) -> Iterator[bool]:
        """Runs it, and yields whether it has ended. It falls silent if the visitor starts another."""
        self.stop()
        self.running = search
        for _ in search.run():
            if self.running is search:
                yield False
        if self.running is search:
            self.running = None
            yield True
