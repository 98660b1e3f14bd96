"""The recogniser: line images to cipher symbols."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers.modeling_outputs import CausalLMOutput

from .configuration_copiale import CopialeCrnnConfig
from .modeling_base import CopialePreTrainedModel
from .modeling_layers import IMPOSSIBLE, LineEncoder, length_mask


class CopialeCrnnForCTC(CopialePreTrainedModel):
    config_class = CopialeCrnnConfig
    main_input_name = "pixel_values"

    def __init__(self, config: CopialeCrnnConfig) -> None:
        super().__init__(config)
        self.lines = LineEncoder(config)
        self.classifier = nn.Linear(2 * config.lstm_size, config.vocab_size)
        self.post_init()

    def forward(
        self,
        pixel_values: Tensor,
        pixel_widths: Tensor | None = None,
        labels: Tensor | None = None,
        frame_labels: Tensor | None = None,
    ) -> CausalLMOutput:
        """Logits are (batch, frames, vocab_size), and blank past a line's end.

        `labels` is (batch, symbols) and `frame_labels` (batch, frames); -100 is ignored in both.
        """
        states, frames = self.lines(pixel_values, pixel_widths)
        logits = self.classifier(states).float()
        blank = logits.new_full(logits.shape[-1:], IMPOSSIBLE)
        blank[self.config.blank_token_id] = 0
        logits = torch.where(length_mask(frames, logits.shape[1])[..., None], logits, blank)
        loss = None if labels is None else self._loss(logits.log_softmax(-1), frames, labels, frame_labels)
        return CausalLMOutput(loss=loss, logits=logits)

    def _loss(self, log_probs: Tensor, frames: Tensor, labels: Tensor, frame_labels: Tensor | None) -> Tensor:
        lengths = (labels >= 0).sum(1)
        loss = nn.functional.ctc_loss(
            log_probs.transpose(0, 1), labels.clamp(0), frames, lengths, self.config.blank_token_id, "sum", True
        )
        if frame_labels is not None and self.config.frame_loss_weight:
            misplaced = nn.functional.nll_loss(log_probs.flatten(0, 1), frame_labels.flatten(), reduction="sum")
            loss = loss + self.config.frame_loss_weight * misplaced
        return loss / lengths.clamp(min=1).sum()

    @torch.no_grad()
    def generate(self, pixel_values: Tensor, pixel_widths: Tensor | None = None, **_: Any) -> Tensor:
        """The likeliest class of each frame, which the processor's `batch_decode` turns into symbols."""
        return self(pixel_values, pixel_widths).logits.argmax(-1)
