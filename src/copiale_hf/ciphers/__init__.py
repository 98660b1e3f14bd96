"""Keys, transcriptions, and enciphering."""

from .copiale import copiale_font_characters, copiale_key, copiale_knight_names
from .entry import REPEAT, SPACE, UNREADABLE, Entry
from .key import Key

__all__ = [
    "REPEAT",
    "SPACE",
    "UNREADABLE",
    "Entry",
    "Key",
    "copiale_font_characters",
    "copiale_key",
    "copiale_knight_names",
]
