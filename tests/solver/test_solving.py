import json
import re
import signal
from pathlib import Path
from threading import Event

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein

from copiale_hf import CopialeError, solve
from copiale_hf.ciphers import load_key, load_transcription
from copiale_hf.language import load_language
from copiale_hf.solver.search import paper
from copiale_hf.solver.synthetic import invent_cipher

EXAMPLE = Path(__file__).parents[2] / "examples" / "unknown-cipher.txt"
LETTER = (
    "the ship that was to carry our wool has not yet left the harbour because the master will not sail before he "
    "is paid and the merchants will not pay him before he sails i have spoken with both parties and believe that "
    "they will agree within the week if you can send me a letter of credit for the half of the sum in the meantime "
    "i have put the bales in a dry house near the bridge and hired a man to watch them by night for there are many "
    "soldiers in the town who have had no wages since the summer and take whatever they can find"
)


def right(plaintext, truth):
    return Levenshtein.normalized_similarity(*(re.sub(r"\[.*?\]|\*\S+\*|[\W\d]", "", t) for t in (plaintext, truth)))


def invented(design, length, codes=0, language="it"):
    rng = np.random.default_rng(1)
    return invent_cipher(load_language(language, True).sample(2 * length, rng), design, length, rng, codes)


def shifted(text, first="a"):
    return re.sub("[a-z]", lambda letter: chr(ord(first) + (ord(letter[0]) + 6) % 26), text)


def briefly(text, *arguments, **options):
    """Stopped after a number of restarts, which unlike a time is the same on every machine."""
    stop = Event()
    return solve(text, *arguments, stop=stop, progress=lambda now: now.restarts >= 6 and stop.set(), **options)


def real_cipher(shared_data, name):
    return shared_data / "ciphers" / name / "cipher.txt"


def letter_codes(cipher):
    entries = load_key(cipher.with_name("key.txt")).entries
    normalize = load_language("it", False).normalize
    return {code: normalize(entry.readings[0]) for code, entry in entries.items() if len(entry.readings[0]) < 2}


@pytest.mark.parametrize(
    ("design", "length", "codes", "language"),
    [
        ("simple", 300, 0, "fr"),
        ("homophonic", 900, 60, "de"),
        ("fixed", 1500, 30, "es"),
        ("variable", 2000, 30, "la"),
        ("polyphonic", 3000, 0, "it"),
    ],
)
def test_each_design_is_told_apart_and_solved(design, length, codes, language):
    cipher = invented(design, length, codes, language)
    solution = solve(cipher.text, language)
    assert (solution.verdict, solution.design) == ("solved", design)
    assert right(solution.plaintext, cipher.plaintext) >= 0.9


def test_any_script_with_word_breaks_in_an_unknown_language():
    solution = solve(shifted(LETTER, "а"))
    assert (solution.verdict, solution.language) == ("solved", "en")
    assert solution.plaintext == LETTER


def test_the_punctuation_of_a_cryptogram_stays():
    solution = solve(shifted(LETTER.replace(" because", ", because") + "."), "en")
    assert solution.plaintext == LETTER.replace(" because", " , because") + " ."


def test_nulls_and_word_break_symbols_are_found():
    rng = np.random.default_rng(0)
    symbols = [symbol + "7" * (rng.random() < 0.1) for symbol in shifted(LETTER).replace(" ", "5")]
    key = solve("".join(symbols), "en").key
    assert (key["5"], key["7"], key[shifted("e")]) == (" ", "", "e")


def test_a_group_is_admitted_where_it_pays():
    letters = LETTER.replace(" ", "")
    solution = solve(shifted(letters.replace("the", "7")), "en")
    assert {code: text for code, text in solution.key.items() if len(text) != 1} == {"7": "the"}


def test_the_result_does_not_depend_on_the_threads():
    results = [solve(EXAMPLE, "en", "variable", seed=3, threads=threads) for threads in (1, 3)]
    assert results[0].restart_table() == results[1].restart_table()
    assert results[0].assignments == results[1].assignments


def test_letters_that_share_a_key_are_solved_together():
    parts = [LETTER[start : start + 20] for start in range(0, 400, 20)]
    solution = solve([shifted(part).replace(" ", "") for part in parts], "en", symbols="characters")
    assert solution.verdict == "solved"
    assert solution.plaintext.replace(" ", "").split("\n\n") == [part.replace(" ", "") for part in parts]


@pytest.fixture(scope="module")
def hard_cipher():
    """Too short for its number of homophones to be read unaided."""
    return invent_cipher(LETTER, "homophonic", 120, np.random.default_rng(0), 70)


def test_a_crib_with_spaces_and_capitals_is_placed(hard_cipher):
    solution = briefly(hard_cipher.text, "en", crib="Has not yet left the Harbour, because the master")
    assert "hasnotyetlefttheharbourbecausethemaster" in solution.plaintext.replace(" ", "")
    assert right(solution.plaintext, hard_cipher.plaintext) > 0.6


def test_interlinear_plaintext_serves_as_a_crib(hard_cipher):
    text = f"{hard_cipher.text}\n<PLAINTEXT EN the ship that was to carry our wool has not yet left the harbour>"
    assert "theshipthatwastocarryourwool" in briefly(text, "en").plaintext.replace(" ", "")


def test_a_crib_that_is_not_there_is_reported():
    solution = solve(shifted(LETTER), "en", crib="Zanzibar quay")
    assert solution.plaintext == LETTER
    assert "'Zanzibar quay' is not in the best reading" in solution.warnings[0]


