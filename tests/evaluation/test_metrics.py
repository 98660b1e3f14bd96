from pathlib import Path

import jiwer
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from copiale_hf.errors import InputError
from copiale_hf.evaluation.confidence import confidence_report
from copiale_hf.evaluation.metrics import line_terms, score
from copiale_hf.evaluation.mistakes import confusions, success_by_length
from copiale_hf.evaluation.statistics import bootstrap, paired_comparison

lines = st.lists(st.text("abAä", min_size=1, max_size=3), max_size=6).map(" ".join)


@given(st.lists(st.tuples(lines, lines), min_size=1))
def test_error_rates_are_jiwers(pairs):
    predictions, references = map(list, zip(*pairs, strict=True))
    lower = [[line.lower() for line in side] for side in (references, predictions)]
    assert score(predictions, references)["cer"] == pytest.approx(jiwer.cer(*lower))
    assert score(predictions, references)["wer"] == pytest.approx(jiwer.wer(*lower))
    assert score(predictions, references, "transcription")["ser"] == pytest.approx(jiwer.wer(references, predictions))


def test_ned_is_a_mean_of_lines_and_token_accuracy_is_pooled():
    scores = score(["bcd", "abcdefgh", ""], ["abcd", "abcdef", ""])
    assert scores["ned"] == pytest.approx((1 / 4 + 2 / 8 + 0) / 3)
    assert scores["token_accuracy"] == pytest.approx((0 + 6) / (4 + 8))


def test_case_counts_only_in_cipher():
    assert score([" U\u0308BER  uns\t"], ["über uns"])["cer"] == 0
    assert score(["A SmallPi"], ["a SmallPi"], "transcription") == {"ser": 0.5, "ned": 0.5, "token_accuracy": 0.5}
    with pytest.raises(InputError, match="1 predictions for 2"):
        score(["a"], ["a", "b"])


def test_metric_modules(tmp_path, monkeypatch):
    import evaluate

    monkeypatch.setattr("evaluate.config.HF_MODULES_CACHE", tmp_path / "modules")
    texts = {"predictions": ["Der ordn", "a b"], "references": ["der orden", "a b c"]}
    modules = sorted(script.parent for script in (Path(__file__).parents[2] / "metrics").glob("*/*.py"))
    loaded = {folder.name: evaluate.load(str(folder), cache_dir=str(tmp_path)) for folder in modules}
    expected = score(**texts, kind="transcription") | score(**texts)
    assert {name: metric.compute(**texts)[name] for name, metric in loaded.items()} == expected
    assert loaded["ned"].compute(**texts, kind="transcription") == {"ned": score(**texts, kind="transcription")["ned"]}


def noisy(rng, rate, count=400):
    return {"cer": np.column_stack([rng.binomial(40, rate, count), np.full(count, 40)]).astype(float)}


def test_the_interval_has_the_binomial_width():
    interval = bootstrap(noisy(np.random.default_rng(0), 0.1))["cer"]
    assert interval["low"] < interval["value"] < interval["high"]
    assert interval["high"] - interval["low"] == pytest.approx(2 * 1.96 * (0.1 * 0.9 / 16000) ** 0.5, rel=0.15)


def test_pairing_finds_a_difference_that_the_spread_of_lines_hides():
    first = noisy(np.random.default_rng(0), 0.3)
    second = {"cer": first["cer"] + np.outer(np.arange(400) < 12, [1, 0])}
    assert bootstrap(first)["cer"]["high"] > bootstrap(second)["cer"]["value"]
    difference = paired_comparison(first, second)["cer"]
    assert difference["value"] == pytest.approx(-12 / 16000) and difference["high"] < 0 and difference["p_value"] < 0.01
    assert paired_comparison(first, first)["cer"] == {"value": 0, "low": 0, "high": 0, "p_value": 1}


def test_equal_systems_seldom_differ():
    rng = np.random.default_rng(0)
    p_values = [paired_comparison(noisy(rng, 0.1, 30), noisy(rng, 0.1, 30), 100)["cer"]["p_value"] for _ in range(100)]
    assert np.mean(np.array(p_values) < 0.05) < 0.1 and 0.4 < np.mean(p_values) < 0.65


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 2)), min_size=2))
def test_auroc_is_scikit_learns(items):
    confidence, errors = np.array(items, float).T
    auroc = confidence_report(confidence / 4, errors, np.full(len(items), 5))["auroc"]
    assert auroc == (pytest.approx(roc_auc_score(errors == 0, confidence)) if 0 < (errors == 0).mean() < 1 else None)


def test_constant_confidence_finds_errors_no_faster_than_chance():
    review = confidence_report(np.ones(10), np.array([5.0] + [0] * 9), np.full(10, 9))["review"]
    assert [point["errors_found"] for point in review] == pytest.approx([point["reviewed"] for point in review])


def test_confusions_and_lengths():
    found = confusions(["xbc", "xb", "abcd"], ["abc", "abc", "abc"])
    assert (found["substitutions"], found["deletions"], found["insertions"]) == (2, 1, 1)
    assert found["commonest"][0] == {"reference": "a", "prediction": "x", "count": 2, "of": 3}
    terms = line_terms(["abcde", "abc"], ["abcde", "abcdef"])
    assert success_by_length(terms["cer"][:, 1], terms["ned"][:, 0]) == [
        {"shortest": 1, "longest": 5, "lines": 1, "success": 1},
        {"shortest": 6, "longest": 10, "lines": 1, "success": 0.5},
    ]
