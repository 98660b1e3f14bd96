"""How far a long job has come, on standard error."""

import sys
import time
from collections.abc import Iterable, Iterator

lazy from rich.console import Console
lazy from rich.progress import track

from .console import tell

SECONDS_BETWEEN_REPORTS = 5.0


def counted[Item](items: Iterable[Item], total: int, unit: str, bar: bool) -> Iterator[Item]:
    """Pass the items on. `bar` allows a progress bar on a terminal; a log gets a line now and then."""
    if bar and total > 1 and sys.stderr.isatty():
        yield from track(items, f"{total:,} {unit}", total, console=Console(stderr=True), transient=True)
        return
    start = reported = time.monotonic()
    for done, item in enumerate(items, 1):
        yield item
        now = time.monotonic()
        if now - reported >= SECONDS_BETWEEN_REPORTS and done < total:
            tell(f"copiale: {done:,} of {total:,} {unit}, about {(now - start) * (total / done - 1):,.0f} s to go")
            reported = now
