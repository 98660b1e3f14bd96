"""Reading, generating and training against their yardsticks, in one run."""

import time
from unittest.mock import patch

import cv2
import torch
from common import best_seconds

import copiale_hf
from copiale_hf.synthesis import LineGenerator, SynthesisSettings
from copiale_hf.training.recipe import load_recipe
from copiale_hf.training.running import train
from copiale_hf.training.trainer import RecipeTrainer

PAPER_LINE = (1, 64, 800)


@torch.inference_mode()
def lines_a_second(run):
    """Of a `paper` preset, at the batch size that suits it best."""
    batches = (torch.rand(size, *PAPER_LINE) for size in (1, 4, 16))
    return max(len(batch) / best_seconds(lambda batch=batch: run(batch), 2) for batch in batches)


def reading(inputs):
    crnn = copiale_hf.CopialeCrnnForCTC(copiale_hf.CopialeCrnnConfig.from_preset("paper")).eval()
    did = copiale_hf.CopialeDidForDecryption(copiale_hf.CopialeDidConfig.from_preset("paper")).eval()
    forward = lines_a_second(crnn)
    for name, files in inputs.items():
        lines = copiale_hf.read(files).lines
        characters = round(sum(len(line.plaintext) for line in lines) / len(lines))
        length = {"min_new_tokens": characters, "max_new_tokens": characters}
        emitting = lines_a_second(lambda batch, length=length: did.generate(pixel_values=batch, **length))
        for method, yardstick in (("key", forward), ("two-stage", forward), ("direct", emitting)):
            ours = len(files) / best_seconds(lambda files=files, method=method: copiale_hf.read(files, method=method))
            yield name, method, f"{ours:.0f}", f"{yardstick:.1f}", f"{ours / yardstick:.1f}"


def generating(data):
    threads = cv2.getNumThreads()
    cv2.setNumThreads(0)
    for name, settings in (
        ("default, 30 to 56 characters", SynthesisSettings()),
        ("default, 12 to 40 characters", SynthesisSettings(length=(12, 40))),
        ("paper", SynthesisSettings("paper", str(data / "copiale/CopialeV2.ttf"))),
    ):
        generator, rates = LineGenerator(settings), []
        for first in (0, 1000, 2000):
            start = time.perf_counter()
            for number in range(first, first + 1000):
                generator.line(number)
            rates.append(1000 / (time.perf_counter() - start))
        yield name, f"{rates[0]:.0f}", f"{rates[-1]:.0f}"
    cv2.setNumThreads(threads)


def training(work, steps=120, warm=40):
    """The trainer's own clock, with each model's default recipe."""
    fetch = RecipeTrainer.get_batch_samples
    for model in ("crnn", "seq2seq", "did"):
        spans = []

        def timed_fetch(*arguments, spans=spans):
            start, batches = time.perf_counter(), fetch(*arguments)
            spans.append((start, time.perf_counter()))
            return batches

        with patch.object(RecipeTrainer, "get_batch_samples", timed_fetch):
            train(load_recipe(model, [f"steps={steps}", "validation_lines=1", f"output={work / model}"]))
        total, waited = spans[-1][1] - spans[warm - 1][1], sum(end - start for start, end in spans[warm:])
        yield model, f"{total / len(spans[warm:]):.3f}", f"{waited / total:.0%}"
