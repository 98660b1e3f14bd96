"""The model and processor that a run starts from."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from typing import Any

import torch
from transformers import PreTrainedConfig

from ..ciphers import copiale_key
from ..errors import CopialeError, OptionError
from ..models import KINDS, CopialeImageProcessor
from ..models.configuration_copiale import VisionConfig
from ..models.loading import load_model
from ..models.tokenization_copiale import (
    PLAINTEXT_CHARACTERS,
    build_cipher_tokenizer,
    build_plaintext_tokenizer,
    tokens_in_order,
)
from .recipe import Recipe

PAPER_WIDTH = 800
_GENERIC_SETTINGS = {setting.name for setting in fields(PreTrainedConfig)}
_ENCODER_SETTINGS = ("image_height", "projection_size", "lstm_size", "residual") + tuple(
    setting.name for setting in fields(VisionConfig) if setting.name.startswith("conv_")
)


@dataclass
class Vocabulary:
    """Symbols and characters in order of arrival, so that growing it keeps every id."""

    symbols: dict[str, None] = field(default_factory=dict)
    characters: dict[str, None] = field(default_factory=dict)

    def add(self, symbols: Iterable[str] = (), characters: Iterable[str] = ()) -> None:
        self.symbols.update(dict.fromkeys(symbols))
        self.characters.update(dict.fromkeys(characters))


class Start:
    """The recipe's `init` model, if it has one, and the vocabulary so far."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        loaded: tuple[Any, Any] = load_model(recipe.init) if recipe.init else (None, None)
        self.model, self.processor = loaded
        kind = self.model and self.model.config.model_type
        self.same_kind = kind == recipe.kind
        if kind and not self.same_kind and (kind, recipe.model) != ("copiale-crnn", "did"):
            raise OptionError(f"{recipe.init}: a {kind} model cannot start a {recipe.kind} model")
        self.vocabulary = Vocabulary()
        if not self.same_kind:
            self.vocabulary.add(copiale_key().entries, PLAINTEXT_CHARACTERS)
            return
        if recipe.model != "did":
            self.vocabulary.add(symbols=tokens_in_order(self.processor.tokenizer))
        if recipe.model != "crnn":
            plaintext = getattr(self.processor, "target_tokenizer", self.processor.tokenizer)
            self.vocabulary.add(characters=tokens_in_order(plaintext))

    def build(self) -> tuple[Any, Any]:
        """A model and a processor for the vocabulary as it now stands."""
        recipe = self.recipe
        config_class, model_class, processor_class = KINDS[recipe.kind]
        cipher = build_cipher_tokenizer(self.vocabulary.symbols)
        plaintext = build_plaintext_tokenizer(self.vocabulary.characters)
        output = cipher if recipe.model == "crnn" else plaintext
        known = [setting.name for setting in fields(config_class) if setting.name not in _GENERIC_SETTINGS]
        if unknown := recipe.config.keys() - known:
            raise OptionError(f"config: no setting {min(unknown)!r}; there are {', '.join(known)}")
        inherited = (known if self.same_kind else _ENCODER_SETTINGS) if self.model else ()
        if self.model and not self.same_kind and recipe.preset == "paper":
            inherited = ()
        settings = {name: getattr(self.model.config, name) for name in inherited} | recipe.config
        settings |= {"vocab_size": len(output)} | (
            {"source_vocab_size": len(cipher)} if "source_vocab_size" in known else {}
        )
        torch.manual_seed(recipe.seed)
        try:
            config = config_class.from_preset(recipe.preset, **settings)
            model = model_class(config)
        except (TypeError, ValueError, RuntimeError) as error:
            if isinstance(error, CopialeError) or not recipe.config:
                raise
            cause = str(error).partition("\n")[0]
            raise OptionError(f"config: no model can be built with this {', '.join(recipe.config)}: {cause}") from error
        if self.model:
            _copy_weights(self.model, model)
        if recipe.model == "seq2seq":
            return model, processor_class(cipher, plaintext)
        return model, processor_class(self._image_processor(config.image_height), output)

    def _image_processor(self, height: int) -> CopialeImageProcessor:
        if self.processor and self.processor.image_processor.height == height:
            return self.processor.image_processor
        as_published = self.recipe.preset == "paper"
        return CopialeImageProcessor(height, PAPER_WIDTH if as_published else 0, fit_to_ink=not as_published)


@torch.no_grad()
def _copy_weights(source: Any, target: Any) -> None:
    """Every tensor that fits. Where the vocabulary has grown, the old entries keep their weights."""
    same_kind = type(source) is type(target)
    weights = target.state_dict()
    copied = set()
    for name, old in source.state_dict().items():
        name = name if same_kind else f"encoder.{name}"
        if (new := weights.get(name)) is None:
            continue
        if "draft.classifier" in name:
            old, new = (
                w.view(m.config.draft_slots, -1, *w.shape[1:]).transpose(0, 1)
                for w, m in ((old, source), (new, target))
            )
        if old.shape == new.shape:
            new.copy_(old)
        elif same_kind and old.shape[1:] == new.shape[1:] and len(old) < len(new):
            new[: len(old)] = old
        else:
            continue
        copied.add(name)
    if not copied:
        raise OptionError(f"{source.name_or_path}: none of its layers fit this recipe's")
