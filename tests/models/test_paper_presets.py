"""The `paper` presets against sections 4 and 5 of the paper."""

import pytest
import torch

from copiale_hf.models import KINDS
from copiale_hf.training.recipe import load_recipe


def build(name):
    config_class, model_class, _ = KINDS[f"copiale-{name}"]
    torch.manual_seed(0)
    return model_class(config_class.from_preset("paper"))


def convolutions(lines):
    return [(*block.conv.weight.shape[1::-1], block.pool) for block in lines.blocks if block.conv.kernel_size == (3, 3)]


def lstm_sizes(lstm):
    return [(layer.input_size, layer.hidden_size) for layer in lstm.rightward]


BLOCKS = [(1, 64, (2, 2)), (64, 128, (2, 2)), (128, 256, (2, 1)), (256, 256, (1, 1))]


def test_recogniser():
    model = build("crnn").eval()
    assert convolutions(model.lines) == BLOCKS
    assert lstm_sizes(model.lines.lstm) == [(2048, 256), (512, 256), (512, 256), (512, 256)]
    assert model.lines.lstm.dropout.p == 0.5
    assert model(torch.zeros(1, 1, 64, 800)).logits.shape == (1, 200, 132 + 3)


def test_decrypter():
    model = build("seq2seq")
    decoder = model.decoder
    assert model.encoder.embedding.embedding_dim == decoder.embedding.embedding_dim == 128
    assert lstm_sizes(model.encoder.lstm) == [(128, 256), (512, 256)]
    assert (decoder.lstm.num_layers, decoder.lstm.hidden_size, decoder.dropout.p) == (2, 256, 0.4)
    assert decoder.energy is not None
    assert model.encoder.writer.draft is None


def test_direct_model():
    model = build("did")
    decoder = model.decoder
    assert convolutions(model.encoder.lines) == [*BLOCKS, (256, 512, (2, 1))]
    assert lstm_sizes(model.encoder.lines.lstm) == [(512 * 64 // 16, 256), (512, 256)]
    assert (decoder.lstm.num_layers, decoder.lstm.hidden_size, decoder.heads) == (2, 512, 8)
    assert decoder.embedding.embedding_dim == 128
    assert model.encoder.writer.draft is None


@pytest.mark.parametrize(
    ("name", "rate", "decay", "batch", "epochs", "forcing"),
    [
        ("crnn", 3e-4, 1e-5, 8, 100, (1, 1)),
        ("seq2seq", 1e-3, 1e-4, 16, 35, (1, 0)),
        ("did", 1e-3, 1e-4, 16, 50, (1, 1)),
    ],
)
def test_training_settings(name, rate, decay, batch, epochs, forcing):
    recipe = load_recipe(f"{name}-paper")
    assert (recipe.preset, recipe.optimizer, recipe.schedule) == ("paper", "adamw", "plateau")
    assert (recipe.learning_rate, recipe.weight_decay, recipe.batch_size) == (rate, decay, batch)
    assert recipe.steps * recipe.batch_size == epochs * 0.8 * 115_000
    assert recipe.teacher_forcing == forcing


@pytest.mark.parametrize("name", ["crnn", "seq2seq", "did"])
def test_it_can_overfit_a_few_lines(name):
    model, labels = build(name), torch.tensor([[5, 6, 2], [7, 5, 2], [6, 7, 2]])
    inputs = torch.tensor([[9, 8], [4, 9], [8, 4]]) if name == "seq2seq" else torch.rand(3, 1, 64, 16).round()
    optimizer = torch.optim.AdamW(model.parameters(), 1e-3, betas=(0.8, 0.95), fused=True)

    def written():
        rows = model.eval().generate(inputs)
        return [[index for index in row.unique_consecutive().tolist() if index > 1] for row in rows]

    assert written() != labels.tolist()
    for step in range(1, 300):
        model.train()(inputs, labels=labels).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        if step % 10 == 0 and written() == labels.tolist():
            return
    pytest.fail(f"it writes {written()}")
