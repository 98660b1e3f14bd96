from pathlib import Path

import numpy as np
import pytest
from page_samples import save
from PIL import Image

from copiale_hf.errors import InputError
from copiale_hf.imaging.sources import list_sources

PAPER = np.full((20, 30), 255, np.uint8)


def names(inputs):
    return [Path(source.file).name for source in list_sources(inputs)]


def test_a_folder_is_read_in_natural_order_without_its_other_files(tmp_path):
    for name in ("p10.png", "P9.JPG", "p9a.png", "._p1.png", "z/p1.png"):
        save(tmp_path / name, PAPER)
    (tmp_path / "metadata.jsonl").write_text("{}")
    (tmp_path / "mets.xml").write_text("<mets/>")
    assert names(tmp_path) == ["P9.JPG", "p9a.png", "p10.png", "p1.png"]


def test_an_image_with_xml_is_read_once_in_its_own_place(tmp_path):
    for name in "abc":
        save(tmp_path / f"{name}.png", PAPER)
    for folder in ("page", "page-copy"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "b.xml").write_text('<PcGts><Page imageFilename="b.png"/></PcGts>')
    assert names(tmp_path) == ["a.png", "b.xml", "c.png"]


def test_images_in_memory_and_errors_keep_their_places(tmp_path):
    array, empty, picture, number = list_sources([PAPER, tmp_path, Image.fromarray(PAPER).convert("RGB"), 7])
    assert (str(array), str(picture)) == ("image 1", "image 3")
    assert "holds no images" in str(empty) and "not int" in str(number)


def test_a_three_pixel_line_is_refused():
    with pytest.raises(InputError, match="30 x 3 pixels is too small"):
        list_sources(PAPER[:3])[0].load()
