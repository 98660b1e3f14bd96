import json
import weakref

import cv2
import numpy as np
import pytest
from page_samples import generator, sample_page, save
from stand_in_reader import StandInReader

from copiale_hf.cli import progress
from copiale_hf.data.images import row_image
from copiale_hf.data.sources import open_rows
from copiale_hf.errors import InputError, LimitError
from copiale_hf.reading.reader import PageReader


@pytest.fixture
def use(monkeypatch):
    def use(reader):
        monkeypatch.setattr(PageReader, "load", lambda **options: reader.pages)
        return reader

    use(StandInReader())
    return use


@pytest.fixture
def book(tmp_path):
    for number in range(10):
        save(tmp_path / "book" / f"{number}.png", sample_page().image, compress_level=1)
    return tmp_path / "book"


def test_a_flagged_line_is_reported_and_gives_no_text():
    document = StandInReader(flags=[None, "foreign"]).pages.read(sample_page().image)
    assert document.render() == "und\nund\nund"
    assert document.notices == ["image 1, line 2: not in the script that the model reads"]


def test_a_mostly_foreign_page_is_foreign_throughout():
    document = StandInReader(flags=["foreign", None, "foreign", "foreign"]).pages.read(sample_page().image)
    assert document.render() == "" and document.pages[0].flag == "foreign"
    assert {(row["flag"], row["plaintext"]) for row in document.export()} == {("foreign", "")}


def test_the_page_numbers_of_an_open_book_are_not_deciphered():
    book = sample_page((30,) * 8, open_book=True)
    page = np.pad(book.image, ((60, 0), (0, 0)), "edge")
    for left in (book.lines[0].boxes[0, 0], book.lines[4].boxes[-1, 2] - 70):
        cv2.putText(page, "44", (int(left), 70), cv2.FONT_HERSHEY_SIMPLEX, 1.3, 40, 2)
    assert [line.flag for line in StandInReader().pages.read(page).lines] == ["foreign", None, None, None, None] * 2


def test_line_images_keep_a_row_each():
    assert StandInReader(flags=[None, "blank"]).pages.read([generator().line(0).image] * 3).render() == "und\n\nund"


def test_a_corrected_symbol_is_deciphered_again():
    document = StandInReader().pages.read(sample_page().image)
    assert document.with_symbol(1, 0, "p^.").with_symbol(2, 2, None).render() == "und\nand\nun\nund"


def test_a_missed_symbol_is_added_and_the_line_saved_for_training(tmp_path):
    document = StandInReader().pages.read(sample_page().image).with_split(1, 0).with_symbol(1, 1, "p^.")
    first, added = document.lines[1].symbols[:2]
    assert first.box[0] < added.box[0] <= first.box[2] + 1
    document.save_training_lines(tmp_path / "lines", [1])
    (row,) = open_rows(tmp_path / "lines")
    assert (row["plaintext"], row["transcription"]) == ("uand", document.lines[1].transcription)
    assert np.array_equal(row_image(row), document.pages[0].crops()[1])


def test_python_raises_when_nothing_can_be_read(tmp_path):
    with pytest.raises(InputError, match="gone.png"):
        StandInReader().pages.read(tmp_path / "gone.png")
    with pytest.raises(LimitError, match="3 pages are past the limit of 2"):
        StandInReader().pages.read([sample_page().image] * 3, max_pages=2)


def test_a_line_that_the_model_refuses_costs_only_its_own_file():
    class Refusing(StandInReader):
        def read(self, images):
            if any(image.shape[1] > 5000 for image in images):
                raise LimitError("too long")
            return super().read(images)

    line = generator().line(0).image
    document = Refusing().pages.read([line, np.tile(line, 9), line])
    assert (document.render(), document.notices) == ("und\nund", ["image 2: too long"])


def test_results_keep_no_pixels(book):
    crops = []

    class Watching(StandInReader):
        def read(self, images):
            crops.extend(map(weakref.ref, images))
            return super().read(images)

    document = Watching().pages.read(book)
    assert len(document.lines) == len(crops) == 40
    assert not any(crop() is not None for crop in crops)


