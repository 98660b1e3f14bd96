"""The staged Space, in a new environment that has what its requirements.txt installs and nothing else."""

import os
import socket
import subprocess
import sys
import time
import venv
from importlib import metadata

import httpx
import pytest
from huggingface_hub import SpaceCard
from packaging.requirements import Requirement

from copiale_hf.hub.space_repository import stage_space


@pytest.fixture(scope="module")
def space(tmp_path_factory):
    return stage_space("org/copiale-demo", tmp_path_factory.mktemp("space")).folder


def distributions(requirements):
    """What pip would install for these."""
    pending, found = list(map(Requirement, requirements)), {}
    while pending:
        requirement = pending.pop()
        distribution = metadata.distribution(requirement.name)
        assert requirement.specifier.contains(distribution.version, prereleases=True)
        for extra in ("", *requirement.extras):
            if (distribution.name, extra) not in found:
                found[distribution.name, extra] = distribution
                needed = map(Requirement, distribution.requires or ())
                pending += [each for each in needed if not each.marker or each.marker.evaluate({"extra": extra})]
    return found.values()


def borrowing_environment(folder, requirements):
    """Links to the installed distributions spare the test gigabytes of downloads."""
    venv.create(folder, symlinks=True)
    (packages,) = folder.glob("lib/*/site-packages")
    for distribution in distributions(requirements):
        for name in {
            line.partition(",")[0].partition("/")[0] for line in distribution.read_text("RECORD").splitlines()
        }:
            if not (packages / name).exists():
                (packages / name).symlink_to(distribution.locate_file(name))
    return folder / "bin" / "python"


def test_the_card_names_the_versions_that_run_here(space):
    card = SpaceCard.load(space / "README.md").data
    assert (card.sdk, card.sdk_version) == ("gradio", metadata.version("gradio")) and (space / card.app_file).is_file()
    assert card.python_version == "{}.{}".format(*sys.version_info) and len(card["short_description"]) <= 60
    requirements = (space / "requirements.txt").read_text()
    assert f"gradio=={card.sdk_version}\n" in requirements and "copiale" not in requirements and "+" not in requirements


def test_the_pins_leave_room_for_gradios_extras(space):
    ours = map(Requirement, (space / "requirements.txt").read_text().split())
    pins = {each.name: bound.version for each in ours for bound in each.specifier if bound.operator == "=="}
    assert {"torch", "transformers", "numba"} <= pins.keys()
    for needed in map(Requirement, metadata.requires("gradio")):
        assert needed.name not in pins or pins[needed.name] in needed.specifier, needed


def test_the_space_starts_without_the_package(space, tmp_path):
    python = borrowing_environment(tmp_path / "venv", (space / "requirements.txt").read_text().split())
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    environment |= {"GRADIO_SERVER_NAME": "127.0.0.1", "GRADIO_SERVER_PORT": str(port)}
    environment |= {"GRADIO_ANALYTICS_ENABLED": "False", "TMPDIR": str(tmp_path)}
    outside = subprocess.run([python, "-c", "import copiale_hf"], cwd=tmp_path, env=environment, capture_output=True)
    assert b"No module named 'copiale_hf'" in outside.stderr
    log = tmp_path / "log"
    with log.open("w") as output:
        app = subprocess.Popen([python, "app.py"], cwd=space, env=environment, stdout=output, stderr=output)
    try:
        config = wait_for(f"http://127.0.0.1:{port}/config", app, log)
    finally:
        app.kill()
        app.wait()
    tabs = [component["props"]["label"] for component in config["components"] if component["type"] == "tabitem"]
    assert {"Read", "Break a cipher", "Encipher"} <= set(tabs) and "Traceback" not in log.read_text()


def wait_for(address, app, log):
    for _ in range(3000):
        assert app.poll() is None, log.read_text()
        try:
            return httpx.get(address, trust_env=False, timeout=120).json()
        except httpx.ConnectError:
            time.sleep(0.2)
    pytest.fail(f"the Space did not start: {log.read_text()}")
