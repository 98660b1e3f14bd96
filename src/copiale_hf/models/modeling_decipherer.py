"""The two models that write plaintext: the Seq2Seq decrypter and Direct Image Decryption."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from transformers import GenerationMixin
from transformers.modeling_outputs import Seq2SeqLMOutput

from .configuration_copiale import CopialeDidConfig, CopialeSeq2SeqConfig, DecoderConfig
from .modeling_base import CopialePreTrainedModel
from .modeling_decoder import AttentionDecoder, Memory, MemoryWriter
from .modeling_layers import BidirectionalLstm, LineEncoder

Cache = tuple[Tensor, ...]
"""The LSTM's two states and, with a draft, the last step's slot weights; the batch comes first in each."""

# Without a draft, the most characters that a position may yield before generation is stopped.
CHARACTERS_PER_TOKEN, CHARACTERS_PER_FRAME = 14, 1


@dataclass
class DecipheringOutput(Seq2SeqLMOutput):
    cache: Cache | None = None  # type: ignore[assignment]


class TokenEncoder(nn.Module):
    main_input_name = "input_ids"

    def __init__(self, config: CopialeSeq2SeqConfig) -> None:
        super().__init__()
        self.embedding = nn.Embedding(config.source_vocab_size, config.embedding_size)
        self.lstm = BidirectionalLstm(config, config.embedding_size)
        self.writer = MemoryWriter(config)

    def forward(self, input_ids: Tensor, attention_mask: Tensor | None = None, **_: Any) -> Memory:
        lengths = (torch.ones_like(input_ids) if attention_mask is None else attention_mask).sum(1).long()
        # The extra column gives a batch of empty lines something to run on.
        embedded = self.embedding(nn.functional.pad(input_ids.long(), (0, 1)))
        return self.writer(self.lstm(embedded, lengths), lengths)


class ImageEncoder(nn.Module):
    main_input_name = "pixel_values"

    def __init__(self, config: CopialeDidConfig) -> None:
        super().__init__()
        self.lines = LineEncoder(config)
        self.writer = MemoryWriter(config)

    def forward(self, pixel_values: Tensor, pixel_widths: Tensor | None = None, **_: Any) -> Memory:
        return self.writer(*self.lines(pixel_values, pixel_widths))


class Decipherer(CopialePreTrainedModel, GenerationMixin):
    teacher_forcing = 1.0
    """In training, the chance that the decoder is given the true previous character instead of its own."""

    def __init__(self, config: DecoderConfig, encoder: TokenEncoder | ImageEncoder) -> None:
        super().__init__(config)
        self.encoder = encoder
        self.decoder = AttentionDecoder(config)
        self.post_init()

    def _decipher(
        self, memory: Memory, labels: Tensor | None, previous: Tensor | None, cache: Cache | None
    ) -> DecipheringOutput:
        if labels is not None:
            return self._teach(memory, labels)
        if previous is None:
            raise ValueError("pass `labels` or `decoder_input_ids`, or call `generate`")
        logits, attentions = [], []
        for character in previous.split(1, dim=1):
            state = (cache[0].transpose(0, 1).contiguous(), cache[1].transpose(0, 1).contiguous()) if cache else None
            step = self.decoder(character, memory, self._pointers(memory, character, cache), state)
            cache = tuple(part.transpose(0, 1) for part in step.state)
            cache += () if step.slot_weights is None else (step.slot_weights[:, 0],)
            logits.append(step.logits)
            attentions.append(step.attention)
        return DecipheringOutput(
            logits=torch.cat(logits, 1),
            cross_attentions=(torch.cat(attentions, 2),),
            cache=cache,
        )

    def _pointers(self, memory: Memory, character: Tensor, cache: Cache | None) -> Tensor | None:
        """The slot that best explains the character just written."""
        if memory.characters is None:
            return None
        if cache is None:
            return torch.full_like(character, -1)
        fit = memory.characters[torch.arange(len(character)), :, character[:, 0]]
        slots = (cache[2] * (fit + 1e-9)).argmax(1)
        return slots.minimum(memory["lengths"] * self.config.draft_slots - 1)[:, None]

    def _teach(self, memory: Memory, labels: Tensor) -> DecipheringOutput:
        real = labels >= 0
        previous = nn.functional.pad(labels[:, :-1].clamp(0), (1, 0), value=self.config.decoder_start_token_id)
        if self.training and self.teacher_forcing < 1:
            previous = self._mix_in_own_characters(memory, previous)
        if self.encoder.writer.draft is None:
            step, loss = self.decoder(previous, memory, None), labels.new_zeros(())
        else:
            draft_loss, slots = self.encoder.writer.draft.loss_and_slots(memory["draft"], labels)
            step = self.decoder(previous, memory, nn.functional.pad(slots[:, :-1], (1, 0), value=-1))
            guided = step.slot_weights.gather(2, slots[..., None])[..., 0]
            loss = draft_loss.sum() - 0.2 * (guided[real] + 1e-9).log().sum()
        loss = loss + nn.functional.cross_entropy(step.logits[real], labels[real], reduction="sum")
        return DecipheringOutput(loss=loss / real.sum(), logits=step.logits, cross_attentions=(step.attention,))

    @torch.no_grad()
    def _mix_in_own_characters(self, memory: Memory, truth: Tensor) -> Tensor:
        previous, cache = truth.clone(), None
        forced = torch.rand(truth.shape, device=truth.device) < self.teacher_forcing
        for index in range(1, truth.shape[1]):
            output = self._decipher(memory, None, previous[:, index - 1 : index], cache)
            previous[:, index] = torch.where(forced[:, index], truth[:, index], output["logits"][:, 0].argmax(-1))
            cache = output.cache
        # Autocast keeps its casts of the weights, and these were made without gradients.
        torch.clear_autocast_cache()
        return previous

    def most_characters(self, inputs: Tensor) -> int:
        """More than any line of the batch can yield."""
        raise NotImplementedError

    def generate(self, inputs: Tensor | None = None, generation_config: Any = None, **kwargs: Any) -> Any:
        """Greedy, or a beam search with `num_beams`. Unless told otherwise, it runs to the end of the line."""
        given = kwargs.get(self.main_input_name, inputs)
        limited = any(
            kwargs.get(name) or getattr(generation_config or self.generation_config, name)
            for name in ("max_length", "max_new_tokens")
        )
        if given is not None and not limited:
            kwargs["max_new_tokens"] = self.most_characters(given)
        if kwargs.get("num_beams", 1) > 1 and self.config.draft_slots:
            kwargs.setdefault("length_penalty", 0.0)
        return super().generate(inputs, generation_config, **kwargs)

    def prepare_inputs_for_generation(self, input_ids: Tensor, **kwargs: Any) -> dict[str, Any]:
        cache = kwargs.get("cache")
        previous = input_ids if cache is None else input_ids[:, -1:]
        return {"decoder_input_ids": previous, "encoder_outputs": kwargs["encoder_outputs"], "cache": cache}

    @classmethod
    def _supports_default_dynamic_cache(cls) -> bool:
        return False

    def _reorder_cache(self, cache: Cache, beams: Tensor) -> Cache:
        return tuple(part.index_select(0, beams) for part in cache)


class CopialeSeq2SeqForDecryption(Decipherer):
    config_class = CopialeSeq2SeqConfig
    main_input_name = "input_ids"

    def __init__(self, config: CopialeSeq2SeqConfig) -> None:
        super().__init__(config, TokenEncoder(config))

    def forward(
        self,
        input_ids: Tensor | None = None,
        attention_mask: Tensor | None = None,
        labels: Tensor | None = None,
        decoder_input_ids: Tensor | None = None,
        encoder_outputs: Memory | None = None,
        cache: Cache | None = None,
        **_: Any,
    ) -> DecipheringOutput:
        """`input_ids` is (batch, symbols); `labels` is (batch, characters), with the end token and -100 after it."""
        memory = encoder_outputs or self.encoder(input_ids, attention_mask)
        return self._decipher(memory, labels, decoder_input_ids, cache)

    def most_characters(self, inputs: Tensor) -> int:
        return inputs.shape[1] * (self.config.draft_slots or CHARACTERS_PER_TOKEN) + 2


class CopialeDidForDecryption(Decipherer):
    config_class = CopialeDidConfig
    main_input_name = "pixel_values"

    def __init__(self, config: CopialeDidConfig) -> None:
        super().__init__(config, ImageEncoder(config))

    def forward(
        self,
        pixel_values: Tensor | None = None,
        pixel_widths: Tensor | None = None,
        labels: Tensor | None = None,
        decoder_input_ids: Tensor | None = None,
        encoder_outputs: Memory | None = None,
        cache: Cache | None = None,
        **_: Any,
    ) -> DecipheringOutput:
        """`pixel_values` is (batch, 1, height, width); `labels` is as for the decrypter."""
        memory = encoder_outputs or self.encoder(pixel_values, pixel_widths)
        return self._decipher(memory, labels, decoder_input_ids, cache)

    def most_characters(self, inputs: Tensor) -> int:
        return inputs.shape[-1] // self.config.frame_width * (self.config.draft_slots or CHARACTERS_PER_FRAME) + 2
