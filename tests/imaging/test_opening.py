import re

import numpy as np
import pypdfium2 as pdfium
import pytest
from hypothesis import given
from hypothesis import strategies as st
from page_samples import generator, save
from PIL import Image, TiffImagePlugin

from copiale_hf.errors import InputError, LimitError
from copiale_hf.imaging.opening import decode_image, open_image, open_pages


@pytest.fixture(scope="module")
def line():
    return generator().line(0).image


def black_on_nothing(line):
    return Image.fromarray(np.dstack([np.zeros_like(line), 255 - line]), "LA")


def on_its_side(line):
    exif = Image.Exif()
    exif[0x0112] = 6
    return Image.fromarray(np.rot90(line)), {"exif": exif}


SAVED_AS = {
    "rgb.png": lambda line: (Image.fromarray(line).convert("RGB"), {}),
    "palette.gif": lambda line: (Image.fromarray(line).convert("RGB").quantize(64), {}),
    "1-bit.tif": lambda line: (Image.fromarray(line > 128), {"compression": "group4"}),
    "16-bit.tif": lambda line: (Image.fromarray(line.astype(np.uint16) * 257), {}),
    "cmyk.jpg": lambda line: (Image.fromarray(line).convert("CMYK"), {"quality": 95}),
    "transparent.png": lambda line: (black_on_nothing(line).convert("RGBA"), {}),
    "grey-alpha.png": lambda line: (black_on_nothing(line), {}),
    "exif.jpg": on_its_side,
    "exif.tif": on_its_side,
    "lossless.webp": lambda line: (Image.fromarray(line), {"lossless": True}),
    "scan.jp2": lambda line: (Image.fromarray(line), {}),
    "scan.pdf": lambda line: (Image.fromarray(line), {"resolution": 217, "quality": 95}),
    "Zeile ü [1] #50% *?'.PNG": lambda line: (Image.fromarray(line), {}),
    "not-utf8-\udce4.png": lambda line: (Image.fromarray(line), {}),
}


@pytest.mark.parametrize("name", SAVED_AS, ids=ascii)
def test_an_ordinary_image_opens_like_the_clean_one(name, line, tmp_path):
    image, options = SAVED_AS[name](line)
    image.save(tmp_path / name, **options)
    opened = open_image(tmp_path / name)
    assert opened.shape == line.shape
    assert np.abs(opened.astype(int) - line).mean() < (12 if "1-bit" in name else 6)


@pytest.mark.parametrize("name", ["book.tif", "book.pdf"])
def test_pages_come_in_order(name, tmp_path):
    path = save(tmp_path / name, *(np.full((40 + shade, 60), shade, np.uint8) for shade in (10, 90, 200)))
    pages = open_pages(path)
    assert [page.load().shape[0] for page in pages] == [50, 130, 240]
    assert str(pages[1]) == f"{path}, page 2"
    with pytest.raises(InputError, match="holds 3 pages"):
        open_image(path)


def test_a_tiff_thumbnail_is_no_page(line, tmp_path):
    with TiffImagePlugin.AppendingTiffWriter(tmp_path / "scan.tif", new=True) as file:
        for image, kind in ((line, 0), (line[::4, ::4], 1)):
            Image.fromarray(image).save(file, "TIFF", tiffinfo={254: kind})
            file.newFrame()
    assert np.array_equal(open_image(tmp_path / "scan.tif"), line)


def test_a_pdf_page_is_turned_as_it_is_shown(line, tmp_path):
    document = pdfium.PdfDocument(save(tmp_path / "sideways.pdf", np.rot90(line), quality=95))
    document[0].set_rotation(90)
    document.save(tmp_path / "shown.pdf")
    assert np.abs(open_image(tmp_path / "shown.pdf").astype(int) - line).mean() < 6


def locked(pdf):
    """The PDF with a standard security handler that the empty password does not satisfy."""
    handler = b"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <%s> /U <%s> >>" % (b"ab" * 32, b"cd" * 32)
    return re.sub(rb"trailer\s*<<", b"trailer << " + handler, pdf)


@pytest.mark.parametrize(
    ("name", "spoil", "cause"),
    [
        ("a.png", lambda data: data[: len(data) // 2], "truncated"),
        ("a.jpg", lambda data: data[: len(data) // 2], "truncated"),
        ("a.tif", lambda data: data[: len(data) // 2], "truncated"),
        ("a.png", lambda data: b"", "empty"),
        ("a.png", lambda data: b"a letter, not a picture", "not an image"),
        ("a.pdf", lambda data: data[:200], "broken"),
        ("a.pdf", locked, "locked with a password"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(name, spoil, cause, line, tmp_path):
    path = save(tmp_path / name, line)
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        open_image(path)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match="gone.png: No such file"):
        open_image(tmp_path / "gone.png")


@pytest.mark.parametrize("side", [10_001, 50_000])
def test_too_many_pixels_are_refused_from_the_header(side, recwarn):
    with pytest.raises(LimitError, match="huge: .*100,000,000 pixels"):
        decode_image(b"P5 %d %d 255\n" % (side, side), "huge")
    assert not recwarn


@given(
    st.sampled_from(["png", "jpg", "tif", "pdf"]),
    st.lists(st.tuples(st.integers(0, 900), st.integers(0, 255)), max_size=6),
)
def test_damage_gives_an_image_or_a_message(tmp_path_factory, suffix, changes):
    path = save(tmp_path_factory.getbasetemp() / f"damaged.{suffix}", np.arange(600, dtype=np.uint8).reshape(20, 30))
    data = bytearray(path.read_bytes())
    for place, value in changes:
        data[place % len(data)] = value
    path.write_bytes(data)
    try:
        assert open_image(path).dtype == np.uint8
    except InputError as error:
        assert path.name in str(error)
