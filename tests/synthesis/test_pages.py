import numpy as np
import pytest
from page_samples import generator, sample_page

from copiale_hf.errors import LimitError
from copiale_hf.synthesis.pages import PageGenerator


def test_a_page_depends_only_on_its_index():
    first, again, second = (PageGenerator(generator(), lines=3).page(index) for index in (0, 0, 1))
    assert np.array_equal(first.image, again.image)
    assert first.lines[0].tokens != second.lines[0].tokens
    assert [line.plaintext for line in first.lines] == [generator().key.decipher(line.tokens) for line in first.lines]
    assert len(first.lines) == 3


def test_the_true_boxes_hold_the_ink_of_a_turned_and_curled_page():
    page = sample_page(skew=6, curl=1, wear=0)
    boxed = np.zeros(page.image.shape, bool)
    for left, top, right, bottom in np.concatenate([line.boxes for line in page.lines]):
        boxed[top : bottom + 1, left : right + 1] = True
    assert boxed[page.image < 128].mean() > 0.99 and boxed.mean() < 0.4


def test_too_many_lines_are_refused():
    with pytest.raises(LimitError, match="100 lines"):
        PageGenerator(generator(), lines=101)
