"""The key of the Copiale manuscript, which is data: `assets/keys/copiale.json`."""

import json
from functools import cache
from typing import Any

from ..files import ASSETS, read_text
from .entry import Entry
from .key import Key


@cache
def copiale_key() -> Key:
    """The 132 tokens under their DECRYPT names; Knight's names are aliases."""
    entries = {
        row["token"]: Entry(row["kind"], tuple(row["readings"]), row["count"], row.get("rate", 1.0)) for row in _rows()
    }
    aliases = {name: token for token, name in copiale_knight_names().items()}
    return Key(entries, aliases, {"KEY": "Copiale", "LANGUAGE": "DE"})


def copiale_knight_names() -> dict[str, str]:
    """From token to its name in the transcription of Knight, Megyesi and Schaefer."""
    return {row["token"]: row["knight"] for row in _rows() if row["knight"]}


def copiale_font_characters() -> dict[str, str]:
    """From token to the character that draws it in Knight's font, for the tokens that the font has."""
    return {row["token"]: row["font"] for row in _rows() if row["font"]}


def _rows() -> list[dict[str, Any]]:
    return json.loads(read_text(ASSETS / "keys" / "copiale.json"))["symbols"]
