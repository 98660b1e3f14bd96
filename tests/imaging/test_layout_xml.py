import numpy as np
import pytest
from page_samples import save

from copiale_hf.errors import InputError
from copiale_hf.imaging.layout_lines import cut_layout, labelled_lines
from copiale_hf.imaging.layout_xml import read_layouts

PAGE = """<?xml version="1.0" encoding="UTF-8"?>{doctype}
<PcGts xmlns="http://schema.primaresearch.org/PAGE/gts/pagecontent/2013-07-15">
<Page imageFilename="{image}" imageWidth="200" imageHeight="100"><TextRegion id="r">
<TextLine id="a">{place}<TextEquiv><Unicode>{text}</Unicode></TextEquiv></TextLine>
</TextRegion></Page></PcGts>"""
ALTO = """<alto xmlns="http://www.loc.gov/standards/alto/ns-v2#"><Description><MeasurementUnit>mm10</MeasurementUnit>
<sourceImageInformation><fileName>scan.png</fileName></sourceImageInformation></Description>
<Layout><Page WIDTH="2000" HEIGHT="1000"><TextBlock>
<TextLine HPOS="200" VPOS="300" WIDTH="1000" HEIGHT="200" BASELINE="450">
<String CONTENT="007"/><SP/><String CONTENT="NA"/></TextLine></TextBlock></Page></Layout></alto>"""
SCAN = np.random.default_rng(0).integers(0, 256, (100, 200), np.uint8)


def page_file(folder, doctype="", image="scan.png", place='<Coords points="20,30 120,30 120,50 20,50"/>', text="x y"):
    folder.mkdir(exist_ok=True)
    (folder / "layout.xml").write_text(PAGE.format(doctype=doctype, image=image, place=place, text=text), "utf-8")
    return folder / "layout.xml"


@pytest.fixture(autouse=True)
def scan(tmp_path):
    save(tmp_path / "scan.png", SCAN)


def test_page_gives_the_marked_pixels_and_clean_text(tmp_path):
    (row,) = labelled_lines(page_file(tmp_path, text="\n u\u0308\t null "))
    assert np.array_equal(row["image"], SCAN[30:50, 20:120])
    assert (row["transcription"], row["plaintext"]) == ("ü null", None)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_alto_in_another_unit_is_scaled_to_the_image(encoding, tmp_path):
    (tmp_path / "alto.xml").write_text(ALTO, encoding, newline="\r\n")
    (row,) = labelled_lines(tmp_path / "alto.xml")
    assert np.array_equal(row["image"], SCAN[30:50, 20:120])
    assert row["transcription"] == "007 NA"


@pytest.mark.parametrize("image", ["scan.png", r"C:\scans\scan.png", "file:///elsewhere/scan.png", "../scan.png"])
def test_the_image_is_found_in_the_folder_above(image, tmp_path):
    assert len(list(labelled_lines(page_file(tmp_path / "page", image=image)))) == 1


@pytest.mark.parametrize(("points", "above"), [("20,40 180,60", 255), ("180,60 20,40", 0)])
def test_a_baseline_alone_gives_a_level_crop_the_way_that_it_runs(points, above, tmp_path):
    (layout,) = read_layouts(page_file(tmp_path, place=f'<Baseline points="{points}"/>'))
    rows, columns = np.indices((100, 200))
    (line,) = cut_layout(layout, (255 * (rows < 37.5 + columns / 8)).astype(np.uint8))
    assert (line.image[:10] == above).all() and (line.image[-4:] == 255 - above).all()


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"image": "gone.png"}, "its image gone.png is missing"),
        ({"place": '<Coords points="1,2 3"/>'}, "not pairs"),
        ({"place": '<Coords points="1,2 nan,x"/>'}, "not valid"),
        ({"place": "<Coords/>"}, "neither an outline nor a baseline"),
        ({"text": "<"}, "not well-formed"),
        ({"doctype": '<!DOCTYPE a [<!ENTITY e "scan.png">]>', "image": "&e;"}, "entities"),
    ],
)
def test_a_fault_is_named(fault, cause, tmp_path):
    with pytest.raises(InputError, match=f"layout.xml: .*{cause}"):
        list(labelled_lines(page_file(tmp_path, **fault)))


def test_another_pages_image_is_refused(tmp_path):
    save(tmp_path / "scan.png", SCAN[:, :100])
    with pytest.raises(InputError, match="200 x 100, but its image is 100 x 100"):
        list(labelled_lines(page_file(tmp_path)))


def test_an_entity_never_brings_in_a_file(tmp_path):
    (tmp_path / "private.txt").write_text("not to be shown")
    doctype = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{(tmp_path / "private.txt").as_uri()}">]>'
    with pytest.raises(InputError, match="entities, which are never resolved"):
        read_layouts(page_file(tmp_path, doctype, text="&e;"))


@pytest.mark.parametrize(
    ("name", "count", "first"),
    [
        ("page-reading-order", 5, ["l3", "l4", "l1", "l2", "l5"]),
        ("page-missing-coords", 4, ["l1", "l2", "l3", "l4"]),
        ("page-cpas", 97, ["line_1546920829350_13719", "line_1546920834046_13727"]),
        ("alto-bsb", 31, ["eSc_line_192895", "eSc_line_192874", "eSc_line_192894"]),
    ],
)
def test_files_of_other_tools(name, count, first, shared_data):
    (layout,) = read_layouts(shared_data / "layout-xml" / f"{name}.xml")
    assert [line.id for line in layout.lines[: len(first)]] == first
    lines = cut_layout(layout, np.zeros([int(side) for side in layout.size[::-1]], np.uint8))
    assert len(lines) == count and all(min(line.image.shape) > 20 for line in lines)
