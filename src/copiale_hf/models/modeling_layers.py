"""Encoder layers. In evaluation, none lets a batch's padding reach a line's own positions."""

from typing import Any

import torch
from torch import Tensor, nn

from .configuration_copiale import CopialeConfig, VisionConfig

IMPOSSIBLE = -1e4
"""A log-probability that stands for zero and keeps sums finite."""


def length_mask(lengths: Tensor, size: int) -> Tensor:
    """(batch, size): true at each line's own positions."""
    return torch.arange(size, device=lengths.device) < lengths[:, None]


class ConvBlock(nn.Module):
    def __init__(self, config: VisionConfig, index: int) -> None:
        super().__init__()
        inputs, outputs = (1, *config.conv_channels)[index : index + 2]
        kernel = config.conv_kernels[index]
        down, across = config.conv_strides[index]
        self.conv = nn.Conv2d(inputs, outputs, kernel, (down, across), kernel // 2, bias=False)
        self.norm = nn.BatchNorm2d(outputs)
        self.pool = tuple(config.conv_pools[index])
        self.residual = config.residual and inputs == outputs and down == across == 1
        self.shrink = down * self.pool[0], across * self.pool[1]

    def forward(self, features: Tensor, widths: Tensor) -> tuple[Tensor, Tensor]:
        """`features` is (batch, channels, height, width), and zero past each line's width."""
        output = self.norm(self.conv(features)) if self.training else self._folded(features)
        output = (output.add_(features) if self.residual else output).relu_()
        if self.pool != (1, 1):
            output = nn.functional.max_pool2d(output, self.pool)
        widths = widths // self.shrink[1]
        if self.training:
            return output, widths
        if output.requires_grad:
            output = output.clone()
        for line, width in enumerate(widths.tolist()):
            output[line, ..., width:] = 0
        return output, widths

    def _folded(self, features: Tensor) -> Tensor:
        """With its statistics fixed, the norm is part of the convolution, which saves a pass over the features."""
        norm: Any = self.norm
        scale = norm.weight * (norm.running_var + norm.eps).rsqrt()
        weight, bias = self.conv.weight * scale[:, None, None, None], norm.bias - norm.running_mean * scale
        return nn.functional.conv2d(features, weight, bias, self.conv.stride, self.conv.padding)


class BidirectionalLstm(nn.Module):
    """Each line is reversed within its own length: packed sequences would miss the fast kernels on a CPU."""

    def __init__(self, config: CopialeConfig, input_size: int) -> None:
        super().__init__()
        sizes = [input_size] + [2 * config.lstm_size] * (config.lstm_layers - 1)
        self.rightward = nn.ModuleList(nn.LSTM(size, config.lstm_size, batch_first=True) for size in sizes)
        self.leftward = nn.ModuleList(nn.LSTM(size, config.lstm_size, batch_first=True) for size in sizes)
        self.dropout = nn.Dropout(config.dropout)
        self.residual = config.residual

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        """(batch, positions, input_size) to (batch, positions, 2 * lstm_size)."""
        batch, size = states.shape[:2]
        lines, positions = (torch.arange(count, device=states.device) for count in (batch, size))
        mirrored = ((lengths[:, None] - 1 - positions) % size + size * lines[:, None]).flatten()

        def reverse(sequences: Tensor) -> Tensor:
            return sequences.flatten(0, 1).index_select(0, mirrored).view(batch, size, -1)

        for rightward, leftward in zip(self.rightward, self.leftward, strict=True):
            output = self.dropout(torch.cat([rightward(states)[0], reverse(leftward(reverse(states))[0])], -1))
            states = states + output if self.residual and states.shape == output.shape else output
        return states


class LineEncoder(nn.Module):
    """From line images to a state for each frame."""

    def __init__(self, config: VisionConfig) -> None:
        super().__init__()
        self.frame_width = config.frame_width
        self.blocks = nn.ModuleList(ConvBlock(config, index) for index in range(len(config.conv_channels)))
        height = config.image_height
        for (stride, _), (pool, _) in zip(config.conv_strides, config.conv_pools, strict=True):
            height = -(-height // stride) // pool
        size = config.conv_channels[-1] * height
        self.projection = nn.Linear(size, config.projection_size) if config.projection_size else nn.Identity()
        self.lstm = BidirectionalLstm(config, config.projection_size or size)

    def forward(self, pixel_values: Tensor, pixel_widths: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """(batch, 1, height, width) to states (batch, frames, 2 * lstm_size) and each line's number of frames."""
        batch, _, height, width = pixel_values.shape
        widths = pixel_values.new_full((batch,), width, dtype=torch.long) if pixel_widths is None else pixel_widths
        # With one channel both layouts hold the same bytes; these strides make every layer choose channels-last.
        features = pixel_values.reshape(batch, height, width, 1).permute(0, 3, 1, 2)
        for block in self.blocks:
            features, widths = block(features, widths)
        frames = self.projection(features.permute(0, 3, 2, 1).flatten(2))
        return self.lstm(frames, widths), widths
