"""Every feature through every interface, on a usual input and on one ten times as large, with peak memory."""

from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import demo
import numpy as np
import throughput
from common import best_seconds, parser, run_command, table
from transformers import pipeline

import copiale_hf
import copiale_hf.reading
from copiale_hf.ciphers import copiale_key
from copiale_hf.files import write_text
from copiale_hf.language import load_language, read_corpus
from copiale_hf.solver.synthetic import invent_cipher

EXAMPLES = Path(__file__).parents[1] / "examples"
SIZES = (1, 10)
PAGES, LINES, DIGITS, CORPUS_CHARACTERS = 2, 100, 3000, 100_000


def copiale(*words):
    return run_command("-m", "copiale_hf", *words)


class Inputs:
    """Made afresh from held-out text, with a seed that nothing else uses."""

    def __init__(self, data, work, size):
        self.data, self.folder, self.size = data, work / str(size), size
        self.rng = np.random.default_rng(4711 + size)

    def text(self, language):
        return " ".join(read_corpus([self.data / "corpora" / language])["test"])

    def saved(self, name, text):
        write_text(self.folder / name, text)
        return self.folder / name

    def generated(self, name, count, *options):
        copiale("synth", "--seed", 4711, "--count", count * self.size, *options, "-o", self.folder / name)
        return self.folder / name

    @cached_property
    def pages(self):
        return self.generated("pages", PAGES, "--pages")

    @cached_property
    def lines(self):
        return self.generated("lines", LINES)

    @cached_property
    def transcription(self):
        text, key = self.text("de"), copiale_key()
        lines = (key.encipher(text[50 * n : 50 * n + 50], self.rng) for n in range(LINES * self.size))
        return self.saved("transcription.txt", "\n".join(map(" ".join, lines)))

    @cached_property
    def cipher(self):
        text = load_language("it", True).normalize(self.text("it"))
        return self.saved("cipher.txt", invent_cipher(text, "variable", DIGITS * self.size, self.rng, 30).text)

    @cached_property
    def corpus(self):
        text = "\n".join(read_corpus([self.data / "corpora/en"])["train"])
        return self.saved("corpus.txt", text[: CORPUS_CHARACTERS * self.size])


def images(folder):
    return sorted(str(file) for file in folder.rglob("*") if file.suffix in (".png", ".jpg"))


def command_line(sizes):
    jobs = {
        **{
            f"read --method {method}, {PAGES} pages": lambda i, m=method: ["read", *images(i.pages), "--method", m]
            for method in ("key", "two-stage", "direct")
        },
        f"read, {LINES} lines": lambda i: ["read", i.lines],
        f"read --format html, {PAGES} pages": lambda i: ["read", *images(i.pages), "--format", "html"],
        f"decrypt, {LINES} lines": lambda i: ["decrypt", i.transcription],
        f"decrypt --method seq2seq, {LINES} lines": lambda i: ["decrypt", i.transcription, "--method", "seq2seq"],
        f"solve, {DIGITS:,} digits, no options": lambda i: ["solve", i.cipher],
        f"lm, {CORPUS_CHARACTERS:,} characters": lambda i: ["lm", i.corpus, "-o", i.folder / "language.npz"],
        f"synth, {LINES} lines": lambda i: ["synth", "--count", LINES * i.size, "-o", i.folder / "synth"],
        f"dataset build, {LINES} lines": lambda i: [
            *("dataset", "build", "toy", "--text", "de", "--lines", LINES * i.size, "-o", i.folder / "built")
        ],
        f"dataset convert, {LINES} lines": lambda i: ["dataset", "convert", i.lines, "-o", i.folder / "packed"],
        f"evaluate, {LINES} lines": lambda i: ["evaluate", i.lines],
        f"audit, {LINES} lines": lambda i: ["audit", i.lines],
        f"publish --dry-run, {LINES} lines": lambda i: [
            *("publish", "--org", "org", "--dry-run", "--lines", LINES * i.size, "-o", i.folder / "hub")
        ],
    }
    for name, words in jobs.items():
        runs = [copiale(*words(inputs)) for inputs in sizes]
        yield name, *(f"{seconds:.1f} s, {megabytes:.0f} MB" for seconds, megabytes in runs)


