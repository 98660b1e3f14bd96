"""Whole pages through the shipped model."""

from pathlib import Path

import numpy as np
import pytest
from page_samples import save, scaled, turned

import copiale_hf
from copiale_hf.evaluation.metrics import score
from copiale_hf.imaging.opening import open_image

EXAMPLES = Path(__file__).parents[2] / "examples"


def cer(source, truth):
    return score([copiale_hf.read(source).render()], [truth.read_text("utf-8")])["cer"]


def test_the_example_page_is_read(copiale):
    outcome = copiale("read", EXAMPLES / "page.jpg")
    assert (outcome.code, outcome.err) == (0, "")
    assert score([outcome.out], [(EXAMPLES / "page.txt").read_text("utf-8")])["cer"] < 0.02


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_a_page_is_read_any_way_up_and_its_boxes_stay_on_the_ink(quarters):
    page = open_image(EXAMPLES / "page.jpg")
    upright, other = copiale_hf.read([page, np.rot90(page, quarters)]).pages
    assert [line.plaintext for line in other.lines] == [line.plaintext for line in upright.lines]
    assert np.abs(other.crops()[2].astype(int) - upright.crops()[2]).mean() < 6


def test_a_real_page_reads_like_its_cropped_lines(shared_data, tmp_path):
    truth = shared_data / "copiale/pages/44-top.txt"
    page = open_image(truth.with_suffix(".png"))
    cropped = cer(sorted(shared_data.glob("copiale/lines/test/44-*.png")), truth)
    for source in (page, turned(page, 3), scaled(page, 0.5), save(tmp_path / "page.pdf", page, resolution=300)):
        assert cer(source, truth) <= cropped + 0.015


def test_another_script_is_flagged_and_not_returned_as_german(copiale, shared_data):
    outcome = copiale("read", shared_data / "other-scripts/ramanacoil-page.png")
    assert outcome.out == "" and "not in the script" in outcome.err
