import contextlib
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from copiale_hf.data.images import row_image
from copiale_hf.data.sources import open_rows, split_names
from copiale_hf.errors import InputError

IMAGES = {"007.png": 10, "NA.png": 20}
EXPECTED = [("007", 10, '" ä 007'), ("NA", 20, "null")]
FIRST = '" a\u0308  007'
LAYOUTS = {
    "jsonl": {
        "metadata.jsonl": json.dumps({"file_name": "007.png", "transcription": FIRST})
        + '\n\n{"file_name": "NA.png", "transcription": "null"}\n'
    },
    "csv": {"metadata.csv": 'file_name,transcription\n007.png,""" ä 007"\nNA.png,null\n'},
    "spreadsheet": {"Metadata.CSV": 'My lines;\n\nFile_Name;Text;\n007.png;""" ä 007";\n;;\nNA.png; null ;\n'},
    "typed": {"metadata.csv": 'File Name,Transcription\n007.png,""" ä 007"\nNA.png,null\n'},
    "txt": {"007.txt": FIRST + "\n", "NA.txt": "\nnull \n\n", "README.txt": "About\nthese"},
    "gt": {"007.gt.txt": FIRST, "007.txt": "a machine's guess", "NA.gt.txt": "null"},
    "apart": {"labels/007.txt": FIRST, "labels/NA.txt": "null"},
    "tab": {"labels.txt": f"007\t{FIRST}\n\nNA.png\tnull\t\n"},
    "header": {"labels.tsv": f"Title\nID\tText\n007\t{FIRST}\nNA\tnull\n"},
    "excel": {"labels.txt": '007\t""" ä 007"\n"NA"\tnull\n'},
    "paper": {"gt.json": json.dumps({"007.png": {"transcription": FIRST}, "NA.png": {"transcription": ["null"]}})},
}


def summary(source, **options):
    return [(row["id"], row_image(row)[0, 0], row["transcription"]) for row in open_rows(source, **options)]


@pytest.mark.parametrize("windows", [False, True])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_rows(folder, layout, windows):
    labels = {
        file: "\ufeff" + text.replace("\n", "\r\n") if windows else text for file, text in LAYOUTS[layout].items()
    }
    assert summary(folder(IMAGES | labels | {"._007.png": "Finder's notes"})) == EXPECTED


def test_images_elsewhere_and_named_columns(folder):
    labels = folder({"a.csv": "scan,german\n007,wort\n"}, "labels") / "a.csv"
    (row,) = open_rows(labels, columns={"image": "scan", "plaintext": "German"}, images=folder(IMAGES))
    assert (row["id"], row["transcription"], row["plaintext"], row_image(row)[0, 0]) == ("007", None, "wort", 10)


def test_like_named_lines_of_two_pages_stay_apart(folder):
    source = folder({"p1/1.png": 1, "p1/1.txt": "a", "p2/1.png": 2, "p10/1.png": 3, "p10/1.txt": "c"})
    assert summary(source) == [("p1/1", 1, "a"), ("p2/1", 2, None), ("p10/1", 3, "c")]


def test_splits_by_folder_and_by_file(folder):
    source = folder({"Train/1.png": 1, "Train/1.txt": "a", "val.tsv": "2\tb", "img/2.png": 2})
    assert split_names(source) == ["train", "validation"]
    assert summary(source, split="validation") == [("2", 2, "b")]
    with pytest.raises(InputError, match="no split 'test'; it has train, validation"):
        summary(source)


PAGE = """<PcGts xmlns="http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15">
<Page imageFilename="p.png" imageWidth="60" imageHeight="20"><TextRegion id="r"><TextLine id="l">
<Coords points="2,2 50,2 50,18 2,18"/><TextEquiv><Unicode>a b</Unicode></TextEquiv>
</TextLine></TextRegion></Page></PcGts>"""
ALTO = """<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#"><Description><sourceImageInformation>
<fileName>p.png</fileName></sourceImageInformation></Description><Layout><Page WIDTH="60" HEIGHT="20"><PrintSpace>
<TextBlock><TextLine HPOS="2" VPOS="2" WIDTH="48" HEIGHT="16"><String CONTENT="a"/><SP/><String CONTENT="b"/>
</TextLine></TextBlock></PrintSpace></Page></Layout></alto>"""


@pytest.mark.parametrize("xml", [PAGE, ALTO], ids=["page", "alto"])
def test_layout_xml(folder, xml):
    assert summary(folder({"p.png": 99, "p.xml": xml, "mets.xml": "<mets/>", "txt/p.txt": "a\nb"})) == [
        ("p-1", 99, "a b")
    ]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "no labels found"),
        ({"metadata.jsonl": ""}, "metadata.jsonl: no rows"),
        ({"metadata.jsonl": '\n{"file_name": '}, "line 2: not JSON"),
        ({"metadata.jsonl": '{"text": "\\ud800"}'}, "surrogate"),
        ({"metadata.jsonl": "[1]"}, "row 1 is not an object"),
        ({"metadata.jsonl": '{"file_name": "007.png", "label": "a"}'}, "no column transcription.*label"),
        ({"metadata.csv": "file_name,text\n007.png,a , b\n"}, "line 2 has 3 fields"),
        ({"metadata.csv": 'file_name,text\n007.png," a\nNA.png,b\n'}, "not valid CSV"),
        ({"l.tsv": "007\ta\n008\tb\n"}, "1 of 2 images are not under .* '008'"),
        ({"l.tsv": "007\ta\nNA b\n"}, "line 2 has no tab"),
        ({"l.tsv": "x\ta\n", "a/x.png": 1, "b/x.png": 2}, "could be"),
        ({"l.json": '{"007.png": "a", "007.png": "b"}'}, "given twice"),
        ({"a.tsv": "007\ta", "b.tsv": "007\tb"}, "name the file"),
        ({"p.png": 1, "page/p.xml": PAGE, "alto/p.xml": ALTO}, "the same page"),
        ({"007.txt": "a\nb"}, "several lines"),
    ],
)
def test_faults_are_named(folder, files, cause):
    with pytest.raises(InputError, match=cause):
        summary(folder(IMAGES | files))


PIECES = ["id", "text", "file_name", "007", "NA.png", "x" * 300, "null", "..", *'\t\n,;"{}[]:/ ', '"text":', '"id":']


@pytest.mark.parametrize("suffix", ["jsonl", "json", "csv", "tsv"])
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(pieces=st.lists(st.sampled_from(PIECES), max_size=12), head=st.sampled_from(["", "file,text\n", "id\ttext\n"]))
def test_any_label_file_gives_text_or_a_message(folder, suffix, pieces, head):
    with contextlib.suppress(InputError):
        for row in open_rows(folder(IMAGES | {f"l.{suffix}": head + "".join(pieces)}) / f"l.{suffix}"):
            assert isinstance(row["id"], str) and isinstance(row["transcription"], str | None)
