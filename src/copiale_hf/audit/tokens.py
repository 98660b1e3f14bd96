"""A transcription's lines as the tokens that should have ink."""

from collections.abc import Container

from ..ciphers import Line, Symbol, Transcription, parse_transcription, require_cipher
from .material import Token


def parse_glyphs(text: str, name: str, symbols: str, known: Container[str] = ()) -> Transcription:
    """As `parse_transcription`, except that codes of several digits are taken digit by digit, as they are written."""
    transcription = parse_transcription(text, name, symbols, known)
    require_cipher(transcription)
    readable = [symbol.text for symbol in transcription.symbols if not symbol.unreadable]
    numbers = [text for text in readable if text.isdecimal()]
    if symbols == "auto" and len(numbers) > 0.9 * len(readable) and len("".join(numbers)) > 1.2 * len(numbers):
        return parse_transcription(text, name, "characters")
    return transcription


def line_tokens(line: Line, keep_marks: bool) -> list[Token]:
    """Notes and a decipherment between the lines have no ink in this line."""
    tokens = []
    for item in line.items:
        if isinstance(item, Symbol):
            tokens.append(Token(item.name, None if item.unreadable else item.name if keep_marks else item.text))
        elif item.kind == "cleartext":
            tokens.append(Token(item.text, None, cleartext=True))
    return tokens
