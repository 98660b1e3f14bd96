import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from copiale_hf.ciphers import copiale_key, load_transcription, parse_transcription, parsing, require_cipher
from copiale_hf.errors import InputError, LimitError

DECODE = """\
#IMAGE NAME: 1r.jpg
<CLEARTEXT IT Però, alli 12 di
marzo <SP dinero> ?> 4 7^. 1/2 3? ?
5 6_. 0 0 8^<PLAINTEXT IT città>
#IMAGE NAME: 1v.jpg
9 9 2
"""


def names(text, **options):
    symbols = parse_transcription(text, **options).symbols
    return " ".join("/ " * symbol.break_before + symbol.name for symbol in symbols)


def contents(transcription):
    passages = [(p.kind, p.text, p.language, p.position) for p in transcription.passages if p.kind != "note"]
    return [symbol[:7] for symbol in transcription.symbols], passages, transcription.pages


def test_a_decode_file():
    transcription = parse_transcription(DECODE)
    symbols = transcription.symbols
    assert names(DECODE) == "4 7^. 1 3 ? 5 6_. 0 0 8 9 9 2"
    assert (symbols[2].alternatives, symbols[3].doubtful, symbols[4].unreadable) == (("2",), True, True)
    assert [(symbol.page, symbol.line) for symbol in (symbols[0], symbols[5], symbols[-1])] == [(1, 3), (1, 4), (2, 6)]
    assert contents(transcription)[1:] == (
        [
            ("cleartext", "Però, alli 12 di", "it", 0),
            ("cleartext", "marzo <SP dinero> ?", "it", 0),
            ("plaintext", "città", "it", 10),
        ],
        ("1r.jpg", "1v.jpg"),
    )
    assert transcription.runs() == [range(10), range(10, 13)]
    assert not transcription.warnings


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + DECODE.replace("\n", "  \r\n\r\n"),
        DECODE.replace(" ", "\t"),
        DECODE.replace("CLEARTEXT IT", "cleartext it").replace("PLAINTEXT", "Plaintext").replace("IMAGE", "Image"),
        DECODE.replace("à", "a\u0300"),
        "Letter of 1542-04-15\n" + DECODE,
        DECODE + "# checked against the photograph\n",
    ],
)
def test_files_as_people_save_them(saved):
    assert contents(parse_transcription(saved)) == contents(parse_transcription(DECODE))


@pytest.mark.parametrize(
    ("text", "division", "expected"),
    [
        ("12 7 130 12", "tokens", "12 7 130 12"),
        ("12,7,130,\n12, 07", "tokens", "12 7 130 12 07"),
        ("12.7.130.12.", "tokens", "12 7 130 12"),
        ("12-7-13 12-5-5", "tokens", "12 7 13 / 12 5 5"),
        ("null,NA,007,NA", "tokens", "null NA 007 NA"),
        ("d 1 , x <SPACE> . , ,\n<SPACE> w", "tokens", "d 1 , x / . , , / w"),
        ("p^. m__ SmallPi a^^ : m", "tokens", "p^. m__ SmallPi a^^ : m"),
        ("73457^.0?5", "characters", "7 3 4 5 7^. 0 ? 5"),
        ("73457 03557 52806 80573 80", "characters", " ".join("7345703557528068057380")),
        ("3 4 Dagger 5 6 7 8 1 2 3 4 5 6 7 8 1 2 3 4 5 6 7 8 1 2 3 4 5", "characters", None),
        ("#<^a/?_>+b|.\n#B:^^9", "characters", "# < ^ a / ? _ > + b | . # B : ^ ^ 9"),
        ("Uifsf rvjdl cspxo gp\nkvnqt", "characters", "U i f s f / r v j d l / c s p x o / g p k v n q t"),
        ("жюля\u0301щѣ", "characters", "ж ю л я\u0301 щ ѣ"),
        ("6__ 1__ 7?__ 7_ 2^*__ 5", "characters", "6 1 7 7 2^* 5"),
    ],
)
def test_notations(text, division, expected):
    assert parse_transcription(text).division == division
    assert names(text) == (expected or text)


def test_the_division_can_be_stated():
    assert names("73457 03557", symbols="tokens") == "73457 03557"
    assert names("12 34 56 78 90", symbols="characters") == "1 2 3 4 5 6 7 8 9 0"


def test_a_keys_codes_are_taken_as_written():
    assert names("e? z? m__ n__ r__ u__", known=copiale_key().names) == "e? z m__ n__ r__ u__"


