"""The demo as visitors meet it. All in one file, so that parallel runs start one server."""

import csv
import io
import json
import re
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.error import HTTPError
from zipfile import ZipFile

import pytest
from gradio_client import handle_file
from PIL import Image
from playwright.sync_api import expect
from rapidfuzz.distance.Levenshtein import normalized_similarity

from benchmarks.demo import break_cipher, read_scan, search, time_visitors, visitor
from copiale_hf.ciphers import copiale_key, load_key
from copiale_hf.data.layouts import read_rows
from copiale_hf.demo import examples, limits
from copiale_hf.imaging.sources import list_sources

EXAMPLES = Path(__file__).parents[2] / "examples"
MARKUP = "<img src=x onerror=alert(1)>"


def click(page, name):
    page.get_by_role("button", name=name).click()


def download(page, name, folder):
    with page.expect_download() as event:
        page.get_by_role("link", name=name).click()
    path = folder / event.value.suggested_filename
    event.value.save_as(path)
    return path


def unpacked(archive):
    ZipFile(archive).extractall(archive.with_suffix(""))
    return archive.with_suffix("")


def upload_scan(page, file):
    page.locator("#scan-upload input[type=file]").set_input_files(file)


def fetch(url, body=None, content_type="application/json"):
    try:
        with urllib.request.urlopen(urllib.request.Request(url, body, {"Content-Type": content_type})) as response:
            return response.status, response.read()
    except HTTPError as error:
        return error.code, error.read()


def answer(outputs):
    return "".join(output for output in outputs if isinstance(output, str))


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.2)
    return condition()


@pytest.fixture
def line(tmp_path):
    path = tmp_path / "line.png"
    path.write_bytes(examples.line_scan()[1])
    return path


def test_a_page_is_read_corrected_and_downloaded(open_tab, tmp_path):
    page = open_tab("Read")
    upload_scan(page, EXAMPLES / "page.jpg")
    truth = (EXAMPLES / "page.txt").read_text("utf-8").splitlines()
    expect(page.locator(".scan polygon")).to_have_count(len(truth))
    assert normalized_similarity("".join(page.locator(".rows span").all_inner_texts()), "".join(truth)) > 0.95
    page.wait_for_function("document.querySelector('.scan img').naturalWidth > 0")

    page.locator(".scan polygon").nth(1).click()
    expect(page.locator("#comparison h2")).to_have_text("Three ways to read line 2")
    plaintext, cells = page.locator(".bench .plaintext"), page.locator(".bench .cell")
    first_reading, count = plaintext.inner_text(), cells.count()
    with_key, two_stage, _ = page.locator(".methods dd").all_inner_texts()
    assert with_key == first_reading and normalized_similarity(two_stage, truth[1]) > 0.7
    assert page.locator(".attention .letters span").count() > 10
    assert "data:image/png" in cells.first.locator(".glyph").evaluate("glyph => getComputedStyle(glyph).maskImage")

    cells.first.click()
    page.locator(".editor details").evaluate("details => details.open = true")
    page.locator(".all [data-token=UpwardsArrow]").click()
    expect(plaintext).to_have_text("j" + first_reading[1:])
    click(page, "Add one after it")
    expect(plaintext).to_have_text("jj" + first_reading[1:])
    expect(cells.nth(1)).to_have_class(re.compile("doubtful current"))
    click(page, "Remove it")
    expect(cells).to_have_count(count)
    click(page, "Undo")
    expect(cells).to_have_count(count + 1)
    corrected = "jj" + first_reading[1:]
    expect(page.locator(".rows .current span")).to_have_text(corrected)

    text, table, rows, web = (
        download(page, name, tmp_path).read_text("utf-8") for name in ("Plain text", "CSV", "JSONL", "Web page")
    )
    assert text.splitlines()[1] == list(csv.DictReader(io.StringIO(table)))[1]["plaintext"] == corrected
    assert json.loads(rows.splitlines()[1])["file"] == "page.jpg"
    assert corrected in web and "copiale-demo-" not in table + rows + web
    for name in ("PAGE XML", "ALTO XML"):
        xml = unpacked(download(page, name, tmp_path)) / "page.xml"
        (source,) = list_sources(xml)
        assert source.paths[-1].parent == xml.parent and len(source.layout.lines) == len(truth)
        assert corrected in xml.read_text("utf-8") and "copiale-demo-" not in xml.read_text("utf-8")

    click(page, "Next line")
    expect(page.locator(".bench h2")).to_contain_text("Line 3")
    click(page, "This line is right")
    mended, approved = read_rows(unpacked(download(page, "Training data (2 lines)", tmp_path)))
    assert mended["plaintext"] == copiale_key().decipher(mended["transcription"].split()) == corrected
    assert approved["id"] == "page-1-3" and Image.open(approved["image"]["path"]).width > 1000


