"""Repairing scanned text against the words of cleaner works in the same language."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

# What OCR in the wrong language prints, and what stood on the page.
MISREADINGS = ((re.compile("ii"), "ü"), (re.compile(r"(?<=[^\W_A-Z])B|(?<=^[A-Z])B(?![A-Z])"), "ß"))
# An accented word replaces its bare form where clean works use it this many times as often.
ACCENT_ODDS = 10

_WORD = re.compile(r"([^\W\d_]+)")


def _without_accents(word: str) -> str:
    return "".join(part for part in unicodedata.normalize("NFD", word) if not unicodedata.combining(part))


def _trigrams(word: str) -> set[str]:
    padded = f" {word} "
    return {padded[start : start + 3] for start in range(len(word))}


class OcrRepair:
    """Undoes known misreadings, restores lost accents, and cuts out words that still look impossible."""

    def __init__(self, clean_texts: Iterable[str]) -> None:
        self._counts = Counter(word for text in clean_texts for word in _WORD.findall(text.lower()))
        self._possible = set().union(*(_trigrams(word.casefold()) for word in self._counts))
        self._commonest_form = {_without_accents(word): word for word, _ in reversed(self._counts.most_common())}

    def __call__(self, text: str) -> str:
        """The repaired text; a line break stands where a word was cut out."""
        pieces = _WORD.split(text)
        repaired = {word: self._repair(word) for word in set(pieces[1::2])}
        pieces[1::2] = [repaired[word] for word in pieces[1::2]]
        return "".join(pieces)

    def _repair(self, word: str) -> str:
        if not self._counts[word.lower()]:
            for misreading, printed in MISREADINGS:
                word = misreading.sub(printed, word)
        lower = word.lower()
        usual = self._commonest_form.get(_without_accents(lower), lower)
        if self._counts[usual] > ACCENT_ODDS * self._counts[lower]:
            return usual.capitalize() if word[0].isupper() else usual
        mixed_case = word[1:] != lower[1:] and not word.isupper()
        return "\n" if mixed_case or not _trigrams(word.casefold()) <= self._possible else word
