"""Separating cipher from prose where the markup does not: unclosed tags, stray `>`, titles and comments."""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterator
from dataclasses import replace
from itertools import groupby

from .entry import SPACE
from .markup import Segment
from .notation import bare, is_number, mostly_numeric

Warn = Callable[[int, str], None]
"""Takes an offset in the source and a message."""

_WORD = re.compile(r"\S+")
_PROSE_WORD = re.compile(r"[^\W\d_]{2}")
# The symbols in a row that are taken as cipher. A closed tag gets the benefit of the doubt: it may hold figures.
_RUN_IN_UNCLOSED_TAG = 3
_RUN_IN_CLOSED_TAG = 12


def untangle(source: str, segments: list[Segment], known: Container[str], warn: Warn) -> list[Segment]:
    untangler = _Untangler(source, segments, known, warn)
    return [part for segment in segments for part in untangler.parts(segment)]


class _Untangler:
    def __init__(self, source: str, segments: list[Segment], known: Container[str], warn: Warn) -> None:
        self.source, self.known, self.warn = source, known, warn
        outside = [segment for segment in segments if segment.kind == "cipher"]
        lines = [source[segment.start : segment.end] for segment in outside]
        self.first_line = segments[0] if len(outside) > 1 else None
        self.has_tags = any(segment.kind in ("cleartext", "plaintext") for segment in segments)
        self.numeric = mostly_numeric(lines) or not lines
        words = [_words(line) for line in lines]
        self.counts = Counter(word for line in words for word in line)
        self.hash_is_symbol = "#" in known or any("#" in line[1:] for line in words)
        later = [word for line in words[1:] for word in line]
        later_size = sum(map(len, later))
        self.unspaced = not self.numeric and len(later) < 1.2 * len(lines) and later_size > max(6 * len(later), 40)
        self.regular = sum(map(self.is_cipher, later)) > 0.7 * len(later)
        self.digits_are_spaced = 2 * sum(len(bare(word)) == 1 for word in later) > len(later)

    def is_cipher(self, word: str) -> bool:
        if word in self.known or bare(word) in self.known:
            return True
        return is_number(word) if self.numeric else self.counts[word] > 1

    def parts(self, segment: Segment) -> Iterator[Segment]:
        if segment.kind == "cipher":
            return self._outside_tags(segment)
        if segment.unclosed:
            self.warn(segment.start, f"a {segment.kind} tag is not closed")
        return self._inside_tag(segment) if segment.kind in ("cleartext", "plaintext", "note") else iter([segment])

    def _outside_tags(self, segment: Segment) -> Iterator[Segment]:
        text = self.source[segment.start : segment.end]
        opens_line = self.source[segment.start - 1 : segment.start] in ("", "\n")
        if opens_line and (flag := re.match(r"\s*#+", text)) and self._is_flag(text):
            rest = replace(segment, start=segment.start + flag.end())
            yield replace(rest, kind="note" if self._is_prose(text[flag.end() :]) or self.unspaced else "catchword")
        elif self.has_tags and (stray := self._stray_bracket(text)):
            self.warn(segment.start, "a `>` closes no tag")
            before = replace(segment, end=segment.start + stray.start())
            if _PROSE_WORD.search(text, 0, stray.start()):
                yield from self._inside_tag(replace(before, kind="cleartext", unclosed=True))
            else:
                yield before
            yield replace(segment, start=segment.start + stray.end())
        elif segment is self.first_line and self._is_title(segment, text):
            self.warn(segment.start, "taken as a title")
            yield replace(segment, kind="note")
        elif self.numeric and _PROSE_WORD.search(text) and self._is_prose(text):
            self.warn(segment.start, "text outside any tag is taken as cleartext")
            yield from self._inside_tag(replace(segment, kind="cleartext"))
        else:
            yield segment

    def _is_flag(self, line: str) -> bool:
        """Whether the line's opening `#` marks a comment or a catchword, rather than being a symbol."""
        if self.unspaced or (not self.numeric and len(line.split()) == 1):
            return len(line.split()) > 1
        return not self.hash_is_symbol or self._is_prose(line)

    def _stray_bracket(self, text: str) -> re.Match[str] | None:
        if self.unspaced or ">" in self.known or (not self.numeric and self.counts[">"] > 2):
            return None
        return None if re.search(r"<\w+>", text) else re.search(r">+(?=[^>]*$)", text)

    def _is_title(self, segment: Segment, line: str) -> bool:
        words = [word for word in line.split() if word not in self.known and word.upper() != SPACE]
        if self.source[segment.end : segment.end + 1] != "\n" or not any(map(_PROSE_WORD.search, words)):
            return False
        if self.numeric:
            # A date or a shelf mark may outweigh a title's words, but its numbers are not spaced like cipher.
            numbers = [word for word in _words(line) if self._may_be_cipher(word)]
            return len(numbers) < _RUN_IN_UNCLOSED_TAG and sum(map(len, numbers)) < _RUN_IN_CLOSED_TAG
        return len(line.split()) > 1 if self.unspaced else self.regular and self._is_prose(line)

    def _is_prose(self, text: str) -> bool:
        words = [word for word in _words(text) if any(map(str.isalnum, word)) and not re.fullmatch(r"<\w+>", word)]
        foreign = [word for word in words if not self.is_cipher(word) and _PROSE_WORD.search(word)]
        if self.numeric:
            return sum(map(len, foreign)) > sum(len(bare(word)) for word in words if is_number(word))
        return 2 * len(foreign) > len(words)

    def _inside_tag(self, segment: Segment) -> Iterator[Segment]:
        start = segment.start
        words = _WORD.finditer(self.source, segment.start, segment.end)
        for is_cipher, group in groupby(words, key=lambda word: self._may_be_cipher(word[0])):
            run = list(group)
            weight = sum(len(bare(word[0])) if self.numeric else 1 for word in run if word[0].strip("?"))
            ends_tag = not self.source[run[-1].end() : segment.end].strip()
            fills_line = ends_tag and self.source[run[0].start() - 1] == "\n" and len(run) > 2
            needed = _RUN_IN_UNCLOSED_TAG if segment.unclosed or fills_line else _RUN_IN_CLOSED_TAG
            if is_cipher and (weight >= needed or (weight and segment.unclosed and ends_tag)):
                if not segment.unclosed:
                    self.warn(run[0].start(), f"cipher stands inside {segment.kind}; it is read as cipher")
                yield replace(segment, start=start, end=run[0].start())
                yield Segment("cipher", run[0].start(), run[-1].end())
                start = run[-1].end()
        yield replace(segment, start=start)

    def _may_be_cipher(self, word: str) -> bool:
        if not self.numeric:
            return self.is_cipher(word) or self.counts[word] > 0
        if self.digits_are_spaced and len(bare(word)) > 1 and "/" not in word:
            return False
        return word == "?" or is_number(word)


def _words(text: str) -> list[str]:
    return [word for word in re.split(r"\s+|(?<=\S)[,;]", text) if word]
