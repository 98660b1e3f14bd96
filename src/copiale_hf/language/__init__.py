"""Spelling profiles and character n-gram models."""

from .building import build_language
from .corpus import SPLITS, read_corpus, split_work
from .loading import SHIPPED_LANGUAGES, load_language
from .model import NgramModel
from .profiles import Profile, load_profile
from .smoothing import SMOOTHINGS
from .storage import save_language

__all__ = [
    "SHIPPED_LANGUAGES",
    "SMOOTHINGS",
    "SPLITS",
    "NgramModel",
    "Profile",
    "build_language",
    "load_language",
    "load_profile",
    "read_corpus",
    "save_language",
    "split_work",
]
