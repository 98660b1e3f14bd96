"""The three models with their processors. Importing this registers them with the Auto classes."""

from typing import Any

from transformers import AutoConfig, AutoImageProcessor, AutoModel, AutoProcessor

from .configuration_copiale import CopialeCrnnConfig, CopialeDidConfig, CopialeSeq2SeqConfig
from .image_processing_copiale import CopialeImageProcessor
from .modeling_crnn import CopialeCrnnForCTC
from .modeling_decipherer import CopialeDidForDecryption, CopialeSeq2SeqForDecryption
from .processing_copiale import CopialeCrnnProcessor, CopialeDidProcessor, CopialeSeq2SeqProcessor

KINDS: dict[str, tuple[Any, Any, Any]] = {
    "copiale-crnn": (CopialeCrnnConfig, CopialeCrnnForCTC, CopialeCrnnProcessor),
    "copiale-seq2seq": (CopialeSeq2SeqConfig, CopialeSeq2SeqForDecryption, CopialeSeq2SeqProcessor),
    "copiale-did": (CopialeDidConfig, CopialeDidForDecryption, CopialeDidProcessor),
}

for _kind, (_config, _model, _processor) in KINDS.items():
    AutoConfig.register(_kind, _config)
    AutoModel.register(_config, _model)
    AutoProcessor.register(_config, _processor)
for _config in (CopialeCrnnConfig, CopialeDidConfig):
    AutoImageProcessor.register(_config, image_processor_classes={"pil": CopialeImageProcessor})

__all__ = [
    "KINDS",
    "CopialeCrnnConfig",
    "CopialeCrnnForCTC",
    "CopialeCrnnProcessor",
    "CopialeDidConfig",
    "CopialeDidForDecryption",
    "CopialeDidProcessor",
    "CopialeImageProcessor",
    "CopialeSeq2SeqConfig",
    "CopialeSeq2SeqForDecryption",
    "CopialeSeq2SeqProcessor",
]
