import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from copiale_hf.errors import InputError
from copiale_hf.language import SHIPPED_LANGUAGES, Profile, load_profile


def test_italian_is_the_papers():
    italian = load_profile("it")
    assert italian.alphabet == " abcdefgilmnopqrstuz"
    assert italian.normalize("Hàvvi l'acqua, Jesù! Wyk xx: occhi 1542") == "aui l acqua iesu uic s oci"
    assert italian.normalize("della altra", spaced=False) == "delaaltra"


def test_german_keeps_umlauts_and_doubles_however_they_are_typed():
    for form in ("NFC", "NFD"):
        text = unicodedata.normalize(form, "Über groſſe\tStraßen,\r\nCafé Ju\u00adwel Yä")
        assert load_profile("de").normalize(text) == "über grosse strassen cafe juwel yä"


@pytest.mark.parametrize("language", SHIPPED_LANGUAGES)
@given(st.text())
def test_normalised_text_is_in_the_alphabet_and_stays_as_it_is(language, text):
    profile = load_profile(language)
    normal = profile.normalize(text)
    assert set(normal) <= set(profile.alphabet)
    assert profile.normalize(normal) == normal


@given(st.text(st.characters(categories=["L", "M", "Zs"]), min_size=1).filter(str.strip))
def test_any_script_gives_a_profile(text):
    profile = Profile.from_texts([text])
    assert set(profile.normalize(text)) <= set(profile.alphabet)


def test_vowel_signs_are_letters_and_strays_are_not():
    assert Profile.from_texts(["किताब"]).normalize("किताब।") == "किताब"
    assert Profile.from_texts(["ΟΔΟΣ οδος " * 5000 + "q"]).letters == "δοσ"


def test_profile_file(tmp_path):
    path = tmp_path / "old.toml"
    path.write_text('\ufeffLetters = "abu"\r\ncollapse_doubles = true\r\n[folds]\r\nv = "u"\r\n', newline="")
    assert load_profile(path).normalize("Abba vu") == "aba u"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("letters = ", "not a TOML"),
        ("letters = 3", "is a string"),
        ('letters = "aa"', "once"),
        ('letters = "aB"', "'B' cannot"),
        ('letters = "a"\nfolds = {v = "u"}', "fold 'v'"),
        ('letters = "a"\nfold = 1', "unknown setting"),
    ],
)
def test_bad_profile_names_file_and_cause(tmp_path, content, cause):
    (tmp_path / "p.toml").write_text(content)
    with pytest.raises(InputError, match=f"p.toml.*{cause}"):
        load_profile(tmp_path / "p.toml")
