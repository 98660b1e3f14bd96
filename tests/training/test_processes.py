"""Training in real processes: two at once, and one that is killed."""

import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import torch
from safetensors.torch import load_file

from copiale_hf.models.loading import load_model
from copiale_hf.training.recipe import load_recipe
from copiale_hf.training.running import train

TRAIN = Path(__file__).parents[2] / "train.py"


def test_two_processes_train_one_model(tiny, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    launch = [sys.executable, "-m", "accelerate.commands.launch", "--multi_gpu", "--num_processes", "2"]
    place = ["--main_process_ip", "127.0.0.1", "--main_process_port", str(port)]
    environment = os.environ | {"ACCELERATE_USE_CPU": "true", "GLOO_SOCKET_IFNAME": "lo"}
    done = subprocess.run(
        [*launch, *place, TRAIN, tiny("did")], env=environment, capture_output=True, text=True, timeout=400
    )
    assert done.returncode == 0, done.stderr
    record = json.loads((tmp_path / "run/training_run.json").read_text())
    assert (record["processes"], record["validation"]["lines"], record["finished"]) == (2, 4, True)
    assert len(list((tmp_path / "run/checkpoint-4").glob("rng_state_*.pth"))) == 2


def test_a_killed_run_is_usable_and_resumes_exactly(tiny, line_folder, tmp_path):
    data = [{"generate": {"texts": "random", "length": [2, 4]}}, {"dataset": str(line_folder()), "augment": 0.5}]
    recipe, run = tiny(steps=30, eval_steps=3, data=data), tmp_path / "run"
    threads = {"OMP_NUM_THREADS": str(torch.get_num_threads())}
    process = subprocess.Popen([sys.executable, TRAIN, recipe], env=os.environ | threads)
    while process.poll() is None and not any(run.glob("checkpoint-*")):
        time.sleep(0.01)
    process.kill()
    assert process.wait() < 0
    assert not (run / "checkpoint-30").exists()
    for folder in (run, *run.glob("checkpoint-*")):
        load_model(folder)
    runs = train(load_recipe(recipe)), train(load_recipe(recipe, [f"output={tmp_path / 'unbroken'}"]))
    for name in ("model.safetensors", "checkpoint-30/model.safetensors"):
        torch.testing.assert_close(*(load_file(folder / name) for folder in runs), atol=0, rtol=0)
