import json
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from copiale_hf import decrypt
from copiale_hf.ciphers import REPEAT, Key, copiale_key, load_key
from copiale_hf.solver.keyed import decoding

EXAMPLES = Path(__file__).parents[2] / "examples" / "decrypt"
KEY = load_key(EXAMPLES / "key.txt")
ITALIAN = "la risposta del duca non e ancora uenuta et per questo bisogna che le galere restino nel porto di genoua"
ENGLISH = "the letter which you sent me last summer has been lost and nobody will tell me what it said"
ALPHABET = {str(10 + index): letter for index, letter in enumerate("abcdefghijklmnopqrstuvwxyz")}


def letters(text):
    return "".join(text.split())


def enciphered(text, key=KEY, joint=""):
    return joint.join(key.encipher(text, np.random.default_rng(0)))


def test_the_result_is_the_plaintext():
    result = decrypt("z ah j b plus zzz y.. hk eh three\nBigD SmallPi = Unheard ?")
    assert result == result.plaintext == "der meister\ndu[Unheard][?]"


def test_code_boundaries_word_breaks_and_language_are_found():
    result = decrypt(enciphered(ITALIAN), Key(KEY.entries))
    assert (result, result.language) == (ITALIAN, "it")


def test_tokens_get_word_breaks_and_keep_those_that_they_have():
    key = Key.from_mapping(ALPHABET | {"50": REPEAT, "51": "th", "52": ""})
    cipher = enciphered(ENGLISH, key, " ")
    assert {"50", "51"} <= set(cipher.split())
    result = decrypt(cipher.replace("10", "52 10"), key)
    assert (result.language, result.replace("no body", "nobody")) == ("en", ENGLISH)
    assert decrypt("29 17 14 <SPACE> 27 14 <SPACE> 18 28", key) == "the re is"


def test_cleartext_and_names_stand_in_place():
    cipher = f"{enciphered('la risposta di')} 0^.4 <CLEARTEXT IT è venuta> {enciphered('da roma')}^<PLAINTEXT IT Roma>"
    assert decrypt(cipher, KEY, symbols="characters") == "la risposta di Sua Santità <è venuta> da roma"


def test_the_reading_falls_back_in_step_after_a_missing_code():
    before, after = enciphered("la risposta del", Key.from_mapping(ALPHABET)), "12 24 23 29 14"
    key = {code: letter for code, letter in ALPHABET.items() if letter not in "jkwxy"}
    assert decrypt(f"{before}77{letters(after)}", key, "it") == "la risposta del [77] conte"


def test_a_long_text_reads_the_same_in_stretches(monkeypatch):
    cipher = enciphered(ITALIAN) * 12
    whole = decrypt(cipher, KEY)
    monkeypatch.setattr(decoding, "EDGES_PER_STRETCH", 1)
    assert decrypt(cipher, KEY) == whole
    assert letters(whole) == letters(ITALIAN) * 12


def test_a_key_in_another_script_is_read_with_a_warning():
    result = decrypt("1 2 3 1", {"1": "д", "2": "о", "3": "м"})
    assert result == "домд"
    assert "copiale lm" in result.warnings[0]


@pytest.mark.parametrize(
    ("was", "now", "kind"),
    [
        ("4 5 1 0 7", "4 5 ? 0 7", "fill"),
        ("4 5 1 0 7", "4 5 6/1 0 7", "alternative"),
        ("2 9 0 4 5", "2 9 0 4 7", "look-alike"),
        ("5^. 2", "5 2", "mark"),
        ("9 0 4 5 1 0", "9 0 4 3 5 1 0", "drop"),
        ("4 5 1 0 7 0", "4 5 1 3 0 7 0", "drop"),
        ("2 9 0 4 5 1", "2 9 0 5 1", "insert"),
        ("0 2 4 2 9 0", "0 2 4 9 0", "insert"),
    ],
)
def test_repair_restores_the_transcription(was, now, kind):
    key = Key({code: entry for code, entry in KEY.entries.items() if code != "2^.5"})
    clean = " ".join(re.findall(r"\d(?:\^\.)?", enciphered(ITALIAN, key)))
    assert was in clean
    result = decrypt(clean.replace(was, now, 1), key, repair=True)
    assert [change.kind for change in result.changes] == [kind]
    assert (result, result.corrected()) == (ITALIAN, clean)


