"""Telling how a file writes its symbols: as tokens or characters, and with what between them."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import Literal

from .entry import SPACE

_DECORATION = re.compile(r"\^[^\w\s]*|_[_.,]?(?![^\W\d])|(?<=[^\s?])\?")
_NUMBER = re.compile(r"\W*\d[\d\W]*")
_COINED_NAME = re.compile(r"\w(\^[.^]+|__)$|^[A-Z][a-z]+[A-Z][a-z]*|^[A-Za-z]+_?\d+$")
_SAMPLE_WORDS = 20_000


@dataclass(frozen=True)
class Notation:
    division: Literal["tokens", "characters"]
    numeric: bool = False
    """Whether nearly all symbols are numbers, so that loose dots and prose are not cipher."""
    marked_up: bool = True
    """False where `^`, `?` and `/` are symbols like any other."""
    separator: str = ""
    """What stands between symbols besides white space."""
    spaces_break_words: bool = False


def bare(word: str) -> str:
    """The word without marks and signs of doubt."""
    return _DECORATION.sub("", word) or word


def is_number(word: str) -> bool:
    return _NUMBER.fullmatch(bare(word)) is not None


def mostly_numeric(lines: Sequence[str]) -> bool:
    """Lines with no number are left aside, up to a point: they may be a title or untagged cleartext."""
    digits = letters = untagged = 0
    for index, line in enumerate(lines[:_SAMPLE_WORDS]):
        text = bare(line.replace(SPACE, " "))
        line_digits, line_letters = sum(map(str.isdigit, text)), sum(map(str.isalpha, text))
        is_title = index == 0 and len(lines) > 1 and 2 * line_letters > line_digits
        if (is_title or line_letters > 4 * line_digits) and not any(map(_COINED_NAME.search, line.split())):
            untagged += line_letters
        else:
            digits, letters = digits + line_digits, letters + line_letters
    return digits > 4 * letters and 2 * digits > untagged


def detect_notation(lines: Sequence[str], symbols: str, known: Container[str]) -> Notation:
    """`lines` hold cipher alone; `known` holds the key's codes, if there is a key."""
    numeric = mostly_numeric(lines)
    text = "\n".join(lines).replace(SPACE, " ")
    separator = _separator(text, numeric, known) if numeric or symbols != "characters" else ""
    words = (text.replace(separator, " ") if separator else text).split()[:_SAMPLE_WORDS]
    lengths = [len(re.sub(r"\W|/\d+", "", bare(word)) if numeric else bare(word)) for word in words]
    singles = _share([length <= 1 for length in lengths]) >= 0.95
    if symbols == "auto":
        symbols = "tokens" if _are_tokens(words, lengths, numeric, singles, separator, known) else "characters"
    if separator:
        glued = len(re.findall(rf"(?<=\S){re.escape(separator)}(?=\S)", text))
        spaces_break_words = 2 * glued > text.count(separator)
    else:
        inner = [len(word) for line in lines for word in line.split()[:-1]]
        in_groups = len(inner) > 3 and Counter(inner).most_common(1)[0][1] >= 0.8 * len(inner)
        spaces_break_words = symbols == "characters" and not singles and not in_groups
    if symbols == "tokens":
        return Notation("tokens", numeric, True, separator, spaces_break_words)
    return Notation("characters", numeric, numeric or singles, separator, spaces_break_words)


def _separator(text: str, numeric: bool, known: Container[str]) -> str:
    """A sign that follows most tokens. A comma between spaces is a symbol."""
    for sign in ",;.-/:|" if numeric else ",;":
        escaped = re.escape(sign)
        uses = len(re.findall(rf"[^\s^_{escaped}]{escaped}", text))
        if uses < 2 or (sign in known and not numeric and " " not in text):
            continue
        pieces = text.replace(sign, " ").split()
        if uses < 0.5 * len(pieces):
            continue
        if numeric:
            plausible = _share([len(bare(piece)) <= 5 for piece in pieces]) > 0.9
        else:
            plausible = (
                _look_like_names(pieces) or _share([piece in known or piece.isalnum() for piece in pieces]) > 0.9
            )
        if plausible:
            return sign
    return ""


def _are_tokens(
    words: list[str], lengths: list[int], numeric: bool, singles: bool, separator: str, known: Container[str]
) -> bool:
    if numeric and singles:
        return False
    in_key = _share([word in known or bare(word) in known for word in words])
    if in_key > 0.5:
        return True
    if numeric:
        # Under a key that lacks them, groups of digits are the scribe's spacing rather than codes.
        return _share([length <= 4 for length in lengths]) > 0.9 and not (known and in_key < 0.2)
    if singles:
        return not known
    return bool(separator) or _look_like_names(words)


def _look_like_names(words: list[str]) -> bool:
    """Symbols' names are short, or coined, or recur far more than a language's words do."""
    short = sum(len(bare(word)) for word in words) <= 2.6 * len(words)
    coined = _share([len(word) < 30 and bool(_COINED_NAME.search(word)) for word in words]) > 0.25
    recurring = len(words) >= 30 and len(set(words)) <= min(5 * len(words) ** 0.5, 0.7 * len(words))
    return short or coined or recurring


def _share(flags: list[bool]) -> float:
    return sum(flags) / max(len(flags), 1)
