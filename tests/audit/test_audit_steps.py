from functools import cache
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from copiale_hf.audit.alignment import NO_INK_COST, NONE, align
from copiale_hf.audit.cuts import cut_line
from copiale_hf.audit.features import FeatureSpace, crop
from copiale_hf.audit.levelling import HEIGHT, MIDDLE, LevelLine, level_lines
from copiale_hf.audit.neighbours import References
from copiale_hf.audit.pairing import pair_lines
from copiale_hf.audit.spans import find_spans


@pytest.mark.parametrize(("slant", "slope"), [(0.0, 0.03), (0.5, -0.02)])
def test_strokes_come_out_level_and_upright(slant, slope):
    image = np.full((140, 900), 230, np.uint8)
    for x in range(60, 840, 24):
        y = round(70 + slope * (x - 450))
        cv2.line(image, (round(x - 15 * slant), y + 15), (round(x + 15 * slant), y - 15), 30, 4)
    (line,) = level_lines([image])
    _, _, boxes, centres = cv2.connectedComponentsWithStats((line.darkness > 127).view(np.uint8))
    assert len(boxes) - 1 == 33
    assert np.abs(centres[1:, 1] - MIDDLE).max() < 2.5
    assert (boxes[1:, 3] > 4 * boxes[1:, 2]).all()


def test_cuts_fall_in_gaps_and_thin_joins_and_a_dot_keeps_to_its_glyph():
    darkness = np.zeros((HEIGHT, 120), np.uint8)
    for left in (10, 30, 70):
        darkness[MIDDLE - 10 : MIDDLE + 10, left : left + 16] = 255
    darkness[MIDDLE, 26:30] = 255
    darkness[MIDDLE - 20 : MIDDLE - 13, 75:82] = 255
    line = cut_line(LevelLine(darkness, 0, 1), glyph_width=50, keep_marks=True)
    severed = dict(zip(line.boxes[:, 0].tolist(), line.severed[:-1], strict=True))
    assert severed.pop(10) == severed.pop(70) == 0
    assert 0 < severed.pop(26) < min(severed.values(), default=1) / 10
    assert line.boxes[-1, 1] == MIDDLE - 20
    assert cut_line(LevelLine(darkness, 0, 1), glyph_width=50, keep_marks=False).boxes[-1, 1] == MIDDLE - 10


def test_a_glyph_is_64_components_and_five_measurements(written):
    crops = crop(find_spans(cut_line(level_lines([written[0][0]])[0], 18, True), 18))
    assert FeatureSpace.fit(crops).project(crops).shape == (len(crops.pictures), 64 + 5)


@given(st.integers(0, 5), st.integers(0, 6), st.integers(0, 10**6))
def test_alignment_is_the_cheapest_and_uses_everything_once(tokens, pieces, seed):
    rng = np.random.default_rng(seed)
    runs = [(start, end) for start in range(pieces) for end in range(start + 1, min(start + 3, pieces) + 1)]
    starts, ends = np.array(runs, np.int64).reshape(-1, 2).T.copy()
    match, stray = rng.uniform(0, 20, (tokens, len(runs))), rng.uniform(0, 9, len(runs))

    @cache
    def cheapest(token, piece):
        options = [NO_INK_COST + cheapest(token + 1, piece)] if token < tokens else []
        for span in np.flatnonzero(starts == piece):
            options.append(stray[span] + cheapest(token, ends[span]))
            options += [match[token, span] + cheapest(token + 1, ends[span])] if token < tokens else []
        return min(options, default=0)

    spans = SimpleNamespace(starts=starts, ends=ends, line=SimpleNamespace(areas=range(pieces)))
    found = align(spans, match, stray, np.zeros(tokens, bool))
    paid = sum(NO_INK_COST if s == NONE else stray[s] if t == NONE else match[t, s] for t, s in found.steps)
    assert found.cost == pytest.approx(cheapest(0, 0)) == paid
    assert [t for t, _ in found.steps if t != NONE] == list(range(tokens))
    assert [piece for _, s in found.steps if s != NONE for piece in range(*runs[s])] == list(range(pieces))


@given(st.integers(2, 40), st.integers(0, 10**6))
def test_neighbours_are_the_nearest_that_are_not_left_out(count, seed):
    rng = np.random.default_rng(seed)
    features, labels, left_out = rng.normal(size=(count, 4)), rng.integers(3, size=count), rng.random(count) < 0.3
    query = rng.normal(size=(1, 4))
    votes = References(features, labels, np.ones(count, bool), 3, count).vote(query, left_out)
    nearest = [glyph for glyph in np.linalg.norm(features - query, axis=1).argsort() if not left_out[glyph]][:7]
    assert votes.neighbours[0].tolist() == nearest + [-1] * (7 - len(nearest))
    assert set(np.flatnonzero(votes.shares[0])) == set(labels[nearest])


def test_lines_without_a_partner_are_passed_over():
    assert pair_lines(5, 4, lambda image, line: 1 if "xabde"[image] == "abcd"[line] else -1) == [(1, 0), (2, 1), (3, 3)]
