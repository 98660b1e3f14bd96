"""A search that runs on a thread of its own, so that a visitor can watch it and stop it."""

from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from threading import Event
from time import monotonic

from ...ciphers import Key, Transcription, parse_transcription
from ...errors import InputError, LimitError, OptionError
from ...solver.keyed.result import Decryption
from ...solver.search.runner import Progress
from ...solver.solution import Solution
from ...solver.solving import solve
from .. import limits
from ..shelf import Shelf

LANGUAGES = {"de": "German", "it": "Italian", "la": "Latin", "fr": "French", "es": "Spanish", "en": "English"}
DESIGNS = {
    "simple": "one symbol for each letter",
    "homophonic": "several symbols for a letter",
    "fixed": "digit codes of one length",
    "variable": "digit codes of several lengths",
    "polyphonic": "one symbol for several letters",
}
FRAME_SECONDS = 0.2


@dataclass(frozen=True)
class Job:
    """The visitor's text reaches the solver parsed, and the language as one of a list: neither can name a file."""

    cipher: Transcription
    language: str = "auto"
    design: str = "auto"
    crib: str = ""
    seconds: float = limits.SEARCH_SECONDS
    locks: Mapping[str, str] = field(default_factory=dict)
    seed: int = 0
    controls: bool = False

    def __post_init__(self) -> None:
        if self.language not in ("auto", *LANGUAGES):
            raise OptionError("Choose a language from the list.")
        if not 1 <= (self.seconds or 0) <= limits.SEARCH_SECONDS:
            raise LimitError(f"A search may take from 1 to {limits.SEARCH_SECONDS} seconds.")
        if len(self.crib) > limits.CRIB_CHARACTERS:
            raise LimitError(f"The known words may have at most {limits.CRIB_CHARACTERS} characters.")
        if any(len(text) > limits.READING_CHARACTERS for text in self.locks.values()):
            raise LimitError(f"A code may stand for at most {limits.READING_CHARACTERS} characters.")


def parse_cipher(text: str | None, symbols: str) -> Transcription:
    if not text or text.isspace():
        raise InputError("Paste or upload a transcription first, or choose an example.")
    if len(text) > limits.CIPHER_CHARACTERS:
        raise LimitError(f"The text is longer than the limit of {limits.CIPHER_CHARACTERS:,} characters.")
    cipher = parse_transcription(text, "Your cipher", symbols)
    if len(cipher.symbols) > limits.CIPHER_SYMBOLS:
        raise LimitError(f"{len(cipher.symbols):,} symbols are past the limit of {limits.CIPHER_SYMBOLS:,}.")
    return cipher


class Search:
    solution: Solution
    """Once `run` has ended."""

    def __init__(self, job: Job) -> None:
        self.job, self.stop, self.shelf = job, Event(), Shelf()
        self.latest: Progress | None = None
        self.improvements: list[Progress] = []
        self.repair: Decryption | None = None

    def run(self) -> Iterator[None]:
        """Yields at once, and then whenever it is time to show how far it is."""
        with ThreadPoolExecutor(1) as thread:
            future = thread.submit(self._solve)
            deadline = monotonic() + limits.CONTROL_SECONDS
            try:
                yield
                while not wait([future], FRAME_SECONDS).done:
                    if self.job.controls and monotonic() > deadline:
                        self.stop.set()
                    yield
            except GeneratorExit:  # The visitor has left.
                self.stop.set()
                raise
        self.solution = future.result()

    def _solve(self) -> Solution:
        job = self.job
        return solve(
            job.cipher,
            job.language,
            job.design,
            key=Key.from_mapping(job.locks) if job.locks else None,
            crib=[job.crib] if job.crib else [],
            controls=job.controls,
            seed=job.seed,
            seconds=job.seconds,
            progress=self._note,
            stop=self.stop,
        )

    def _note(self, progress: Progress) -> None:
        if not self.improvements or progress.score > self.improvements[-1].score:
            self.improvements.append(progress)
        self.latest = progress
