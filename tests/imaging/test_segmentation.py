import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from page_samples import sample_page, scaled, turned

from copiale_hf.imaging.opening import open_image
from copiale_hf.imaging.segmentation import find_lines

LENGTHS = (34, 34, 9, 34, 34, 34, 4, 34, 34, 20)


def assert_finds(image, true_lines, scale=1):
    """Each line is found in its turn, holds the middle of all its symbols, and little else."""
    found = find_lines(image, "auto")
    assert len(found) == len(true_lines)
    for line, truth in zip(found, true_lines, strict=True):
        boxes = truth.boxes * scale
        outline = np.array(line.strip.polygon, np.float32)
        assert all(
            cv2.pointPolygonTest(outline, tuple(middle), False) > 0 for middle in (boxes[:, :2] + boxes[:, 2:]) / 2
        )
        assert line.strip.width < np.ptp(boxes[:, ::2]) + 120 * scale


@pytest.mark.parametrize(
    "style",
    [
        {},
        {"skew": 8},
        {"skew": -3, "border": 4},
        {"pitch": 2.6, "curl": 1},
        {"facing": 9, "border": 1, "skew": 2, "binarised": True},
        {"facing": 18, "border": 2},
        {"open_book": True, "skew": -2, "curl": 0.5},
        {"wear": 1},
    ],
    ids=str,
)
def test_lines_are_found_in_reading_order(style):
    page = sample_page(LENGTHS, **style)
    assert_finds(page.image, page.lines)


@pytest.mark.parametrize("scale", [0.4, 3])
def test_resolution_does_not_matter(scale):
    page = sample_page(LENGTHS)
    assert_finds(scaled(page.image, scale), page.lines, scale)


def test_one_long_line_among_short_ones_stays_whole():
    page = sample_page((8,) * 8 + (50,) + (8,) * 8)
    assert_finds(page.image, page.lines)


def test_an_open_book_with_little_on_one_page():
    page = sample_page((30,) * 10 + (0,) * 6, open_book=True)
    assert_finds(page.image, page.lines[:10])


def test_light_writing_on_a_dark_page():
    page = sample_page(LENGTHS)
    assert_finds(~page.image, page.lines)


def test_a_ruled_page_and_an_underlined_heading():
    page = sample_page(LENGTHS)
    for underlined in (page.lines, page.lines[:1]):
        image = page.image.copy()
        for line in underlined:
            row = int(np.median(line.boxes[:, 3])) + 4
            image[row : row + 2, 30:-30] = 60
        assert_finds(image, page.lines)


def test_the_broken_edges_of_leaves_do_not_lengthen_the_lines():
    page = sample_page(LENGTHS)
    image = np.pad(page.image, ((0, 0), (0, 60)), "edge")
    right = max(line.boxes[:, 2].max() for line in page.lines)
    for top in range(0, len(image), 130):
        image[top : top + 100, right + 65 : right + 68] = 60
    assert_finds(image, page.lines)
    assert max(line.strip.box[2] for line in find_lines(image)) < right + 40


def test_a_caption_beyond_the_dark_border_is_ignored():
    page = sample_page(LENGTHS, border=4)
    image = np.pad(page.image, ((0, 90), (0, 0)), constant_values=255)
    cv2.putText(image, "Manuscript 44, folio 22v", (200, len(image) - 35), cv2.FONT_HERSHEY_SIMPLEX, 1.3, 0, 3)
    assert_finds(image, page.lines)


def test_a_crop_is_level_and_its_boxes_lead_back_to_the_page():
    page = np.full((900, 1200), 255, np.uint8)
    marks = [(x, round(y + x / 10)) for y in (200, 300, 400) for x in range(100, 1100, 40)]
    for mark in marks:
        cv2.circle(page, mark, 14, 0, 3)
    line = find_lines(page)[1]
    stats = cv2.connectedComponentsWithStats((line.image < 128).view(np.uint8))[2][1:]
    assert len(stats) == 25 and np.ptp(stats[:, 1]) <= 3
    boxes = np.array(line.strip.page_boxes([(x, y, x + w, y + h) for x, y, w, h, _ in sorted(stats.tolist())]))
    assert np.abs((boxes[:, :2] + boxes[:, 2:]) / 2 - marks[25:50]).max() <= 2


def test_a_neighbours_descender_is_painted_out():
    page = np.full((400, 1000), 255, np.uint8)
    for y in (100, 170, 240):
        for x in range(100, 900, 40):
            cv2.circle(page, (x, y), 14, 0, 3)
    cv2.line(page, (514, 100), (520, 150), 0, 3)
    line = find_lines(page)[1]
    assert (line.strip.cut(page)[:15] < 128).any()
    assert not (line.image[:15] < 128).any()


@pytest.mark.parametrize("shade", [0, 140, 255])
def test_an_empty_page_has_no_lines(shade):
    grain = np.random.default_rng(0).normal(shade, 5, (900, 700)).clip(0, 255).astype(np.uint8)
    assert find_lines(grain, "auto") == []
    assert find_lines(np.pad(grain, 60, constant_values=20), "auto") == []


def test_two_lines_are_a_page_even_if_one_is_short():
    page = sample_page((50, 8))
    assert_finds(
        page.image[40:-40], [type(line)(line.tokens, None, line.boxes - (0, 40, 0, 40)) for line in page.lines]
    )


def test_one_line_on_a_bordered_page_is_cut_out():
    (line,) = find_lines(sample_page((30,), border=5).image, "auto")
    assert np.median(line.image) > 200 and line.image.shape[0] < 130


@given(
    st.integers(8, 90), st.integers(8, 400), st.integers(0, 99), st.sampled_from([0.02, 0.3, 0.9]), st.integers(1, 9)
)
def test_any_blots_give_lines_that_lie_on_the_page(height, width, seed, share, size):
    blots = np.random.default_rng(seed).random((height // size + 1, width // size + 1)) > share
    image = (np.kron(blots, np.ones((size, size)))[:height, :width] * 255).astype(np.uint8)
    for line in find_lines(image):
        left, top, right, bottom = line.strip.box
        assert line.image.size and 0 <= left <= right <= width and 0 <= top <= bottom <= height


def test_every_real_line_is_a_line(shared_data):
    paths = [*shared_data.glob("copiale/lines/*/*.*g"), *shared_data.glob("other-scripts/*/lines/*.jpg")]
    assert len(paths) == 30
    for path in paths:
        line = open_image(path)
        with_margins = np.pad(line, 2 * len(line), constant_values=int(np.median(line)))
        for image in (line, scaled(line, 1 / 3), ~line):
            assert [found.image is image for found in find_lines(image, "auto")] == [True], path.name
        if "374r_0" not in path.name:  # A flourish beside a stamp: only its shape says that it is a line.
            assert len(find_lines(with_margins, "auto")) == 1, path.name


def test_the_real_copiale_page(shared_data):
    page = open_image(shared_data / "copiale/pages/44-top.png")
    for image in (page, turned(page, 3), turned(page, -3), scaled(page, 0.5)):
        widths = [line.strip.width / image.shape[1] for line in find_lines(image, "auto")]
        assert len(widths) == 4 and min(widths) > 0.85


def test_a_dense_slanted_page_with_a_border(shared_data):
    lines = find_lines(open_image(shared_data / "other-scripts/ramanacoil-page.png"), "auto")
    whole = [line.strip for line in lines if line.strip.width > 2600]
    assert len(whole) == 18 and len(lines) <= 21
    assert all(strip.box[0] > 250 and strip.box[2] < 3400 for strip in whole)
    assert np.diff([strip.baseline[0][1] for strip in whole]).min() > 80
