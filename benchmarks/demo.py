"""How long the demo takes to answer once it is warm, through the HTTP API that its page uses."""

import html
import os
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Barrier

from gradio_client import Client, handle_file
from PIL import Image
from rapidfuzz.process import extractOne

from copiale_hf.demo import examples
from copiale_hf.synthesis import LineGenerator, SynthesisSettings

EXAMPLES = Path(__file__).parents[1] / "examples"


@contextmanager
def running_demo(environment: Mapping[str, str] | None = None) -> Iterator[str]:
    """The address of `copiale demo`, in a process of its own."""
    variables = os.environ | dict(environment or {})
    command = [sys.executable, "-m", "copiale_hf", "demo"]
    with subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = next(filter(None, (re.search(r"http://\S+", line) for line in server.stdout)), None)
            if not address:
                raise RuntimeError("the demo did not start")
            yield address[0].rstrip("/")
        finally:
            server.terminate()


def visitor(url: str) -> closing[Client]:
    return closing(Client(url, verbose=False, analytics_enabled=False, download_files=False))


def read_scan(client: Client, scan: Path) -> str:
    """The plaintext of its first line."""
    return _shown(client.predict(handle_file(scan), api_name="/read"), "plaintext")


def search(
    client: Client, cipher: str, language: str = "auto", design: str = "auto", symbols: str = "auto", seconds: int = 20
) -> tuple[object, ...]:
    """What the page is sent when the search has ended."""
    return client.predict(cipher, language, design, symbols, "", seconds, api_name="/solve")


def break_cipher(client: Client, cipher: str) -> str:
    """The verdict, with neither the language nor the design given."""
    return _shown(search(client, cipher), "badge verdict").lower()


def time_answers(url: str, repeats: int = 5) -> dict[str, float]:
    """Median seconds from sending each input to holding the finished answer."""
    with TemporaryDirectory() as folder, visitor(url) as client:
        (line,) = _write_lines(Path(folder), 1)
        ciphers = {
            "the demo's first example cipher": examples.numbers_cipher(),
            "examples/unknown-cipher.txt": (EXAMPLES / "unknown-cipher.txt").read_text("utf-8"),
        }
        timings = {
            "a line": _median_seconds(lambda: bool(read_scan(client, line)), repeats),
            "examples/page.jpg": _median_seconds(lambda: bool(read_scan(client, EXAMPLES / "page.jpg")), repeats),
        }
        return timings | {
            name: _median_seconds(lambda cipher=cipher: break_cipher(client, cipher) == "solved", repeats)
            for name, cipher in ciphers.items()
        }


def time_visitors(url: str, count: int = 10) -> tuple[list[float], int]:
    """Each sends a line of their own at the same moment. Their waits, and how many were given their own text."""
    with TemporaryDirectory() as folder, ThreadPoolExecutor(count) as threads:
        lines = _write_lines(Path(folder), count)
        everyone_is_in = Barrier(count, timeout=120)

        def visit(scan: Path) -> tuple[float, bool]:
            with visitor(url) as client:
                everyone_is_in.wait()
                started = time.perf_counter()
                text = read_scan(client, scan)
                return time.perf_counter() - started, extractOne(text, lines)[2] == scan

        waits, own = zip(*threads.map(visit, lines), strict=True)
    return list(waits), sum(own)


def table(url: str) -> str:
    rows = [f"| {name} | {seconds:.2f} s |" for name, seconds in time_answers(url).items()]
    waits, own = time_visitors(url)
    rows.append(
        f"| {len(waits)} visitors' lines at once, {own} given their own text: the longest wait | {max(waits):.2f} s |"
    )
    return "\n".join(["| the demo, once warm | time |", "|---|---|", *rows])


def _write_lines(folder: Path, count: int) -> dict[Path, str]:
    """Each file has the same name, and a text of its own."""
    generator, lines = LineGenerator(SynthesisSettings("clean", length=(45, 45))), {}
    for number in range(count):
        line, path = generator.line(number), folder / str(number) / "line.png"
        path.parent.mkdir()
        Image.fromarray(line.image).save(path)
        lines[path] = line.plaintext
    return lines


def _shown(outputs: tuple[object, ...], css_class: str) -> str:
    page = "".join(output for output in outputs if isinstance(output, str))
    found = re.search(rf'class="{css_class}[^>]*>([^<]*)<', page)
    if not found:
        raise RuntimeError(f"the demo answered: {re.sub('<[^>]*>', '', page)[:200]}")
    return html.unescape(found[1])


def _median_seconds(answers_well: Callable[[], bool], repeats: int) -> float:
    """The first call only warms up."""
    seconds = []
    for _ in range(1 + repeats):
        started = time.perf_counter()
        if not answers_well():
            raise RuntimeError("the demo's answer was empty or unsolved, so its time means nothing")
        seconds.append(time.perf_counter() - started)
    return statistics.median(seconds[1:])


if __name__ == "__main__":
    with running_demo() as address:
        print(table(address))
