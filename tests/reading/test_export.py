import csv
import io
import json

import pytest
from lxml import etree, html
from page_samples import sample_page, save
from stand_in_reader import StandInReader

from copiale_hf.ciphers import parse_transcription
from copiale_hf.errors import OptionError
from copiale_hf.imaging.layout_lines import labelled_lines

MARKUP = '<script>alert("&")</script>]]>'


@pytest.fixture
def scan(tmp_path):
    return save(tmp_path / "scans" / "folio 1.png", sample_page(skew=4).image)


def test_jsonl_places_lines_and_symbols_on_the_page(scan):
    rows = [json.loads(row) for row in StandInReader().pages.read(scan).render("jsonl").splitlines()]
    assert [(row["file"], row["page"], row["line"]) for row in rows] == [(str(scan), 1, n) for n in (1, 2, 3, 4)]
    assert (rows[0]["transcription"], rows[0]["plaintext"], rows[0]["confidence"]) == ("= m__ z", "und", 0.95)
    for row, truth in zip(rows, sample_page(skew=4).lines, strict=True):
        for symbol, box in ((row["symbols"][0], truth.boxes[0]), (row["symbols"][-1], truth.boxes[-1])):
            left, top, right, bottom = symbol["box"]
            assert left < box[::2].mean() < right and top < box[1::2].mean() < bottom


def test_csv_cells_are_never_formulas(scan):
    document = StandInReader(plaintext='@sum(a1), "so"').pages.read(scan)
    row = next(csv.DictReader(io.StringIO(document.render("csv"))))
    assert (row["transcription"], row["plaintext"]) == ("'= m__ z", '\'@sum(a1), "so"')
    assert row["symbol_confidences"] == "0.99;0.4;0.99" and row["symbol_boxes"].count(";") == 2


def test_html_is_self_contained_marks_doubt_and_keeps_text_as_text(tmp_path):
    path = save(tmp_path / '<i onclick="x">.png', sample_page().image)
    page = html.fromstring(StandInReader(("z", MARKUP, "z"), plaintext=MARKUP).pages.read(path).render("html"))
    assert not page.xpath("//script | //i | //link")
    assert [source[:23] for source in page.xpath("//@src")] == ["data:image/jpeg;base64,"] * 4
    assert page.xpath("//p[@class='plaintext']/text()") == [MARKUP] * 4
    assert page.xpath("//article//mark")[0].text_content() == f"{MARKUP} 40%, or n__ 30%"


@pytest.mark.parametrize(("format", "schema"), [("page", "pagecontent.xsd"), ("alto", "alto-4-3.xsd")])
def test_xml_is_valid(format, schema, scan, shared_data):
    schema = etree.XMLSchema(file=str(shared_data / "layout-xml" / schema))
    readers = [
        StandInReader(),
        StandInReader((MARKUP, "\x01"), plaintext=MARKUP),
        StandInReader(flags=["foreign", "blank"]),
        StandInReader(key=None),
        StandInReader(None, plaintext="direkt"),
    ]
    for document in [*(reader.pages.read(scan) for reader in readers), readers[0].pages.read(sample_page().image * 0)]:
        schema.assertValid(etree.fromstring(document.render(format).encode()))


@pytest.mark.parametrize("format", ["page", "alto"])
def test_corrected_xml_comes_back_as_training_lines(format, scan, tmp_path):
    document = StandInReader(flags=["foreign"], plaintext=MARKUP).pages.read(scan)
    document.save(tmp_path / "out", format)
    path = tmp_path / "out" / "folio 1.xml"
    path.write_text(path.read_text("utf-8").replace("m__", "r__"), "utf-8")
    rows = list(labelled_lines(path))
    assert [(row["transcription"], row["plaintext"]) for row in rows] == [("= r__ z", MARKUP)] * 3
    for row, crop in zip(rows, document.pages[0].crops()[1:], strict=True):
        assert row["image"].shape == pytest.approx(crop.shape, abs=4)
    with pytest.raises(OptionError, match="may hold corrections"):
        document.save(tmp_path / "out", format)


@pytest.mark.parametrize("format", ["page", "alto"])
def test_direct_output_comes_back_as_plaintext_alone(format, scan, tmp_path):
    StandInReader(None, plaintext="nur text").pages.read(scan).save(tmp_path / "direct.xml", format)
    row = next(labelled_lines(tmp_path / "direct.xml"))
    assert (row["transcription"], row["plaintext"]) == (None, "nur text")


def test_a_pdf_becomes_an_image_and_an_xml_file_a_page(tmp_path):
    book = save(tmp_path / "book.pdf", sample_page().image, sample_page((30, 30)).image)
    document = StandInReader().pages.read(book)
    for _ in range(2):
        document.save(tmp_path / "out", "alto")
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == [
        f"book-000{number}.{suffix}" for number in (1, 2) for suffix in ("png", "xml")
    ]
    assert [len(page.lines) for page in StandInReader().pages.read(tmp_path / "out").pages] == [4, 2]
    with pytest.raises(OptionError, match="holds one page"):
        document.render("page")


def test_with_no_key_the_text_is_a_transcription_with_gaps(scan):
    text = StandInReader(("SmallPi", "<unk>", "Saturn"), key=None).pages.read([scan, scan]).render()
    transcription = parse_transcription(text)
    assert transcription.pages == ("folio 1.png",) * 2 and len(transcription.symbols) == 24
    first = [(symbol.name, symbol.unreadable, symbol.break_before) for symbol in transcription.symbols[:3]]
    assert first == [("SmallPi", False, False), ("?", True, False), ("Saturn", False, True)]


@pytest.mark.parametrize("format", ["page", "alto"])
def test_a_single_corrected_file_is_kept_too(format, scan, tmp_path):
    document = StandInReader().pages.read(scan)
    (path := tmp_path / "page.xml").touch()
    for _ in range(2):
        document.save(path, format)
    path.write_text(corrected := path.read_text("utf-8").replace("m__", "r__"), "utf-8")
    with pytest.raises(OptionError, match="may hold corrections"):
        document.save(path, format)
    assert path.read_text("utf-8") == corrected
