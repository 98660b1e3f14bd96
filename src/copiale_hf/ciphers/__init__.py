"""Keys, transcriptions, and enciphering."""

from .copiale import copiale_font_characters, copiale_key, copiale_knight_names
from .entry import REPEAT, SPACE, UNREADABLE, Entry
from .key import Key
from .key_files import format_key, format_readings, load_key, parse_key
from .lexing import split_code, split_marks
from .parsing import load_transcription, parse_transcription, require_cipher
from .transcription import Line, Passage, Symbol, Transcription

__all__ = [
    "REPEAT",
    "SPACE",
    "UNREADABLE",
    "Entry",
    "Key",
    "Line",
    "Passage",
    "Symbol",
    "Transcription",
    "copiale_font_characters",
    "copiale_key",
    "copiale_knight_names",
    "format_key",
    "format_readings",
    "load_key",
    "load_transcription",
    "parse_key",
    "parse_transcription",
    "require_cipher",
    "split_code",
    "split_marks",
]
