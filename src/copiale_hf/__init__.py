"""Read enciphered manuscripts: from images to plaintext, with or without the key."""

# Lazy, so that the solver never pays for torch.
lazy from .errors import CopialeError
lazy from .models import (
    CopialeCrnnConfig,
    CopialeCrnnForCTC,
    CopialeCrnnProcessor,
    CopialeDidConfig,
    CopialeDidForDecryption,
    CopialeDidProcessor,
    CopialeImageProcessor,
    CopialeSeq2SeqConfig,
    CopialeSeq2SeqForDecryption,
    CopialeSeq2SeqProcessor,
)
lazy from .models.bundled import bundled_path
lazy from .reading.reader import read
lazy from .solver.decryption import decrypt
lazy from .solver.solving import solve

__version__ = "0.1.0"
__all__ = [
    "CopialeCrnnConfig",
    "CopialeCrnnForCTC",
    "CopialeCrnnProcessor",
    "CopialeDidConfig",
    "CopialeDidForDecryption",
    "CopialeDidProcessor",
    "CopialeError",
    "CopialeImageProcessor",
    "CopialeSeq2SeqConfig",
    "CopialeSeq2SeqForDecryption",
    "CopialeSeq2SeqProcessor",
    "bundled_path",
    "decrypt",
    "read",
    "solve",
]
