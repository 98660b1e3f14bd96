import pytest
from hypothesis import given
from hypothesis import strategies as st

from copiale_hf.errors import CopialeError
from copiale_hf.training.recipe import load_recipe, shipped_recipes

CLEAN = "model: did\ndata:\n  - dataset: Zeilen-ä\n    weight: 2\nlearning_rate: 1e-3\n"


@pytest.mark.parametrize("name", shipped_recipes())
def test_shipped_recipes_are_valid_and_use_no_test_data(name):
    recipe = load_recipe(name, ["corpus=/data"])
    assert name.startswith(recipe.model)
    for source in recipe.data:
        assert "test" not in source.model_dump_json() and "$corpus" not in source.model_dump_json()
        if source.generate and any("corpora" in text for text in source.synthesis().texts):
            assert source.synthesis().split == "train"


def test_overrides():
    recipe = load_recipe("crnn", ["steps=5", "data.0.generate.length=[1,2]", "config.lstm_size=8", "output=007"])
    assert (recipe.steps, recipe.config, recipe.output) == (5, {"lstm_size": 8}, "007")
    assert recipe.data[0].synthesis().lengths == (1, 2)
    assert load_recipe("crnn", ["data=org/lines"]).data[0].dataset == "org/lines"


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "  \r\n\r\n"),
        CLEAN.replace("  - ", "\t- ").replace("    weight", "\t  weight"),
        CLEAN.replace("model", "MODEL").replace("ä", "a\u0308"),
        "# My recipe\n" + CLEAN,
    ],
)
def test_a_recipe_as_people_save_it(tmp_path, text):
    (tmp_path / "clean.yaml").write_text(CLEAN)
    (tmp_path / "saved.yaml").write_bytes(text.encode())
    assert load_recipe(tmp_path / "saved.yaml") == load_recipe(tmp_path / "clean.yaml")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["nowhere.yaml"], "neither a file nor a shipped recipe"),
        (["stpes=5"], "stpes: no such setting"),
        (["steps=-1"], "steps"),
        (["data.7.weight=1"], "no data.7.weight"),
        (["config.layers=2"], "no setting 'layers'"),
        (["seq2seq", "init=copiale-crnn"], "cannot start"),
    ],
)
def test_a_bad_recipe_gets_one_line(copiale, tmp_path, words, cause):
    outcome = copiale("train", *words, f"output={tmp_path / 'run'}")
    assert outcome.code == 1
    assert cause in outcome.err
    assert not (tmp_path / "run").exists()


@given(
    st.lists(
        st.sampled_from([*CLEAN.split(), "\n", "  ", "[", "}", "&a", "*a", "null", "1", "generate:", "2027-13-45"])
    )
)
def test_no_recipe_gives_a_traceback(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "recipe.yaml"
    path.write_text(" ".join(pieces))
    try:
        assert load_recipe(path).steps > 0
    except CopialeError as error:
        assert "recipe.yaml" in str(error)
