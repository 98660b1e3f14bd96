"""The draft that keeps a decoder in its place.

Each encoder position has a few slots, and each slot holds one character or none. The draft is trained like CTC, from
plaintext alone. The decoder keeps a pointer to the slot of its last character, and attention starts from the draft's
chance of each later slot being the next one filled. The pointer only moves right, so the decoder cannot loop, and the
end of the text comes with the end of the line.
"""

import torch
from torch import Tensor, nn

from .configuration_copiale import DecoderConfig
from .modeling_layers import IMPOSSIBLE


class DraftHead(nn.Module):
    def __init__(self, config: DecoderConfig) -> None:
        super().__init__()
        self.slots, self.empty, self.end = config.draft_slots, config.pad_token_id, config.eos_token_id
        self.classifier = nn.Linear(2 * config.lstm_size, config.draft_slots * config.vocab_size)

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        """Log-probabilities (batch, slots, vocab_size). The position after a line's last holds its end."""
        logits = self.classifier(states).float().view(len(states), states.shape[1] * self.slots, -1)
        bias, certain = logits.new_zeros(logits.shape[-1]), IMPOSSIBLE * (1 - torch.eye(logits.shape[-1]).to(logits))
        bias[self.empty], bias[self.end] = 5, IMPOSSIBLE
        past_end = (torch.arange(logits.shape[1], device=states.device) - self.slots * lengths[:, None])[..., None]
        after = torch.where(past_end == 0, certain[self.end], certain[self.empty])
        return torch.where(past_end < 0, (logits + bias).log_softmax(-1), after)

    def loss_and_slots(self, draft: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
        """Each line's negative log-likelihood over all placements of its labels, and the likeliest placement.

        `labels` is (batch, characters), ending with the end token and padded with -100.
        """
        empty = draft[..., self.empty].masked_fill(draft[..., self.end] == 0, 0)
        chosen = draft.gather(2, labels.clamp(0)[:, None].expand(-1, draft.shape[1], -1))
        gains = (chosen - empty[..., None]).permute(2, 0, 1).contiguous().unbind()
        totals = [gains[0]]
        for gain in gains[1:]:
            totals.append(gain + nn.functional.pad(totals[-1].logcumsumexp(1)[:, :-1], (1, 0), value=IMPOSSIBLE))
        reached, last = torch.stack(totals, 1), (labels >= 0).sum(1) - 1
        likelihood = reached[torch.arange(len(labels)), last].logsumexp(1) + empty.sum(1)
        return -likelihood * (likelihood > IMPOSSIBLE / 2), _trace_back(reached.detach(), last)

    def reach(self, draft: Tensor) -> Tensor:
        """(batch, slots): the log-probability that a slot is filled and all before it are empty."""
        empty = draft[..., self.empty]
        # The floors let attention overrule a draft that is wrongly sure, but never step over the end.
        filled = (-empty.expm1()).clamp(min=1e-7).log()
        skipped = empty.clamp(min=-16).masked_fill(draft[..., self.end] == 0, IMPOSSIBLE)
        return nn.functional.pad(skipped.cumsum(1)[:, :-1], (1, 0)) + filled

    def characters(self, draft: Tensor) -> Tensor:
        """(batch, slots, vocab_size): the probability of each character in a slot, if it is filled."""
        return draft.index_fill(-1, torch.tensor(self.empty, device=draft.device), IMPOSSIBLE).softmax(-1)


def _trace_back(reached: Tensor, last: Tensor) -> Tensor:
    slots = torch.arange(reached.shape[2], device=reached.device)
    limit, found = torch.full_like(last, len(slots)), []
    for index in reversed(range(reached.shape[1])):
        found.append(reached[:, index].masked_fill(slots >= limit[:, None], -torch.inf).argmax(1))
        limit = torch.where(index <= last, found[-1], limit)
    return torch.stack(found[::-1], 1)


def next_slot_prior(reach: Tensor, pointers: Tensor) -> Tensor:
    """(batch, steps, slots): the log-probability of each slot being the next filled after each pointer."""
    slots = torch.arange(reach.shape[1], device=reach.device)
    return reach[:, None].masked_fill(slots <= pointers[..., None], -1e9).log_softmax(-1)
