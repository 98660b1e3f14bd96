"""Configurations of the three models. The defaults are the `compact` presets."""

from typing import Any, ClassVar, Self

from transformers import PreTrainedConfig

FORMAT_VERSION = 1


class CopialeConfig(PreTrainedConfig):
    paper_preset: ClassVar[dict[str, Any]] = {}

    format_version: int = FORMAT_VERSION
    vocab_size: int = 135
    lstm_size: int = 128
    """Units in each direction of the encoder."""
    lstm_layers: int = 1
    residual: bool = True
    """Whether layers that keep their input's shape add to it."""
    dropout: float = 0.05

    @classmethod
    def from_preset(cls, preset: str, **overrides: Any) -> Self:
        """`paper` has the published layers; `compact` trains on two cores."""
        return cls(**{"compact": {}, "paper": cls.paper_preset}[preset] | overrides)


class VisionConfig(CopialeConfig):
    """One entry a convolutional block; strides and pools are (down, across)."""

    image_height: int = 48
    conv_channels: tuple[int, ...] = (32, 48, 48, 80, 80, 112)
    conv_kernels: tuple[int, ...] = (5, 3, 3, 3, 3, 3)
    conv_strides: tuple[tuple[int, int], ...] = ((2, 2), (2, 2), (1, 1), (2, 1), (1, 1), (2, 1))
    conv_pools: tuple[tuple[int, int], ...] = ((1, 1),) * 6
    projection_size: int = 256
    """Of a linear layer between the convolutions and the LSTM; 0 for none."""

    @property
    def frame_width(self) -> int:
        """Image columns to a frame."""
        width = 1
        for (_, stride), (_, pool) in zip(self.conv_strides, self.conv_pools, strict=True):
            width *= stride * pool
        return width


def _paper_convolutions(channels: tuple[int, ...], pools: tuple[tuple[int, int], ...]) -> dict[str, Any]:
    return {
        "image_height": 64,
        "conv_channels": channels,
        "conv_kernels": (3,) * len(channels),
        "conv_strides": ((1, 1),) * len(channels),
        "conv_pools": pools,
        "projection_size": 0,
        "residual": False,
        "lstm_size": 256,
    }


class CopialeCrnnConfig(VisionConfig):
    model_type = "copiale-crnn"
    paper_preset = _paper_convolutions((64, 128, 256, 256), ((2, 2), (2, 2), (2, 1), (1, 1))) | {
        "lstm_layers": 4,
        "dropout": 0.5,
        "frame_loss_weight": 0.0,
    }

    blank_token_id: int = 0
    pad_token_id: int = 1
    key: str | None = "copiale"
    """The key of the script that it was trained on: "copiale", the text of a key file, or None."""
    frame_loss_weight: float = 0.3
    """Of the loss on where each symbol stands, for lines whose glyph positions are known."""


class DecoderConfig(CopialeConfig):
    is_encoder_decoder: bool = True
    vocab_size: int = 69
    embedding_size: int = 48
    decoder_size: int = 192
    decoder_layers: int = 1
    attention_heads: int = 0
    """0 for additive attention."""
    attention_size: int = 32
    draft_slots: int = 0
    """Characters that one encoder position can yield in the draft that guides attention; 0 for no draft."""
    pad_token_id: int = 0
    bos_token_id: int = 1
    eos_token_id: int = 2
    decoder_start_token_id: int = 1


_PAPER_DECODER = {"embedding_size": 128, "decoder_layers": 2, "lstm_layers": 2, "draft_slots": 0, "residual": False}


class CopialeSeq2SeqConfig(DecoderConfig):
    model_type = "copiale-seq2seq"
    paper_preset = _PAPER_DECODER | {"lstm_size": 256, "decoder_size": 256, "attention_size": 256, "dropout": 0.4}

    source_vocab_size: int = 135
    lstm_size: int = 96
    draft_slots: int = 10
    dropout: float = 0.0


class CopialeDidConfig(DecoderConfig, VisionConfig):
    model_type = "copiale-did"
    paper_preset = (
        _paper_convolutions((64, 128, 256, 256, 512), ((2, 2), (2, 2), (2, 1), (1, 1), (2, 1)))
        | _PAPER_DECODER
        | {"decoder_size": 512, "attention_heads": 8, "attention_size": 512, "dropout": 0.3}
    )

    vocab_size: int = 69
    lstm_layers: int = 2
    attention_heads: int = 4
    attention_size: int = 128
    draft_slots: int = 2