def python(sizes):
    decipher = {kind: pipeline("decipher", model=copiale_hf.bundled_path(kind)) for kind in copiale_hf.models.KINDS}
    jobs = {
        f"`read`, {PAGES} pages": lambda i: copiale_hf.read(images(i.pages)),
        f"`read`, {LINES} lines": lambda i: copiale_hf.read(images(i.lines)),
        f"pipeline, recogniser, {LINES} lines": lambda i: decipher["copiale-crnn"](images(i.lines)),
        f"pipeline, direct, {LINES} lines": lambda i: decipher["copiale-did"](images(i.lines)),
        f"pipeline, decrypter, {LINES} lines": lambda i: decipher["copiale-seq2seq"](i.transcription.read_text()),
        f"`decrypt`, {LINES} lines": lambda i: str(copiale_hf.decrypt(i.transcription.read_text())),
        f"`solve`, {DIGITS:,} digits, language and design given": lambda i: copiale_hf.solve(
            i.cipher.read_text(), language="it", design="variable"
        ),
    }
    for name, job in jobs.items():
        yield name, *(f"{best_seconds(lambda i=inputs, job=job: job(i), 1):.2f} s" for inputs in sizes)


def starting(work):
    write_text(work / "short.txt", "SmallPi a^^ 3")
    imports = "import torch, cv2, numba; from transformers import AutoProcessor, GenerationMixin, PreTrainedModel"
    for name, words in {
        "`copiale --help`": ["-m", "copiale_hf", "--help"],
        "`copiale decrypt`, three symbols": ["-m", "copiale_hf", "decrypt", work / "short.txt"],
        "`copiale solve --language it --design variable --seconds 0.01`": [
            *("-m", "copiale_hf", "solve", EXAMPLES / "unknown-cipher.txt"),
            *("--language", "it", "--design", "variable", "--seconds", "0.01"),
        ],
        "`copiale read`, one page": ["-m", "copiale_hf", "read", EXAMPLES / "page.jpg"],
        "importing torch, transformers, numba and OpenCV alone": ["-c", imports],
    }.items():
        seconds, megabytes = min(run_command(*words) for _ in range(3))
        yield name, f"{seconds:.2f} s", f"{megabytes:.0f} MB"


def main():
    options = parser(__doc__)
    names = ("reading", "starting", "commands", "python", "generating", "training", "demo")
    options.add_argument("--only", choices=names, action="append")
    options = options.parse_args()
    with TemporaryDirectory() as folder:
        work, chosen = Path(folder), options.only or names
        sizes, larger = [Inputs(options.data, work, size) for size in SIZES], ["Usual", "Ten times as much"]
        if "reading" in chosen:
            files = {
                "real scans": 10 * images(options.data / "copiale/lines/test"),
                "generated": images(sizes[0].lines),
            }
            header = ["Lines", "Method", "Lines a second", "The `paper` preset's", "Ratio"]
            table("Reading, from files to plaintext", header, throughput.reading(files))
        if "starting" in chosen:
            table("Starting", ["Command", "Time", "Peak memory"], starting(work))
        if "commands" in chosen:
            table("The command line, start included", ["Command", *larger], command_line(sizes))
        if "python" in chosen:
            table("Python, once warm", ["Call", *larger], python(sizes))
        if "generating" in chosen:
            header = ["Preset", "The first thousand", "The third thousand"]
            table("Generated lines a second, on one core", header, throughput.generating(options.data))
        if "training" in chosen:
            table("Training", ["Recipe", "Seconds a step", "Waiting for data"], throughput.training(work))
    if "demo" in chosen:
        with demo.running_demo() as address:
            print(f"\n## The demo\n\n{demo.table(address)}")


if __name__ == "__main__":
    main()
