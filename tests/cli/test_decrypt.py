import json
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from lxml import html

EXAMPLES = Path(__file__).parents[2] / "examples" / "decrypt"
LETTER = ("decrypt", "letter.txt", "--key", "key.txt")


@pytest.fixture(autouse=True)
def in_a_copy_of_the_examples(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def test_the_copiale_key_needs_no_heavy_library():
    script = (
        "import sys, atexit; from copiale_hf.cli.main import main;"
        "atexit.register(lambda: print({'numpy', 'numba', 'torch'} & set(sys.modules)));"
        "main(['decrypt', 'copiale.txt'])"
    )
    lines = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout.splitlines()
    assert lines[1:] == ["und fraget ob alle brüder beysammen sind", "darauf wird das licht hereingebracht .", "set()"]


def test_a_line_of_plaintext_for_each_line_of_cipher(copiale):
    Path("lines.txt").write_text("z =\nb k\nz =\nb\n")
    assert copiale("decrypt", "lines.txt").out == "du\n\ndu\n\n"


@pytest.mark.parametrize("delimiter", ["\t", ";"])
def test_changes_are_reviewed_and_written_back(copiale, delimiter):
    repaired = copiale(*LETTER, "--repair", "--write-changes", "changes.tsv", "--write-transcription", "all.txt")
    assert copiale("decrypt", "all.txt", "--key", "key.txt").out == repaired.out
    rows = Path("changes.tsv").read_text("utf-8").splitlines()
    reviewed = [row.replace("yes", "No") if "[?]" in row else row for row in rows]
    Path("changes.tsv").write_text("\r\n".join(reviewed).replace("\t", delimiter), "utf-8")
    outcome = copiale(*LETTER, "--apply-changes", "changes.tsv", "--write-transcription", "some.txt")
    assert "g[?]lere" in outcome.out
    assert Path("some.txt").read_text() == Path("all.txt").read_text().replace("6 5 4 0 2 7 2 7", "6 5 ? 0 2 7 2 7")
    assert (
        "the changes are for another text"
        in copiale("decrypt", "all.txt", "--key", "key.txt", "--apply-changes", "changes.tsv").err
    )


def test_without_a_file_for_them_the_changes_are_told(copiale):
    assert "letter.txt: line 6, column 33: [?] to [4] (fill)" in copiale(*LETTER, "--repair").err


def test_json(copiale):
    report = json.loads(copiale(*LETTER, "--repair", "--format", "json").out)
    assert (report["language"], report["pages"]) == ("it", ["1r.jpg", "1v.jpg"])
    assert report["lines"][1]["codes"][0] == {"code": "0^.4", "plaintext": " Sua Santità ", "status": "read"}
    assert {change["kind"] for change in report["changes"]} >= {"fill", "alternative", "look-alike"}


def test_open_codes_are_listed_with_their_contexts(copiale):
    out = copiale(*LETTER, "--open-codes").out
    assert "[6^.0] x 2: " in out
    assert "scriuere a [6^.0] con ogni" in out.partition("[6^.0] x 2")[2]


def test_html_keeps_users_text_as_text(copiale):
    Path("key.txt").write_text('4 - a\n5 - "<script>alert(1)</script>"\n')
    Path("letter.txt").write_text("#IMAGE NAME: <script>\n4 5 <CLEARTEXT IT a <script>b & c> 4")
    page = html.fromstring(copiale(*LETTER, "--format", "html").out)
    assert not page.xpath("//script")
    assert page.xpath("//td/span[@class='cleartext']/text()") == ["a <script>b & c"]


def test_the_packet_holds_no_repair(copiale):
    copiale(*LETTER, "--repair", "--write-packet", "packet.txt")
    packet = Path("packet.txt").read_text("utf-8")
    assert "45^. - non" in packet
    assert "PAGE 2 1v.jpg" in packet
    assert "0/6" in packet
    assert "[..]" in packet


def test_a_decrypter_gets_canonical_tokens_line_by_line(copiale, monkeypatch):
    def load_decrypter(source, trust_remote_code):
        return SimpleNamespace(decrypt=lambda lines: [f"{source} {'+'.join(line)}" for line in lines])

    monkeypatch.setitem(sys.modules, "copiale_hf.reading.decrypter", SimpleNamespace(load_decrypter=load_decrypter))
    Path("knight.txt").write_text("pi ah\nthree\n")
    assert copiale("decrypt", "knight.txt", "--decrypter", "mine").out == "mine SmallPi+a^^\nmine 3\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((*LETTER, "--method", "seq2seq"), "--key contradicts --method seq2seq"),
        (("decrypt", "copiale.txt", "--method", "key", "--decrypter", "x"), "--method key contradicts --decrypter"),
        ((*LETTER, "--write-changes", "c.tsv"), "--write-changes needs --repair"),
        ((*LETTER, "--repair", "--write-transcription", "letter.txt"), "letter.txt: this is an input"),
        ((*LETTER, "-o", "x", "--write-packet", "x"), "two outputs name the same file"),
        ((*LETTER, "--apply-changes", "key.txt"), "key.txt: no header line"),
        (("decrypt", "copiale.txt", "--language", "xx"), "xx: neither a shipped language"),
        (("decrypt", "missing.txt"), "missing.txt: No such file"),
    ],
)
def test_refusals(copiale, arguments, cause):
    outcome = copiale(*arguments)
    assert (outcome.code, outcome.out) == (1, "")
    assert cause in outcome.err


def test_the_wrong_key_is_pointed_out(copiale):
    assert "is it this cipher's key?" in copiale("decrypt", "letter.txt").err


def test_the_format_follows_the_name_of_the_output(copiale):
    copiale("decrypt", "copiale.txt", "-o", "out.JSON")
    assert json.loads(Path("out.JSON").read_text("utf-8"))["version"] == 1
    copiale("decrypt", "copiale.txt", "-o", "out.json", "--format", "text")
    assert "und fraget" in Path("out.json").read_text("utf-8").splitlines()[1]
