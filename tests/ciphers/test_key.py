import json
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from copiale_hf.ciphers import REPEAT, Key, copiale_font_characters, copiale_key, copiale_knight_names

KEY = copiale_key()
PIECES = [*'abcehlnstäöüßé :.()"?-\n', "sch", "ss", "ll", "en", "*nee*", "*tri..*", "...", "*", "X", "7"]
texts = st.lists(st.sampled_from(PIECES), max_size=40).map("".join) | st.text(max_size=30)


def rows(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize(
    ("tokens", "plaintext"),
    [
        ("p^. c^. : a^^", "alle"),
        ("p. c. : ah", "alle"),
        ("Dagger Fire g b BigD z = Alkali .", "schon du *nee* ."),
        ("z = b : z = : :", "du : duu :"),
        ("z Unheard = <SPACE> Dissolve", "d[Unheard]u [Dissolve]"),
    ],
)
def test_deciphering(tokens, plaintext):
    assert KEY.decipher(tokens.split()) == plaintext


@given(texts, st.integers(0, 99))
def test_enciphering_deciphers_back(text, seed):
    assert KEY.decipher(KEY.encipher(text, np.random.default_rng(seed))) == KEY.writable(text)


@given(texts, st.integers(0, 99))
def test_a_key_with_gaps_and_no_word_break_deciphers_back(text, seed):
    key = Key.from_mapping({"1": "s", "2": "ch", "3": "sch", "4": "l", "5": [REPEAT, ":"], "6": ".", "7": ""})
    assert key.decipher(key.encipher(text, np.random.default_rng(seed))) == key.writable(text)


def test_writable_keeps_all_that_the_key_can_write():
    assert KEY.writable("Daß  der *nee*, Café-Haus:gut.") == "dass der *nee* cafe haus : gut ."


def test_the_key_agrees_with_the_published_table(shared_data):
    table = rows(shared_data / "copiale" / "key.jsonl")
    assert list(KEY.entries) == [row["token"] for row in table]
    assert len(table) == 132
    for row in table:
        assert KEY.entries[row["token"]].kind == row["kind"]
        assert copiale_knight_names().get(row["token"]) == row["knight"]
        assert copiale_font_characters().get(row["token"]) == row["font_char"]


def test_enciphering_follows_the_manuscripts_frequencies(shared_data):
    lines = [row["transcription"].split() for row in rows(shared_data / "copiale" / "text" / "validation.jsonl")]
    rng = np.random.default_rng(0)
    real = Counter(token for line in lines for token in line)
    made = Counter(token for line in lines for token in KEY.encipher(KEY.decipher(line), rng))
    distance = sum(abs(real[token] / real.total() - made[token] / made.total()) for token in KEY.entries) / 2
    assert distance < 0.08
