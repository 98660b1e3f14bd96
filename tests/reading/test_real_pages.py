"""Whole pages through the shipped model."""

from pathlib import Path

import cv2
import numpy as np
import pytest
from page_samples import sample_page, save, scaled, turned
from PIL import Image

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


@pytest.mark.parametrize("is_show_through", [False, True])
def test_faded_lines_are_read_in_their_place_and_show_through_is_not(is_show_through):
    dark, pale = sample_page(wear=0), sample_page(wear=0, seed=1)
    width, paper = min(dark.image.shape[1], pale.image.shape[1]), np.median(dark.image)
    faded = (paper + 0.25 * (pale.image - np.median(pale.image))).astype(np.uint8)
    parts = dark.image, faded[:, ::-1] if is_show_through else faded, dark.image
    page = np.vstack([np.pad(part, ((0, 0), (0, 2 * width - part.shape[1])), "median") for part in parts])
    truths = [line.transcription for line in dark.lines + pale.lines * (not is_show_through) + dark.lines]
    read = [line.transcription for line in copiale_hf.read(page).lines]
    assert len(read) == len(truths)
    assert score(read, truths, "transcription")["ser"] < 0.05


def test_a_real_page_reads_like_its_cropped_lines(shared_data, tmp_path):
    truth = shared_data / "copiale/pages/44-top.txt"
    page = open_image(truth.with_suffix(".png"))
    cropped = cer(sorted(shared_data.glob("copiale/lines/test/44-*.png")), truth)
    for source in (page, turned(page, 3), scaled(page, 0.5), save(tmp_path / "page.pdf", page, resolution=300)):
        assert cer(source, truth) <= cropped + 0.015


def test_two_real_lines_upside_down_are_turned_and_not_read_as_they_lie(shared_data):
    truth = shared_data / "copiale/pages/44-top.txt"
    page = np.rot90(open_image(truth.with_suffix(".png"))[130:660], 2)
    read = [line.plaintext for line in copiale_hf.read(page).lines]
    assert score(read, truth.read_text("utf-8").splitlines()[:2])["cer"] < 0.1


def test_a_whole_page_of_real_lines_with_a_border_and_a_catchword(shared_data, tmp_path):
    squashed = map(open_image, sorted(shared_data.glob("copiale/lines/train/*.jpg")))
    lines = [cv2.resize(line, (1700, 130), interpolation=cv2.INTER_AREA) for line in squashed]
    catchword = np.pad(lines[0][:, 200:450], ((0, 0), (1450, 0)), constant_values=255)
    paper = np.pad(np.vstack([*lines, *lines, catchword]), 90, constant_values=255)
    scan = save(tmp_path / "page.pdf", np.pad(turned(paper, -3), 60, constant_values=25))
    read = [line.plaintext for line in copiale_hf.read(scan).lines]
    assert len(read) == 17 and read[-1]
    assert score(read[:16], [line.plaintext for line in copiale_hf.read(lines).lines] * 2)["cer"] < 0.03


def test_ordinary_kinds_of_image_read_like_the_clean_one(copiale, shared_data, tmp_path):
    line = open_image(shared_data / "copiale/lines/test/44-2.png")
    grey, exif = Image.fromarray(line), Image.Exif()
    exif[0x0112] = 6
    ink_alone = Image.merge("LA", [Image.fromarray(line * 0), Image.fromarray(~line)])
    images = {
        "0 clean.png": grey,
        "rgb ä & 'ß' [1].png": grey.convert("RGB"),
        "palette.png": grey.convert("RGB").quantize(16),
        "1-bit.png": Image.fromarray(line > 127),
        "16-bit.tif": Image.fromarray(line.astype(np.uint16) * 257),
        "cmyk.jpg": grey.convert("CMYK"),
        "transparent.png": ink_alone.convert("RGBA"),
        "grey and alpha.png": ink_alone,
        "light on dark.png": Image.fromarray(~line),
        "a third.png": Image.fromarray(scaled(line, 1 / 3)),
        "three times.tif": Image.fromarray(scaled(line, 3)),
        "margins.tif": Image.fromarray(np.pad(line, 700, constant_values=255)),
    }
    for name, image in images.items():
        image.save(tmp_path / name)
    Image.fromarray(np.rot90(line)).save(tmp_path / "turned.jpg", exif=exif)
    outcome = copiale("read", tmp_path)
    clean, *others = outcome.out.splitlines()
    assert (outcome.code, outcome.err, len(others)) == (0, "", 12)
    truth = (shared_data / "copiale/pages/44-top.txt").read_text("utf-8").splitlines()[1]
    assert score([clean], [truth])["cer"] < 0.1
    assert max(score([other], [clean])["cer"] for other in others) < 0.07


def test_another_script_is_flagged_and_not_returned_as_german(copiale, shared_data):
    outcome = copiale("read", shared_data / "other-scripts/ramanacoil-page.png")
    assert outcome.out == "" and "not in the script" in outcome.err