def test_the_example_scans_and_their_doubts(open_tab):
    page = open_tab("Read")
    click(page, "One line")
    expect(page.locator(".bench .plaintext")).to_contain_text("nacht")
    click(page, "A stained page")
    expect(page.locator(".rows button")).to_have_count(9)
    page.locator(".bench .cell").first.click()
    click(page, "Add one after it")  # so that there is a doubt, however well the stains are read
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    click(page, "Close")
    expect(page.locator(".editor")).to_have_count(0)
    doubts = page.locator(".rows mark").count()
    click(page, f"Next doubtful symbol ({doubts})")
    expect(page.locator(".cell.current.doubtful")).to_be_visible()
    page.locator(".likely .choice").last.click()
    expect(page.locator(".rows mark")).to_have_count(doubts - 1)

    click(page, "A PDF of two pages")
    expect(page.locator(".rows button")).to_have_count(7)
    first_page = page.locator(".rows").inner_text()
    page.get_by_role("navigation", name="Pages").get_by_text("2").click()
    expect(page.locator("nav .on")).to_have_text("2")
    assert normalized_similarity(page.locator(".rows").inner_text(), first_page) < 0.5


def test_a_cipher_is_broken_locked_repaired_and_tested(open_tab, tmp_path):
    page = open_tab("Break a cipher")
    click(page, "A letter in numbers")
    expect(page.locator(".verdict")).to_have_text("Solved")
    assert "seven lying at" in page.locator(".letter").inner_text()
    assert page.locator(".plot path").count() and page.locator(".bars li").count() > 44 + 20
    key = load_key(download(page, "Key", tmp_path))
    assert len(key.entries) == page.locator(".code-card").count() == 44

    click(page, "Look for slips")
    fills = page.locator(".changes li", has_text="? →")
    fills.first.get_by_role("checkbox").uncheck()
    assert fills.count() == examples.numbers_cipher().count("?") > 1
    click(page, "Apply the ticked")
    expect(page.locator(".letter")).to_have_text(re.compile(r"^[^?]*\?[^?]*$"))
    assert page.get_by_label("Transcription").input_value().count("?") == 1

    code = next(code for code, entry in key.entries.items() if entry.readings == ("y",))
    page.get_by_label(f"Meaning of {code}").fill("z")
    click(page, "What do you know")
    page.get_by_label("number input for Seconds").fill("2")
    page.get_by_label("Language", exact=True).click()
    page.get_by_role("option", name="English").click()
    click(page, "Search again")
    expect(page.locator(f"[data-code='{code}']")).to_contain_text("locked")
    assert page.get_by_label(f"Meaning of {code}").input_value() == "z"
    assert page.locator(".key :checked").count() == 1 and "y" not in page.locator(".letter").inner_text()[:200]

    click(page, "Run the controls")
    expect(page.locator(".findings li")).to_have_count(5)
    expect(page.locator(".findings li", has_text="shuffled")).to_contain_text("Unsolved")


def test_a_hopeless_search_is_watched_and_stopped(open_tab, tmp_path):
    noise = tmp_path / "noise.txt"
    noise.write_text(" ".join(str(pow(7, number, 1009) % 37) for number in range(600)), "utf-8-sig")
    page = open_tab("Break a cipher")
    with page.expect_file_chooser() as chooser:
        click(page, "Upload a text file")
    chooser.value.set_files(noise)
    expect(page.get_by_label("Transcription")).to_have_value(noise.read_text("utf-8-sig"))
    click(page, "Break it")
    expect(page.locator(".live .reading")).to_have_text(re.compile("[a-z]{3}"))
    expect(page.locator(".live .plot")).to_be_visible()
    click(page, "Stop and keep the best")
    expect(page.locator(".verdict")).to_have_text("Unsolved")
    assert "The search was stopped" in page.locator("#solution").inner_text()


