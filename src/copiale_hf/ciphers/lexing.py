"""Cutting a stretch of cipher into symbols, with their marks, alternatives and doubts."""

import re
import unicodedata
from collections.abc import Container, Iterator
from dataclasses import dataclass, field

from .entry import SPACE, UNREADABLE
from .notation import Notation
from .untangling import Warn

UNDERLINE = "__"
_MARK = r"\^(?:[^\w\s?/<>]{1,6}+|[^\W\d_])|_[^\w\s?/<>]{1,6}+|__?|[\u0300-\u036f]"
_READING = rf"\w(?:{_MARK}|(?<![\d\W])\?|\?(?![\d?])|\?(?=_))*"
_MARKS = re.compile(_MARK)
_WORD_BREAK = rf"(?P<gap>(?i:{SPACE}))"
_TOKEN = re.compile(rf"{_WORD_BREAK}|\S+?(?=(?i:{SPACE})|\s|$)")
_CHARACTER = re.compile(
    rf"{_WORD_BREAK}|(?P<detached>(?<!\S)(?:\^[^\w\s?]+|__))|(?!_){_READING}(?:/{_READING})*|[^\s^_](?:{_MARK})*|\S"
)
_DIGIT_OR_NAME = re.compile(rf"(?<!\S)[^\W\d_]{{3,}}(?:{_MARK}|\?)*(?!\S)|{_CHARACTER.pattern}")
_LITERAL = re.compile(rf"{_WORD_BREAK}|\S")
_DECORATED = re.compile(rf"(?P<text>.+?)(?P<decoration>(?:{_MARK}|\?){{0,8}})")
_LOOSE = ".,:;-'´`’"


@dataclass(slots=True)
class Lexeme:
    start: int
    end: int
    text: str
    marks: tuple[str, ...] = ()
    alternatives: tuple[str, ...] = ()
    doubtful: bool = False
    unreadable: bool = False
    break_before: bool = False


@dataclass
class Lexer:
    """Reads stretch after stretch, so that a word break at the end of one reaches the next."""

    source: str
    notation: Notation
    known: Container[str] = ()
    warn: Warn = lambda offset, message: None
    loose: Container[str] = ()
    """Punctuation that stands among the symbols without being one."""
    _pending_break: bool = False
    _analyses: dict[str, tuple[str, tuple[str, ...], tuple[str, ...], bool]] = field(default_factory=dict)

    def lex(self, start: int, end: int) -> list[Lexeme]:
        lexemes: list[Lexeme] = []
        early_marks: tuple[str, ...] = ()
        for found in self._matches(start, end):
            word, first, last = found[0], start + found.start(), start + found.end()
            if found.lastgroup == "gap":
                self._pending_break = True
            elif self._is_detached_mark(found):
                self.warn(first, f"the mark `{word}` is detached from its symbol")
                if self.source[last : last + 1].isalnum() or not lexemes:
                    early_marks += (word,)
                else:
                    lexemes[-1].marks += (word,)
                    lexemes[-1].end = last
            elif self.notation.numeric and word[0] in "<>^_" and word not in self.known:
                self.warn(first, f"a stray `{word}` is left out")
            elif word not in self.loose:
                broken = self._pending_break or (bool(lexemes) and self._is_gap(lexemes[-1].end, first))
                self._pending_break = False
                for lexeme in self._symbols(word, first, last):
                    if early_marks and self.source.endswith(early_marks[-1], 0, first):
                        lexeme.start -= len(early_marks[-1])
                    lexeme.marks += early_marks
                    lexeme.break_before, broken, early_marks = broken, False, ()
                    lexemes.append(lexeme)
        return lexemes

    def _matches(self, start: int, end: int) -> Iterator[re.Match[str]]:
        text = self.source[start:end]
        if self.notation.separator:
            text = re.sub(rf"(?<![\^_]){re.escape(self.notation.separator)}", " ", text)
        if self.notation.division == "tokens":
            return _TOKEN.finditer(text)
        if self.notation.marked_up:
            return (_DIGIT_OR_NAME if self.notation.numeric else _CHARACTER).finditer(text)
        return _with_combining_marks(text).finditer(text)

    def _is_detached_mark(self, found: re.Match[str]) -> bool:
        if found[0] in self.known or not self.notation.numeric:
            return False
        return found.lastgroup == "detached" or (found[0][0] == "^" and _MARKS.fullmatch(found[0]) is not None)

    def _is_gap(self, start: int, end: int) -> bool:
        return self.notation.spaces_break_words and self.source[start:end].isspace()

    def _symbols(self, word: str, start: int, end: int) -> list[Lexeme]:
        if not self.notation.marked_up:
            return [Lexeme(start, end, word)]
        if not word.strip(UNREADABLE) and word not in self.known:
            return [Lexeme(at, at + 1, UNREADABLE, unreadable=True) for at in range(start, end)]
        if word not in self._analyses:
            self._analyses[word] = self._analyse(word)
        text, marks, alternatives, doubtful = self._analyses[word]
        return [Lexeme(start, end, text, marks, alternatives, doubtful, text == UNREADABLE and word not in self.known)]

    def _analyse(self, word: str) -> tuple[str, tuple[str, ...], tuple[str, ...], bool]:
        if word in self.known:
            return *split_marks(word), (), False
        if self.notation.numeric and len(word) > 1 and word[-1] in _LOOSE and word[-2].isdigit():
            word = word[:-1]
        parts = word.split("/")
        readings = [_undecorate(part) for part in (parts if all(parts) else [word])]
        # Marks after the last alternative belong to all of them.
        names = [(text, marks or readings[-1][1]) for text, marks, _ in readings]
        others = tuple(text + "".join(marks) for text, marks in names[1:])
        return *names[0], others, any(doubtful for _, _, doubtful in readings)


def loose_punctuation(text: str, notation: Notation, known: Container[str]) -> set[str]:
    """Among numbers, punctuation that is too rare to be a symbol; among digits, any that their key lacks."""
    if not notation.numeric or (known and notation.division == "tokens"):
        return set()
    numbers = len(re.findall(r"\d+" if notation.division == "tokens" else r"\d", text))
    unmarked = _MARKS.sub("", text)
    return {sign for sign in _LOOSE if sign not in known and (known or unmarked.count(sign) <= 2 + 0.05 * numbers)}


def split_code(code: str, division: str, names: Container[str] = ()) -> tuple[str, ...]:
    """The symbols that a key's code takes in a transcription that is divided this way and has these `names`."""
    if division == "tokens" or code in names:
        return tuple(code.split())
    return tuple(re.findall(rf"\S(?:{_MARK})*", code))


def split_marks(name: str) -> tuple[str, tuple[str, ...]]:
    """A symbol's text and marks."""
    text, marks, doubtful = _undecorate(name)
    return (name, ()) if doubtful or text + "".join(marks) != name else (text, marks)


def _undecorate(word: str) -> tuple[str, tuple[str, ...], bool]:
    found = _DECORATED.fullmatch(word)
    assert found is not None
    marks = tuple(UNDERLINE if mark == "_" else mark for mark in _MARKS.findall(found["decoration"]))
    return found["text"], marks, UNREADABLE in found["decoration"]


def _with_combining_marks(text: str) -> re.Pattern[str]:
    """One symbol for a letter of any script and the accents or vowel signs on it."""
    signs = "".join(sorted(sign for sign in set(text) if unicodedata.category(sign) in ("Mn", "Me")))
    return re.compile(rf"{_LITERAL.pattern}[{signs}]*") if signs else _LITERAL
