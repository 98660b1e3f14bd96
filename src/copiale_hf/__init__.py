"""Read enciphered manuscripts: from images to plaintext, with or without the key."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Resolved on first use, so that the solver never pays for torch.
_EXPORTS = {
    "read": "reading.reader",
    "decrypt": "solver.decryption",
    "solve": "solver.solving",
    "bundled_path": "models.bundled",
    "CopialeError": "errors",
    "CopialeCrnnConfig": "models",
    "CopialeCrnnForCTC": "models",
    "CopialeCrnnProcessor": "models",
    "CopialeDidConfig": "models",
    "CopialeDidForDecryption": "models",
    "CopialeDidProcessor": "models",
    "CopialeImageProcessor": "models",
    "CopialeSeq2SeqConfig": "models",
    "CopialeSeq2SeqForDecryption": "models",
    "CopialeSeq2SeqProcessor": "models",
}
__all__ = list(_EXPORTS)


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_EXPORTS[name]}", __name__), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