def test_enciphering_and_every_tab_on_a_dark_phone(open_tab, tmp_path):
    page = open_tab("Encipher", viewport={"width": 360, "height": 740}, color_scheme="dark")
    fits = "document.documentElement.scrollWidth <= 360"
    page.get_by_label("German text").fill("Die Brüder kommen um 7 in das alte Haus")
    click(page, "Write it")
    read_back = page.locator("#enciphered .plaintext").inner_text()
    assert normalized_similarity(read_back, "die brüder kommen um in das alte haus") > 0.6
    expect(page.locator("#enciphered .notice")).to_have_text("Left out, for want of a symbol: 7")
    assert Image.open(download(page, "Download the picture", tmp_path)).width > 400
    assert page.evaluate(fits)
    background = page.locator("#enciphered .card").first.evaluate("card => getComputedStyle(card).backgroundColor")
    assert max(map(int, re.findall(r"\d+", background))) < 60

    page.get_by_label("German text").fill("a" * (limits.LINE_CHARACTERS + 1))
    click(page, "Write it")
    expect(page.locator("#encipher-notice")).to_contain_text("at most 80 characters")
    click(page, examples.SENTENCES[0])
    expect(page.locator("#encipher-notice")).to_have_text("")

    for tab, example, result in (("Read", "One line", ".methods"), ("Break a cipher", "Unbroken digits", ".verdict")):
        page.get_by_role("tab", name=tab).click()
        click(page, example)
        expect(page.locator(result)).to_be_visible()
        assert page.evaluate(fits)
    assert page.locator(".verdict").inner_text() == "Solved"


def test_a_bad_upload_is_explained_and_a_closed_tab_forgotten(open_tab, server, line, tmp_path):
    page = open_tab("Read")
    upload_scan(page, line.rename(tmp_path / "Brief & Siegel.png"))
    link = f"{server.url}/" + page.get_by_role("link", name="Plain text").get_attribute("href")
    assert b"nacht" in fetch(link)[1]

    (tmp_path / "torn.png").write_bytes(examples.line_scan()[1][:300])
    upload_scan(page, tmp_path / "torn.png")
    expect(page.locator("#read-notice")).to_have_text(re.compile(r"^\s*torn\.png: the image is truncated"))
    expect(page.locator(".bench .plaintext")).to_contain_text("nacht")
    (tmp_path / "huge.png").write_bytes(bytes(limits.UPLOAD_MEGABYTES * 2**20 + 1))
    upload_scan(page, tmp_path / "huge.png")
    expect(page.get_by_text("maximum allowed size")).to_be_visible()

    copies = len(server.files("Brief*"))
    page.close()
    assert eventually(lambda: len(server.files("Brief*")) == copies - 1)
    assert fetch(link)[0] == 404


def test_ten_visitors_get_their_own_results(server):
    assert time_visitors(server.url, 10)[1] == 10


def test_ten_visitors_break_their_own_ciphers(server):
    def keeps_to_own(number):
        cipher = " ".join(f"v{number}{chr(ord('a') + pow(3, at, 101) % 12)}" for at in range(60))
        with visitor(server.url) as client:
            shown = answer(search(client, cipher, "en", "simple", "tokens", seconds=1))
        return set(re.findall(r'data-code="v(\d)', shown)) == {str(number)}

    with ThreadPoolExecutor(10) as threads:
        assert all(threads.map(keeps_to_own, range(10)))


def test_the_third_example_cipher_is_solved(server):
    with visitor(server.url) as client:
        assert break_cipher(client, examples.copiale_cipher()) == "solved"


