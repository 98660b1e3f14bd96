"""What the benchmarks share: options, test sets, tables, timers, and the record that the cards quote."""

import argparse
import json
import os
import platform
import re
import subprocess
import sys
import timeit
from pathlib import Path

from copiale_hf.data.sources import is_packed, open_rows
from copiale_hf.data.synthetic import build_dataset
from copiale_hf.evaluation.evaluating import evaluate
from copiale_hf.evaluation.systems import Method
from copiale_hf.files import ASSETS, write_text
from copiale_hf.synthesis import SynthesisSettings

RESULTS = ASSETS / "results.json"
MODELS = {"key": "copiale-crnn", "two-stage": "copiale-seq2seq", "direct": "copiale-did", "seq2seq": "copiale-seq2seq"}
# A child inherits its parent's peak memory, so a job is started from this small process.
_LAUNCHER = """import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run([sys.executable, *sys.argv[1:]], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def parser(description):
    options = argparse.ArgumentParser(description=description)
    options.add_argument("--data", type=Path, default=Path("../shared/data"), help="the research data")
    options.add_argument("--work", type=Path, default=Path("runs/benchmarks"), help="for test sets and trained models")
    return options


def table(title, header, rows):
    print(f"\n## {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def hardware():
    described = Path("/proc/cpuinfo").read_text() if Path("/proc/cpuinfo").exists() else ""
    name = re.search(r"model name\s*: (.*)", described)
    return f"{os.cpu_count()} cores of an {name[1] if name else platform.machine()}"


def synthetic_test_set(options, name, lines, as_published=False):
    """The first test lines of a dataset, built once. `as_published`: the font and the paper's degradations."""
    folder = options.work / "sets" / f"{name}-{lines}{'-paper' * as_published}"
    if not (folder / "README.md").exists():
        font = str(options.data / "copiale" / "CopialeV2.ttf")
        settings = SynthesisSettings("paper", font) if as_published else None
        total = lines if name == "novalis" else 10 * lines
        build_dataset(name, folder, data=options.data, lines=total, splits=["test"], settings=settings)
    return folder


def rows_of(dataset):
    return list(open_rows(dataset, "test" if is_packed(dataset) else None))


def scores(dataset, method):
    """By kind of text, as `copiale evaluate` reports them."""
    return evaluate(dataset, [Method(method)]).report["systems"][0]["scores"]


def values(report):
    return {name: estimate["value"] for name, estimate in report["metrics"].items()}


def record(dataset, description, scores_by_method):
    """Put these figures in place of the dataset's earlier ones."""
    kept = json.loads(RESULTS.read_text())["results"] if RESULTS.exists() else []
    results = [result for result in kept if result["dataset"] != dataset]
    for method, reports in scores_by_method.items():
        measured = {name: value for report in reports.values() for name, value in values(report).items()}
        results.append(
            {
                "model": MODELS[method],
                "method": method,
                "dataset": dataset,
                "description": description,
                "lines": reports["plaintext"]["lines"],
                "metrics": {name: round(measured[name], 4) for name in ("cer", "ser", "wer") if name in measured},
            }
        )
    results.sort(key=lambda result: result["dataset"])
    write_text(RESULTS, json.dumps({"version": 1, "hardware": hardware(), "results": results}, indent=1) + "\n")


def run_command(*words):
    """Seconds and peak megabytes of a Python process with these arguments."""
    done = subprocess.run([sys.executable, "-c", _LAUNCHER, *map(str, words)], capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr)
    seconds, kilobytes = map(float, done.stdout.split())
    return seconds, kilobytes / 1024


def best_seconds(work, repeats=3):
    """The least of some runs, after one that warms up."""
    work()
    return min(timeit.repeat(work, repeat=repeats, number=1))