def test_bad_inputs_are_reported_while_the_rest_is_read(copiale, use, tmp_path):
    save(tmp_path / "1-thin.png", np.zeros((3, 900), np.uint8))
    save(tmp_path / "2-empty.png", np.full((900, 700), 250, np.uint8))
    (tmp_path / "3-broken.pdf").write_bytes(b"%PDF-1.4 and no more")
    (tmp_path / "4-orphan.xml").write_text('<PcGts><Page imageFilename="gone.png"/></PcGts>')
    save(tmp_path / "5-\udce4\x01.png", sample_page().image)
    outcome = copiale("read", tmp_path, "--format", "jsonl")
    assert outcome.code == 1 and len(outcome.out.splitlines()) == 4
    causes = ["too small", "no writing found", "PDF is broken", "gone.png is missing"]
    assert all(cause in message for cause, message in zip(causes, outcome.err.splitlines(), strict=True))


@pytest.mark.parametrize(
    "options",
    [
        ["--key", "key.txt", "--method", "direct"],
        ["--no-key", "--method", "two-stage"],
        ["--key", "key.txt", "--no-key"],
        ["--no-key", "--language", "it"],
        ["--decrypter", "model", "--method", "key"],
        ["--format", "page"],
    ],
)
def test_contradictions_are_refused(options, copiale, use, book):
    reader = use(StandInReader())
    outcome = copiale("read", book, *options)
    assert (outcome.code, outcome.out, reader.seen, outcome.err.count("\n")) == (1, "", 0, 1)


def test_an_input_is_never_overwritten(copiale, use, book):
    before = (book / "3.png").read_bytes()
    assert "this is an input" in copiale("read", book, "-o", book / "3.png").err
    assert (book / "3.png").read_bytes() == before


def test_text_is_not_written_under_the_name_of_another_format(copiale, use, book):
    assert "no format is written as .xlsx" in copiale("read", book, "-o", book / "out.xlsx").err
    assert not (book / "out.xlsx").exists()


def test_a_job_that_reads_nothing_leaves_the_old_output(copiale, use, tmp_path):
    (tmp_path / "out.txt").write_text("yesterday")
    assert copiale("read", save(tmp_path / "thin.png", np.zeros((3, 90), np.uint8)), "-o", tmp_path / "out.txt").code
    assert (tmp_path / "out.txt").read_text() == "yesterday"


@pytest.mark.parametrize("name", ["out.jsonl", "out.html"])
def test_an_interrupted_job_carries_on_to_the_same_result(name, copiale, use, book, tmp_path):
    whole, output = tmp_path / "whole" / name, tmp_path / "broken" / name
    copiale("read", book, "-o", whole)
    use(StandInReader(stop_after=32))
    assert copiale("read", book, "-o", output).code
    assert not output.exists() and whole.read_bytes().startswith(output.with_name(name + ".partial").read_bytes())
    with output.with_name(name + ".journal").open("ab") as journal:
        journal.write(b'{"mark": "cut off')
    reader = use(StandInReader())
    assert "8 pages are already read" in copiale("read", book, "-o", output).err
    assert reader.seen == 8 and output.read_bytes() == whole.read_bytes()
    assert list(output.parent.iterdir()) == [output]


def test_changed_pages_and_settings_are_read_again(copiale, use, book, tmp_path):
    output = tmp_path / "out.jsonl"
    for options, expected in (([], 10), (["--layout", "page"], 38), (["--restart"], 38)):
        use(StandInReader(stop_after=32))
        save(book / "0.png", sample_page().image)
        copiale("read", book, "-o", output)
        save(book / "0.png", sample_page((30, 30)).image)
        reader = use(StandInReader())
        copiale("read", book, "-o", output, *options)
        assert reader.seen == expected
        assert [json.loads(row)["line"] for row in output.read_text().splitlines()[:3]] == [1, 2, 1]


def test_a_long_job_shows_progress(copiale, use, book, monkeypatch):
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_REPORTS", 0)
    assert "3 of 10 pages" in copiale("read", book).err
