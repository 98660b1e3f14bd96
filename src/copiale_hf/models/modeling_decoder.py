"""The attention decoder that writes plaintext, from cipher tokens or from an image."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from transformers.modeling_outputs import BaseModelOutput

from .configuration_copiale import DecoderConfig
from .modeling_draft import DraftHead, next_slot_prior
from .modeling_layers import IMPOSSIBLE, length_mask


@dataclass
class Memory(BaseModelOutput):
    """What an encoder leaves for the decoder. Each line has one more position than its input: its end."""

    attention_keys: Tensor | None = None
    attention_values: Tensor | None = None
    lengths: Tensor | None = None
    draft: Tensor | None = None
    reach: Tensor | None = None
    characters: Tensor | None = None


class MemoryWriter(nn.Module):
    def __init__(self, config: DecoderConfig) -> None:
        super().__init__()
        self.heads = config.attention_heads
        self.key = nn.Linear(2 * config.lstm_size, config.attention_size)
        self.value = nn.Linear(2 * config.lstm_size, config.attention_size) if self.heads else nn.Identity()
        self.draft = DraftHead(config) if config.draft_slots else None

    def forward(self, states: Tensor, lengths: Tensor) -> Memory:
        """Keys and values are (batch, heads, positions, size); additive attention has one head."""
        states = nn.functional.pad(states * length_mask(lengths, states.shape[1])[..., None], (0, 0, 0, 1))
        keys, values = (split_heads(layer(states), self.heads or 1).contiguous() for layer in (self.key, self.value))
        memory = Memory(last_hidden_state=None, attention_keys=keys, attention_values=values, lengths=lengths)
        if self.draft:
            memory.draft = draft = self.draft(states, lengths)
            memory.reach, memory.characters = self.draft.reach(draft.detach()), self.draft.characters(draft.detach())
        return memory


def split_heads(states: Tensor, heads: int) -> Tensor:
    return states.unflatten(-1, (heads, -1)).transpose(1, 2)


@dataclass
class DecoderStep:
    logits: Tensor
    attention: Tensor
    """(batch, heads, steps, positions)."""
    slot_weights: Tensor | None
    """(batch, steps, slots): the heads' mean attention, shared out among each position's slots."""
    state: tuple[Tensor, Tensor]


class AttentionDecoder(nn.Module):
    def __init__(self, config: DecoderConfig) -> None:
        super().__init__()
        self.heads = config.attention_heads
        self.embedding = nn.Embedding(config.vocab_size, config.embedding_size)
        between = config.dropout if config.decoder_layers > 1 else 0
        self.lstm = nn.LSTM(
            config.embedding_size, config.decoder_size, config.decoder_layers, batch_first=True, dropout=between
        )
        self.query = nn.Linear(config.decoder_size, config.attention_size)
        self.energy = None if self.heads else nn.Linear(config.attention_size, 1, bias=False)
        self.merge = nn.Linear(config.attention_size, config.attention_size) if self.heads else nn.Identity()
        context_size = config.attention_size if self.heads else 2 * config.lstm_size
        self.projection = nn.Linear(config.decoder_size + context_size, config.decoder_size)
        self.classifier = nn.Linear(config.decoder_size, config.vocab_size)
        self.dropout = nn.Dropout(config.dropout)

    def forward(
        self, previous: Tensor, memory: Memory, pointers: Tensor | None, state: tuple[Tensor, Tensor] | None = None
    ) -> DecoderStep:
        """`previous` and `pointers` are (batch, steps): the character before each step, and its slot in the draft."""
        hidden, new_state = self.lstm(self.dropout(self.embedding(previous)), state)
        scores = self._scores(split_heads(self.query(hidden), self.heads or 1), memory["attention_keys"]).float()
        if pointers is None:
            outside = ~length_mask(memory["lengths"] + 1, scores.shape[-1])
            attention = scores.masked_fill(outside[:, None, None], IMPOSSIBLE).softmax(-1)
        else:
            prior = next_slot_prior(memory["reach"], pointers).unflatten(-1, (scores.shape[-1], -1))
            attention = (scores + prior.logsumexp(-1)[:, None]).softmax(-1)
        values = memory["attention_values"]
        context = self.merge((attention.to(values) @ values).transpose(1, 2).flatten(2))
        logits = self.classifier(self.dropout(self.projection(torch.cat([hidden, context], -1)).tanh())).float()
        if pointers is None:
            return DecoderStep(logits, attention, None, new_state)
        slot_weights = (attention.mean(1)[..., None] * prior.softmax(-1)).flatten(2)
        # The decoder learns only how language should change what the draft proposes.
        proposed = (slot_weights @ memory["characters"]).float()
        return DecoderStep(logits + (proposed + 1e-9).log(), attention, slot_weights, new_state)

    def _scores(self, queries: Tensor, keys: Tensor) -> Tensor:
        if self.energy is None:
            return queries @ keys.transpose(-1, -2) / keys.shape[-1] ** 0.5
        return self.energy((queries[:, :, :, None] + keys[:, :, None]).tanh()).squeeze(-1)