def test_repair_of_tokens():
    tokens = enciphered("der meister fraget ob alle brüder beysammen sind", copiale_key(), " ").split()
    result = decrypt(" ".join([*tokens[:5], "?", *tokens[6:]]), repair=True)
    assert result == "der meister fraget ob alle brüder beysammen sind"
    assert [change.kind for change in result.changes] == ["fill"]


@given(
    st.lists(st.sampled_from([*"0123456789?x\n", "5^.", "1/2", "<CLEARTEXT IT et>", "<SPACE>"]), max_size=30),
    st.booleans(),
)
def test_every_symbol_is_read_once_and_every_repair_can_be_written_back(words, repair):
    result = decrypt(" ".join(["4", *words]), KEY, repair=repair, symbols="characters")
    assert [0, *(unit.end for unit in result.units)] == [
        *(unit.start for unit in result.units),
        len(result.transcription.symbols),
    ]
    assert (result.corrected() == result.transcription.source) == (not result.changes)
    assert json.loads(result.render("json"))["plaintext"] == result


@pytest.mark.parametrize("column", ["transcription", "knight"])
def test_the_copiale_test_lines(shared_data, copiale, column):
    path = shared_data / "copiale" / "text" / "test.jsonl"
    truths = [" ".join(json.loads(row)["plaintext"].lower().split()) for row in path.read_text("utf-8").splitlines()]
    assert copiale("decrypt", path, "--column", column).out.splitlines() == truths


def real(shared_data, name, key=None, **options):
    folder = shared_data / "ciphers" / name
    return decrypt(folder / "cipher.txt", key or folder / "key.txt", **options)


def test_farnese_repaired(shared_data):
    result = real(shared_data, "farnese-1542", repair=True)
    text = letters("".join(unit.text for unit in result.units))
    assert text.startswith(letters("dopo la partita del montepulcian"))
    for reading in ("cento naui", "ungaria", "ridolfo gonzaga", "forteza di luzara", "uera la magior piena"):
        assert letters(reading) in text
    assert letters("a le sue sei galere") in text
    digits = "".join("." if symbol.marks else symbol.text for symbol in result.transcription.symbols)
    places = [range(*found.span()) for found in re.finditer("057805", digits)]
    readings = [letters("".join(unit.text for unit in result.units if unit.start in place)) for place in places]
    assert len(readings) == 4
    assert readings.count("spesa") >= 3


def test_farneses_dotted_codes_and_a_letter_are_guessed_from_their_contexts(shared_data):
    full = load_key(shared_data / "ciphers" / "farnese-1542" / "key.txt")
    key = Key({code: entry for code, entry in full.entries.items() if "^" not in code and code != "37"})
    guesses = {code.code: code.readings[0][0] for code in real(shared_data, "farnese-1542", key).open_codes}
    assert [guesses[code] for code in ("27^.", "2^.7", "7^.2", "37")] == ["ce", "qua", "que", "f"]


def test_sauli(shared_data):
    result = real(shared_data, "sauli-1579")
    assert {"38", "40", "72", "89"} <= {code.code for code in result.open_codes}
    assert "soldati di [38] <che Stauano?> n" in result
    assert letters("una scorta con una zabra") in letters(result)


def test_alessandrino(shared_data):
    result = real(shared_data, "alessandrino-1568")
    assert "[4^.0]" in result
    assert letters("simili prouisioni si sogliono ritardare molte uolte dali medesimi ministri") in letters(result)


def test_a_synthetic_polyphonic_cipher():
    groups = ["at", "bi", "ce", "do", "fl", "gn", "mu", "pr", "qs", "z"]
    key = Key.from_mapping({str(digit): "|".join(group) for digit, group in enumerate(groups)})
    text = letters(key.writable(ITALIAN))
    assert Levenshtein.normalized_similarity(letters(decrypt(enciphered(ITALIAN, key), key, "it")), text) >= 0.9
