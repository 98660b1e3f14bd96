import itertools
import json
import shutil

import numpy as np
import pytest
import torch
from PIL import Image
from transformers import AutoImageProcessor, AutoModel, AutoProcessor, AutoTokenizer

import copiale_hf
from copiale_hf.ciphers import copiale_key
from copiale_hf.errors import InputError
from copiale_hf.models import KINDS, CopialeDidConfig
from copiale_hf.models.loading import SHIPPED, load_model
from copiale_hf.models.modeling_draft import DraftHead
from copiale_hf.models.tokenization_copiale import PLAINTEXT_CHARACTERS
from copiale_hf.synthesis import LineGenerator, SynthesisSettings

TEXTS = ["der meister", "die brüder treten in die loge und setzen sich", "nach dem zeichen"]


@pytest.fixture(scope="module")
def lines():
    return [LineGenerator(SynthesisSettings("clean")).write(text, np.random.default_rng(0)) for text in TEXTS]


def inputs(kind, processor, lines):
    if kind == "copiale-seq2seq":
        return processor(text=[line.transcription for line in lines], return_tensors="pt")
    return processor(images=[Image.fromarray(line.image) for line in lines], return_tensors="pt")


def logits(model, given):
    previous = {"decoder_input_ids": torch.tensor([[1, 30, 31]] * len(given[model.main_input_name]))}
    with torch.no_grad():
        return model(**given, **(previous if model.config.is_encoder_decoder else {})).logits


@pytest.mark.parametrize("kind", KINDS)
def test_the_auto_classes_read_a_line(kind, lines):
    folder = copiale_hf.bundled_path(kind)
    model, processor = AutoModel.from_pretrained(folder), AutoProcessor.from_pretrained(folder)
    expected = [line.transcription for line in lines] if kind == "copiale-crnn" else TEXTS
    for beams in (1, 3):
        written = model.generate(**inputs(kind, processor, lines), num_beams=beams)
        assert processor.batch_decode(written, skip_special_tokens=True) == expected
    assert (SHIPPED / kind / "model.safetensors").stat().st_size <= 8_000_000


@pytest.mark.parametrize("kind", KINDS)
def test_a_line_does_not_depend_on_its_batch(kind, lines):
    model, processor = load_model(kind)
    alone, together = (logits(model, inputs(kind, processor, batch)) for batch in (lines[:1], lines))
    torch.testing.assert_close(together[:1, : alone.shape[1]].softmax(-1), alone.softmax(-1), atol=1e-4, rtol=0)


@pytest.mark.parametrize("kind", KINDS)
def test_saving_and_loading_changes_nothing(kind, lines, tmp_path):
    model, processor = load_model(kind)
    model.save_pretrained(tmp_path)
    processor.save_pretrained(tmp_path)
    again, its_processor = (part.from_pretrained(tmp_path) for part in KINDS[kind][1:])
    assert torch.equal(logits(model, inputs(kind, processor, lines)), logits(again, inputs(kind, its_processor, lines)))


@pytest.mark.parametrize(("kind", "other"), list(itertools.permutations(KINDS, 2)))
def test_a_checkpoint_of_another_kind_is_refused_by_name(kind, other):
    with pytest.raises(InputError, match=f"a {other} model, not a {kind} model"):
        KINDS[kind][1].from_pretrained(SHIPPED / other)


def test_foreign_weights_and_newer_formats_are_refused(tmp_path):
    folder = shutil.copytree(SHIPPED / "copiale-crnn", tmp_path / "model")
    shutil.copy(SHIPPED / "copiale-seq2seq/model.safetensors", folder)
    with pytest.raises(InputError, match="weights lack"):
        load_model(folder)
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"format_version": 99}))
    with pytest.raises(InputError, match="newer release"):
        load_model(folder)


def test_the_tokenizers_keep_every_symbol_and_character():
    cipher, plain = (AutoTokenizer.from_pretrained(SHIPPED / kind) for kind in ("copiale-crnn", "copiale-did"))
    symbols = list(copiale_key().entries)
    assert len(symbols) == 132
    assert len(set(PLAINTEXT_CHARACTERS) - set(" *(")) == 62
    assert cipher.decode(cipher(" ".join(symbols)).input_ids).split() == symbols
    assert cipher("SmallPiano").input_ids == [cipher.unk_token_id]
    text = PLAINTEXT_CHARACTERS + " a . b ?"
    assert plain.decode(plain(text).input_ids, skip_special_tokens=True) == text
    assert plain("a\u0308").input_ids == plain("ä").input_ids


def test_the_image_processor_never_crops_a_wide_line(lines):
    processor = AutoImageProcessor.from_pretrained(copiale_hf.bundled_path("copiale-crnn"))
    single, tenfold = processor([lines[1].image, np.tile(lines[1].image, 10)])["pixel_widths"]
    assert 8 < tenfold / single < 12


def test_the_drafts_loss_is_ctc_without_merging():
    config = CopialeDidConfig(lstm_size=2, vocab_size=6)
    torch.manual_seed(0)
    head = DraftHead(config)
    draft = head(torch.randn(1, 3, 4), torch.tensor([2]))
    chances = draft[0, :4].exp()
    placements = [path for path in itertools.product((0, 4, 5), repeat=4) if [c for c in path if c] == [4, 4, 5]]
    total = sum(chances[range(4), list(path)].prod() for path in placements)
    loss, _ = head.loss_and_slots(draft, torch.tensor([[4, 4, 5, config.eos_token_id]]))
    torch.testing.assert_close(loss[0], -total.log())
