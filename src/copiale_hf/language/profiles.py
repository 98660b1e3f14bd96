"""Spelling profiles: which letters a language model has, and how text is reduced to them."""

import re
import tomllib
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..files import ASSETS, StrPath, read_text

BOUNDARY = " "
LANGUAGES_FOLDER = ASSETS / "languages"
# A letter this many times rarer than the average one is a stray from another language.
STRAY_LETTER_RARITY = 500

_DOUBLED = re.compile(r"(.)(?=\1)")


class _Translation(dict[int, str]):
    """A table for `str.translate` that works out each character when it is first met."""

    def __init__(self, translate: Callable[[str], str]) -> None:
        self._translate = translate

    def __missing__(self, code: int) -> str:
        self[code] = self._translate(chr(code))
        return self[code]


def _lower(text: str) -> str:
    return unicodedata.normalize("NFC", text.casefold())


@dataclass(frozen=True)
class Profile:
    """`letters` may hold any characters but white space and capitals; `folds` maps a character to letters."""

    letters: str
    folds: Mapping[str, str] = field(default_factory=dict)
    collapse_doubles: bool = False

    def __post_init__(self) -> None:
        if not self.letters or len(set(self.letters)) < len(self.letters):
            raise InputError("a profile needs `letters`, each of them once")
        for letter in self.letters:
            if letter.isspace() or _lower(letter) != letter:
                raise InputError(f"{letter!r} cannot be a letter of a profile: text is lower-cased and split at spaces")
        for source, target in self.folds.items():
            if len(source) != 1 or _lower(source) != source or not set(target) <= set(self.alphabet):
                raise InputError(f"the fold {source!r} = {target!r} must lead from one small character to `letters`")

    @classmethod
    def from_texts(cls, texts: Iterable[str]) -> Profile:
        """The letters that the texts use, in any script, without the strays."""
        seen: Counter[str] = Counter()
        for text in texts:
            seen.update(_lower(text))
        letters = {letter: count for letter, count in seen.items() if unicodedata.category(letter)[0] in "LM"}
        if not letters:
            raise InputError("the texts hold no letters")
        least = sum(letters.values()) / len(letters) / STRAY_LETTER_RARITY
        return cls("".join(sorted(letter for letter, count in letters.items() if count >= least)))

    @property
    def alphabet(self) -> str:
        return BOUNDARY + self.letters

    def fold(self, text: str) -> str:
        """The text in the alphabet, with doubled letters and runs of boundaries left as they are."""
        return _lower(text).translate(self._translation)

    def normalize(self, text: str, spaced: bool = True) -> str:
        """Words in this spelling, joined by one space or by none."""
        folded = self.fold(text)
        if self.collapse_doubles:
            folded = _DOUBLED.sub("", folded)
        return (BOUNDARY if spaced else "").join(folded.split())

    @cached_property
    def _translation(self) -> _Translation:
        return _Translation(self._fold_character)

    def _fold_character(self, character: str) -> str:
        if character in self.folds:
            return self.folds[character]
        if character in self.letters:
            return character
        category = unicodedata.category(character)
        if category[0] == "M" or category == "Cf":  # accents, soft hyphens and joiners sit inside words
            return ""
        parts = unicodedata.normalize("NFKD", character).casefold()
        if category[0] == "L" and parts != character:
            return "".join(map(self._fold_character, parts))
        return BOUNDARY


def profile_from_settings(settings: Mapping[str, Any], name: StrPath) -> Profile:
    """A profile from the table of a TOML file or the header of a model file."""
    settings = {key.lower(): value for key, value in settings.items()}
    letters, folds = settings.pop("letters", ""), settings.pop("folds", {})
    collapse_doubles = settings.pop("collapse_doubles", False)
    if settings:
        raise InputError(f"{name}: unknown setting {min(settings)!r}; a profile has letters, folds, collapse_doubles")
    folds_are_text = isinstance(folds, dict) and all(isinstance(target, str) for target in folds.values())
    if not (isinstance(letters, str) and folds_are_text and isinstance(collapse_doubles, bool)):
        raise InputError(f"{name}: `letters` is a string, `folds` a table of strings, `collapse_doubles` true or false")
    try:
        return Profile(letters, folds, collapse_doubles)
    except InputError as error:
        raise InputError(f"{name}: {error}") from error


def load_profile(name_or_path: StrPath) -> Profile:
    """A shipped profile by its language code, or one from a TOML file."""
    shipped = tomllib.loads(read_text(LANGUAGES_FOLDER / "profiles.toml"))
    if isinstance(name_or_path, str) and name_or_path.lower() in shipped:
        return profile_from_settings(shipped[name_or_path.lower()], name_or_path)
    if not Path(name_or_path).exists():
        raise InputError(f"{name_or_path}: neither a spelling profile ({', '.join(shipped)}) nor a file")
    try:
        return profile_from_settings(tomllib.loads(read_text(name_or_path)), name_or_path)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{name_or_path}: not a TOML profile: {error}") from error
