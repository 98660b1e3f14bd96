from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from copiale_hf.errors import InputError, LimitError, OptionError
from copiale_hf.language import SHIPPED_LANGUAGES, SMOOTHINGS, Profile, build_language, load_language, save_language
from copiale_hf.language.profiles import LANGUAGES_FOLDER

ABC = Profile("abcd")
texts = st.text("abc ", min_size=1, max_size=60).filter(str.strip)


def witten_bell(ring, context, symbol, size):
    """The paper's formula, written out."""
    shorter = witten_bell(ring, context[1:], symbol, size) if context else 1 / size
    wrapped = ring * 6
    after = Counter(wrapped[i + len(context)] for i in range(len(ring)) if wrapped.startswith(context, i))
    weight = after.total() / (after.total() + len(after)) if after else 0
    return weight * after[symbol] / (after.total() or 1) + (1 - weight) * shorter


@given(texts, st.text("abcd ", min_size=5, max_size=5))
def test_witten_bell_is_the_papers_formula(text, ngram):
    model = build_language([text], ABC, spaced=True, order=5, smoothing="witten-bell")
    expected = witten_bell(" " + model.normalize(text), ngram[:4], ngram[4], 5)
    assert 10 ** model.dense(5)[tuple(model.encode(ngram))] == pytest.approx(expected, rel=1e-4)


@given(texts, texts, st.text("abcd ", max_size=20), st.integers(1, 5), st.sampled_from(SMOOTHINGS), st.booleans())
def test_tables_and_scores_agree_and_sum_to_one(text, heavy, probe, order, smoothing, spaced):
    model = build_language([text, (heavy, 7)], ABC, spaced=spaced, order=order, smoothing=smoothing)
    scores, next_state = model.automaton()
    assert np.allclose((10**scores).sum(1), 1, atol=1e-4)
    assert np.allclose((10 ** model.dense(order)).sum(-1), 1, atol=1e-4)
    symbols, state = model.encode(probe), 0
    for place, expected in enumerate(model.log_probabilities(symbols)):
        ngram = tuple(symbols[max(0, place + 1 - order) : place + 1])
        assert scores[state, symbols[place]] == pytest.approx(expected, abs=1e-4)
        assert model.dense(len(ngram))[ngram] == pytest.approx(expected, abs=1e-4)
        state = next_state[state, symbols[place]]


@given(texts, st.integers(0, 50), st.integers(1, 6), st.booleans())
def test_samples_have_the_length_asked_for(text, length, order, spaced):
    model = build_language([text], ABC, spaced=spaced, order=order)
    sample = model.sample(length, np.random.default_rng(0))
    assert len(sample) == length
    assert set(sample) <= set(text + " " * spaced) and "  " not in sample and (spaced or " " not in sample)


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
def test_a_heavy_text_outweighs_a_long_one_and_survives_saving(tmp_path, smoothing):
    def odds(model):
        return np.subtract(*(model.log_probabilities(model.encode(word)).sum() for word in (" sey ", " sei ")))

    plain = "\n".join(f"{word} sei es" for word in ("so", "da", "wie", "nun", "doch"))
    even, weighted = (build_language([plain, ("es sey so", w)], spaced=True, smoothing=smoothing) for w in (1, 50))
    assert odds(even) < 0 < odds(weighted)
    save_language(tmp_path / "m.npz", weighted)
    assert odds(load_language(tmp_path / "m.npz", spaced=True)) == odds(weighted)
    with pytest.raises(InputError, match="no unspaced model"):
        load_language(tmp_path / "m.npz", spaced=False)


def test_a_large_alphabet_is_scored_sampled_and_saved_without_tables(tmp_path):
    rng = np.random.default_rng(0)
    text = "".join(map(chr, 0x4E00 + rng.integers(6000, size=30_000)))
    save_language(tmp_path / "zh.npz", build_language([text], spaced=False))
    model = load_language(tmp_path / "zh.npz", spaced=False)
    seen, unseen = (model.log_probabilities(model.encode(part)).mean() for part in (text[:99], text[99:0:-1]))
    assert seen > unseen + 2
    assert model.sample(20, rng)[:5] in text
    assert model.largest_dense_order() == 2
    for table in (model.automaton, lambda: model.dense(3)):
        with pytest.raises(LimitError, match="lower order"):
            table()


SENTENCES = {
    "de": "Der Meister fragt den Bruder, ob er die Zeichen kenne",
    "it": "Vostra Signoria intenderà dal nuntio quello che bisogna",
    "la": "Litteras tuas accepi quibus de bello certior factus sum",
    "fr": "Je vous envoie les lettres que le roy m'a données",
    "es": "El rey mandó que los soldados volviesen a la ciudad",
    "en": "The king would have the letters brought with all speed",
}


@pytest.mark.parametrize("spaced", [False, True])
def test_each_shipped_model_knows_its_own_language(spaced):
    models = {name: load_language(name, spaced) for name in SHIPPED_LANGUAGES}
    for name, sentence in SENTENCES.items():
        scores = {key: m.log_probabilities(m.encode(m.normalize(sentence))).mean() for key, m in models.items()}
        assert max(scores, key=scores.get) == name


def test_shipped_counts_are_small_and_free_of_ocr_damage():
    assert sum(file.stat().st_size for file in LANGUAGES_FOLDER.iterdir()) < 14_000_000
    german = load_language("de", spaced=True)
    for right, damaged in [("grosse", "grobe"), ("fünfte", "fiinfte"), ("könig", "konig"), ("über", "iiber")]:
        first, second = (german.log_probabilities(german.encode(f" {word} ")).sum() for word in (right, damaged))
        assert first > second + 1


def test_a_rewritten_file_is_loaded_again(tmp_path):
    for text in ("abc", "xyz"):
        save_language(tmp_path / "m.npz", build_language([text], spaced=True))
        assert load_language(tmp_path / "m.npz", spaced=True).alphabet == " " + text
    (tmp_path / "mine.txt").write_text("Мир")
    assert load_language(tmp_path / "mine.txt", spaced=False).alphabet == " имр"


def test_bad_models_are_refused(tmp_path):
    whole = (LANGUAGES_FOLDER / "fr.npz").read_bytes()
    for name, content in [("empty", b""), ("cut", whole[:9999]), ("spoilt", whole[:9000] + b"?" * 99 + whole[9099:])]:
        (tmp_path / name).write_bytes(content)
        with pytest.raises(InputError, match=f"{name}: not a language model"):
            load_language(tmp_path / name, spaced=True)
    with pytest.raises(InputError, match="neither a shipped language"):
        load_language("klingon", spaced=True)
    with pytest.raises(OptionError, match="orders 1 to 5"):
        load_language("it", spaced=False).dense(6)
