"""Ciphers with invented keys, for controls and benchmarks."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, product

import numpy as np

from ..ciphers import UNREADABLE

NULL_AFTER_WORD = 0.33
WRONG_RATE, UNREADABLE_RATE = 0.012, 0.007


@dataclass(frozen=True)
class SyntheticCipher:
    symbols: list[str]
    key: dict[str, set[str]]
    """The readings of each code that is used."""
    plaintext: str
    """Its letters, without spaces."""

    @property
    def text(self) -> str:
        return " ".join(self.symbols)


def invent_cipher(
    text: str, design: str, length: int, rng: np.random.Generator, codes: int = 0, code_length: int = 2
) -> SyntheticCipher:
    """The first `length` symbols or so of normalised `text`, with `codes` codes for its letters or else one for each.

    A digit cipher keeps one digit as a null, and writes it after a third of the words.
    """
    frequencies = Counter(text.replace(" ", ""))
    letters = [str(letter) for letter in rng.permutation(sorted(frequencies))]
    null, *digits = map(str, rng.permutation(10))
    is_digits = design not in ("simple", "homophonic")
    pool: Iterator[str]
    if design == "polyphonic":
        pool = cycle(digits)
    elif design == "variable":
        pool = iter([*digits, *rng.permutation([a + b for a, b in product(digits, digits) if a != b]).tolist()])
    elif design == "fixed":
        pool = iter(rng.permutation(["".join(code) for code in product(digits, repeat=code_length)]).tolist())
    else:
        pool = (f"s{number}" for number in rng.permutation(max(codes, len(letters))))
    homophones = {letter: [code] for letter, code in zip(letters, pool, strict=False)}
    for _, code in zip(range(0 if design in ("simple", "polyphonic") else codes - len(letters)), pool, strict=False):
        # Digit keys spread their spare codes over the alphabet; the others flatten the frequencies.
        share = {letter: (1 if is_digits else frequencies[letter]) / len(homophones[letter]) for letter in homophones}
        homophones[max(reversed(share), key=share.__getitem__)].append(code)

    symbols: list[str] = []
    key: dict[str, set[str]] = {}
    plaintext = ""
    for word in text.split():
        for letter in [*filter(homophones.__contains__, word), *[""] * (is_digits and rng.random() < NULL_AFTER_WORD)]:
            code = homophones[letter][rng.integers(len(homophones[letter]))] if letter else null
            key.setdefault(code, set()).add(letter)
            symbols += code if is_digits else [code]
            plaintext += letter
        if len(symbols) >= length:
            break
    return SyntheticCipher(symbols, key, plaintext)


def with_noise(cipher: SyntheticCipher, rng: np.random.Generator) -> SyntheticCipher:
    """With symbols misread and unreadable, as often as in a real transcription."""
    symbols = np.array(cipher.symbols)
    symbols = np.where(rng.random(len(symbols)) < WRONG_RATE, rng.permutation(symbols), symbols)
    symbols[rng.random(len(symbols)) < UNREADABLE_RATE] = UNREADABLE
    return SyntheticCipher(symbols.tolist(), cipher.key, cipher.plaintext)