def test_limits_and_bad_input_get_a_message(server, tmp_path):
    leaves = [Image.new("L", (40, 40), 255)] * (limits.PAGES + 1)
    leaves[0].save(tmp_path / "volume.pdf", save_all=True, append_images=leaves[1:])
    Image.new("L", (900, 1200), 255).save(tmp_path / "blank.png")
    with visitor(server.url) as client:
        scans = {"volume.pdf": "11 pages are past the limit of 10", "blank.png": "blank.png: no writing found"}
        for name, message in scans.items():
            assert message in answer(client.predict(handle_file(tmp_path / name), api_name="/read"))
        ciphers = {
            " ": "Paste or upload",
            "? ? ?": "every symbol is unreadable",
            "1 " * (limits.CIPHER_SYMBOLS + 1): "past the limit of 20,000",
            "x" * (limits.CIPHER_CHARACTERS + 1): "limit of 300,000 characters",
        }
        for cipher, message in ciphers.items():
            assert message in answer(search(client, cipher))
        with pytest.raises(Exception, match="maximum value 60"):
            search(client, "1 2 3", seconds=limits.SEARCH_SECONDS + 1)


def test_every_remark_on_a_transcription_is_shown(server):
    with visitor(server.url) as client:
        shown = answer(search(client, "1 2 3 4 < 5 6 7\n" * 7, "en", "simple", seconds=1))
    assert "7 remarks on your input" in shown and "line 7: a stray" in shown


def test_a_visitors_text_stays_text(server):
    cipher = f"<CLEARTEXT EN {MARKUP}>\n" + '"><b>x &amp; {{7*7}} ${7*7} ' * 6
    with visitor(server.url) as client:
        shown = answer(search(client, cipher, "en", "simple", "tokens", seconds=1))
    assert "{{7*7}}" in shown and "&amp;amp;" in shown and "&#34;" in shown
    assert '<span class="cleartext">&lt;' in shown
    assert "<img" not in shown and "<b>x" not in shown


def test_no_server_file_or_upload_can_be_reached(server, line, tmp_path):
    private = tmp_path / "private.txt"
    private.write_text(examples.numbers_cipher())
    layout = tmp_path / "layout.xml"
    layout.write_text(f'<PcGts><Page imageFilename="{line}"/></PcGts>')
    with visitor(server.url) as client:
        assert "not an image or a PDF" in answer(client.predict(handle_file(layout), api_name="/read"))
        shown = answer(search(client, str(private), "en", "simple", "characters", seconds=1))
        assert f"{len(str(private))} in all" in shown
        with pytest.raises(Exception, match="not in the list of choices"):
            search(client, "1 2 3", language=str(private))

        read_scan(client, line.rename(tmp_path / "mine.png"))
        copies = server.files("mine.png")
        assert len(copies) == 2  # Gradio's, and the visitor's
        for path in (*copies, private):
            assert fetch(f"{server.url}/gradio_api/file={path}")[0] == 403
        assert fetch(f"{server.url}/shelf/guess/mine.txt")[0] == 404
        read_scan(client, EXAMPLES / "page.jpg")
        assert len(server.files("mine.png")) == 1


def test_an_upload_is_a_file_that_was_sent_and_is_small_enough(server, line):
    config = json.loads(fetch(f"{server.url}/config")[1])
    assert config["analytics_enabled"] is False and server.url.startswith("http://127.0.0.1:")
    index = next(event["id"] for event in config["dependencies"] if event["api_name"] == "read")

    def send(path):
        file = {"path": str(path), "meta": {"_type": "gradio.FileData"}}
        body = {"data": [None, file], "fn_index": index, "session_hash": "paths"}
        return fetch(f"{server.url}/gradio_api/queue/join", json.dumps(body).encode())

    assert b"fetches no address" in send(f"{server.url}/favicon.ico")[1]
    assert send(line)[0] == 200
    events = fetch(f"{server.url}/gradio_api/queue/data?session_hash=paths")[1]
    assert b'"success":false' in events and b"nacht" not in events

    before = set(server.files())
    part = b'--b\r\nContent-Disposition: form-data; name="files"; filename="half.png"\r\n\r\n%b\r\n'
    body = part % bytes(limits.UPLOAD_MEGABYTES * 2**19 + 4096) * 2 + b"--b--\r\n"
    assert fetch(f"{server.url}/gradio_api/upload", body, "multipart/form-data; boundary=b")[0] == 413
    assert set(server.files()) <= before
