from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from copiale_hf.ciphers import REPEAT, Key, copiale_key, format_key, parse_key
from copiale_hf.errors import InputError

CLEAN = "#LANGUAGE: IT\n9 - <NULL>\n00|81 - a\n007 - null\n27^. - città\n"


def meanings(key):
    return {code: (entry.kind, entry.readings) for code, entry in key.entries.items()}


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("4 - a|l", {"4": ("letter", ("a", "l"))}),
        ("70 - quello|a", {"70": ("letter", ("quello", "quella"))}),
        ("20 - non|no", {"20": ("letter", ("non", "no"))}),
        ("8 - Re di Francia", {"8": ("letter", ("Re di Francia",))}),
        ("1|2 - <SPACE>", {"1": ("space", (" ",)), "2": ("space", (" ",))}),
        ("x - <REPEAT>", {"x": ("repeat", ())}),
        ("| - e\n# - l\n- - -", {"|": ("letter", ("e",)), "#": ("letter", ("l",)), "-": ("mark", ("-",))}),
        ("5 - ?\n6 -", {"5": ("unknown", ()), "6": ("unknown", ())}),
        ("5 - a\n5 - a", {"5": ("letter", ("a",))}),
    ],
)
def test_entries(line, expected):
    assert meanings(parse_key(line)) == expected


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN.replace("\n", " \r\n\r\n"),
        CLEAN.replace(" - ", "\t"),
        CLEAN.replace(" - ", "\t-\t"),
        CLEAN.replace(" - ", " – "),
        CLEAN.replace(" - ", "="),
        CLEAN.replace("|", " | "),
        CLEAN.replace("<NULL>", "<null>").replace("#LANGUAGE", "#Language"),
        CLEAN.replace("à", "a\u0300"),
        "The nuncio's key - 1542\n" + CLEAN,
        CLEAN + "<NOTE ED 3 - b is\ndoubtful>\n# checked twice - and found right\n",
    ],
)
def test_keys_as_people_save_them(saved):
    key = parse_key(saved)
    assert meanings(key) == meanings(parse_key(CLEAN))
    assert key.headers == {"LANGUAGE": "IT"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("5 - a\n6 - b\n7|5 - c", "k: line 3: code 5 is given another reading on line 1"),
        ("5 - a\n6 b", "k: line 2: expected `code - plaintext`"),
        ("5 - <NUL>", "k: line 1: unknown tag <NUL>"),
        ("#KEY: none\n", "k: no `code - plaintext` lines"),
    ],
)
def test_a_bad_key_is_refused_by_line(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_key(text, "k")


codes = st.text('0123456789abc|#-="\\<>^.:_?ж', min_size=1, max_size=4) | st.sampled_from(["<NOTE", "#KEY:"])
readings = st.sampled_from(["", " ", "a", "l", "sch", "quello", "V.S.", "Re di Francia", "?", "|", '"', "-", "*nee*"])


@given(st.dictionaries(codes, st.lists(readings, max_size=3, unique=True) | st.just(REPEAT), min_size=1))
def test_a_written_key_reads_back(mapping):
    key = Key.from_mapping(mapping)
    assert meanings(parse_key(format_key(key))) == meanings(key)


def test_the_copiale_key_reads_back():
    assert meanings(parse_key(format_key(copiale_key()))) == meanings(copiale_key())


@given(st.lists(st.sampled_from([*'5a|-"\\#<>? \t\n', " - ", "<NULL>", "<REPEAT>", "<NOTE"]), max_size=20).map("".join))
def test_any_text_gives_a_key_or_a_message(text):
    with suppress(InputError):
        assert all(parse_key(text).entries)