def test_known_assignments_are_kept_and_doubted():
    solution = solve(shifted(LETTER), "en", key={shifted("e"): "e", shifted("g"): "x", "é": "z"})
    locked = {each.code: each.plaintext for each in solution.assignments if each.locked}
    assert locked == {shifted("e"): "e", shifted("g"): "x", "é": "z"}
    assert solution.warnings == (f"the given code {shifted('g')} reads far better as 'g' than as 'x'",)


def test_assignments_carry_their_support():
    solution = solve(shifted(LETTER), "en")
    assert {each.plaintext: each.count for each in solution.assignments} == {
        letter: LETTER.count(letter) for letter in set(LETTER) - {" "}
    }
    assert all(0.5 <= each.agreement <= 1 and each.confidence > 0.5 for each in solution.assignments)


@pytest.mark.parametrize(
    ("text", "design"),
    [
        ("".join(np.random.default_rng(0).choice(list("0123456789"), 300)), "variable"),
        ("".join(np.random.default_rng(0).permutation(list(shifted(LETTER).replace(" ", "")))), "homophonic"),
        (shifted("the ship was to carry our wool home").replace(" ", ""), "auto"),
        (shifted("theshipthat") * 30, "homophonic"),
        ("a", "auto"),
    ],
    ids=["random digits", "shuffled", "30 symbols", "one phrase repeated", "one symbol"],
)
def test_what_chance_can_give_is_never_solved(text, design):
    assert briefly(text, "en", design).verdict != "solved"


@pytest.fixture
def in_the_foreground():
    """A shell makes its background jobs ignore Ctrl-C."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)


def test_ctrl_c_keeps_the_best_key(in_the_foreground):
    readings = []

    def interrupt(progress):
        if not readings:
            signal.raise_signal(signal.SIGINT)
        readings.append(progress.reading)

    solution = solve(shifted(LETTER), "en", progress=interrupt, threads=1)
    assert solution.cut_short
    assert right(solution.plaintext, readings[-1]) > 0.95
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_the_paper_preset_stops_when_told():
    stop = Event()
    stop.set()
    solution = solve(invented("variable", 600).text, "it", preset="paper", stop=stop)
    assert solution.cut_short
    assert len(solution.restarts[0].candidate.entries) <= 20


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("", {}, "it is empty"),
        ("<CLEARTEXT IT Di Roma>", {}, "only cleartext"),
        ("? ? ? ?", {}, "unreadable"),
        ("a b " * 100_001, {}, "limit of 200,000 symbols"),
        (" ".join(f"s{number}" for number in range(2001)), {}, "2,001 distinct symbols"),
        ("abcdefghij", {"crib": "да"}, "not in the alphabet of any shipped language: а д"),
        ("abcdefghij", {"crib": "longer than the cipher"}, "longer than the cipher"),
        ("abcdefghij", {"crib": "..."}, "has no letters"),
        ("abcdefghij", {"key": {"a": "e", "b": "e"}, "design": "simple"}, "two codes"),
        ("abcdefghij", {"language": "xx"}, "neither a shipped language"),
        ("abcdefghij", {"design": "vigenere"}, "design must be one of"),
        ("abcdefghij", {"seconds": float("nan")}, "seconds must be"),
        ("abcdefghij", {"threads": 0}, "threads must be"),
        ("abcdefghij", {"seed": -1}, "seed must be"),
        ("abcdefghij", {"preset": "paper"}, "needs a language"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_names_its_cause(text, options, cause):
    with pytest.raises(CopialeError, match=cause):
        solve(text, **options)


def test_farnese_is_cut_as_published(shared_data):
    fragments = paper.retained_fragments([load_transcription(real_cipher(shared_data, "farnese-1542"))])
    assert (sum(map(len, fragments)), sum(len(each) >= 3 for each in fragments)) == (6331, 219)


@pytest.mark.parametrize("part", ["whole", "first half", "second half"])
def test_farnese(shared_data, part):
    cipher = real_cipher(shared_data, "farnese-1542")
    halves = cipher.read_text(encoding="utf-8").partition("#IMAGE NAME: 071v")
    text = {"whole": cipher, "first half": halves[0], "second half": "".join(halves[1:])}[part]
    solution = solve(text, "it", "variable")
    assert solution.verdict == "solved"
    assert letter_codes(cipher).items() <= solution.key.items()


def test_sauli(shared_data):
    cipher = real_cipher(shared_data, "sauli-1579")
    solution = solve(cipher, "it")
    assert (solution.verdict, solution.design) == ("solved", "fixed")
    truth = letter_codes(cipher) | {"9": " "}  # The published null stands between words.
    common = {each.code: each.plaintext for each in solution.assignments if each.count >= 10 and each.code in truth}
    assert len(common) >= 18
    assert common.items() <= truth.items()


def test_zodiac_408(shared_data):
    cipher = real_cipher(shared_data, "zodiac-408")
    solution = solve(cipher, "en")
    assert (solution.verdict, solution.design) == ("solved", "homophonic")
    assert right(solution.plaintext, cipher.with_name("plain.txt").read_text().lower()) >= 0.95


def test_misread_copiale_under_other_names(shared_data):
    lines = (shared_data / "copiale" / "text" / "test.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [json.loads(line) for line in lines[:90]]
    rng = np.random.default_rng(0)
    _, numbers = np.unique([token for row in rows for token in row["transcription"].split()], return_inverse=True)
    numbers = np.where(rng.random(len(numbers)) < 0.05, rng.permutation(numbers), numbers)
    solution = solve(" ".join(f"s{number}" for number in numbers))
    assert (solution.verdict, solution.language) == ("solved", "de")
    assert right(solution.plaintext, " ".join(row["plaintext"] for row in rows).lower()) >= 0.85