def test_a_title_above_characters_or_tokens():
    rows = "HER>pl^VPk|1LTG2d\nNp+B(#O%DWY.<*Kf)\nBy:cM+UZGW()L#zHJ\n"
    assert names("A test cipher\n" + rows) == names(rows)
    assert names("Third page\nz ah j\nbar zzz", known=copiale_key().names) == "z ah j bar zzz"


def test_catchwords_are_cipher_but_stand_apart():
    transcription = parse_transcription("z ah j\n# l :\n<CATCHWORD z ah>\nz ah", known=copiale_key().names)
    assert [line.catchword for line in transcription.lines] == [False, True, True, False]
    assert [len(run) for run in transcription.runs()] == [3, 2, 2, 2]


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("1 2\n<CLEARTEXT IT le dico 3 4 5\n6 7", "line 2: a cleartext tag is not closed"),
        ("1 2\n<CLEARTEXT IT le dico 3 4 5^<PLAINTEXT IT et>\n6 7", "line 2: a cleartext tag is not closed"),
        ("1 2 <CLEARTEXT IT le>\ndico 12 cose> 3 4 5\n6 7", "line 2: a `>` closes no tag"),
        ("1 2 3 <CLEARTEXT IT le dico>> 4 5\n6 7", "line 1: a `>` closes no tag"),
        ("1 2 <CLEARTEXT IT le dico\n3 4 5 >\n6 7", "line 2: cipher stands inside cleartext; it is read as cipher"),
        ("1 2 3\nle dico\n4 5 6 7", "line 2: text outside any tag is taken as cleartext"),
    ],
)
def test_broken_markup_loses_no_symbol(text, warning):
    transcription = parse_transcription(text, "f")
    assert names(text) == "1 2 3 4 5 6 7"
    assert "dico" in " ".join(passage.text for passage in transcription.passages)
    assert transcription.warnings == (f"f: {warning}",)


def test_slips_of_typing():
    assert names("1 2 . 0 ^, 5 ^.1 o 8. 3 ,6") == "1 2 0^, 5 1^. 0 8 3 6"


@pytest.mark.parametrize(("text", "cause"), [(" \n", "it is empty"), ("<CLEARTEXT IT 12 navi>", "only cleartext")])
def test_no_cipher(text, cause):
    with pytest.raises(InputError, match=cause):
        require_cipher(parse_transcription(text))


@pytest.mark.parametrize("text", ["12 " * 11, "12345678901", "abcdef<>+-*"])
def test_the_limit(monkeypatch, text):
    monkeypatch.setattr(parsing, "MAX_SYMBOLS", 10)
    with pytest.raises(LimitError, match="limit of 10 symbols"):
        parse_transcription(text)


FRAGMENTS = [*"0123 \n?/^._,<>#o", "ab", "__", "<CLEARTEXT IT ", "^<PLAINTEXT ", "<SPACE>", "#IMAGE NAME: a", "<NOTE "]


@given(
    st.lists(st.sampled_from(FRAGMENTS), max_size=40).map("".join) | st.text(max_size=40),
    st.sampled_from(parsing.DIVISIONS),
)
def test_any_text_parses_to_symbols_in_their_places(text, division):
    transcription = parse_transcription(text, symbols=division)
    end = 0
    for symbol in transcription.symbols:
        assert end <= symbol.start < symbol.end
        assert symbol.line == 1 + transcription.source.count("\n", 0, symbol.start)
        assert 1 <= symbol.page <= len(transcription.pages)
        end = symbol.end


def test_farnese(shared_data):
    transcription = load_transcription(shared_data / "ciphers" / "farnese-1542" / "cipher.txt")
    symbols = transcription.symbols
    assert (len(symbols), sum(s.unreadable for s in symbols), sum(bool(s.marks) for s in symbols)) == (6577, 44, 207)
    pages = [[s for s in symbols if s.page == page + 1] for page in range(len(transcription.pages))]
    kept = " ".join("".join(" " if s.unreadable or {"^.", "^,"} & set(s.marks) else s.text for s in p) for p in pages)
    assert sum(map(len, kept.split())) == 6331
    assert sum(len(fragment) >= 3 for fragment in kept.split()) == 219


def test_sauli_loses_no_symbol(shared_data):
    transcription = load_transcription(shared_data / "ciphers" / "sauli-1579" / "cipher.txt")
    underlined = {found.start() for found in re.finditer(r"\d\S{0,2}_", transcription.source)}
    assert len(underlined) > 1850
    assert underlined <= {symbol.start for symbol in transcription.symbols}
    unclosed = [
        int(warning.split("line ")[1].split(":")[0]) for warning in transcription.warnings if "not closed" in warning
    ]
    assert unclosed == [17, 23, 58]
