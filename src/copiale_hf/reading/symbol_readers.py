"""The two methods that transcribe first: with a key, and with the Seq2Seq decrypter."""

from collections.abc import Sequence

import numpy as np

from ..ciphers import SPACE, Key, copiale_key
from ..files import ASSETS, StrPath
from ..language import load_language
from .decrypter import Decrypter
from .key_decoder import KeyDecoder, greedy
from .line_reading import LineReading, Symbol
from .recognizer import Recognizer
from .verdicts import judge_symbols
lazy from ..solver.decryption import decrypt

MANUSCRIPT_GERMAN = ASSETS / "languages" / "de-copiale.npz"


class KeyReader:
    """Without a key it only transcribes."""

    def __init__(self, recognizer: Recognizer, key: Key | None, language: StrPath | None) -> None:
        self.recognizer, self.key, self.language = recognizer, key, language
        entries = key.entries if key else {}
        self.has_word_breaks = key is not None and key.has_word_breaks
        drawn = {key.canonical(token) for token in recognizer.tokens} & entries.keys() if key else set()
        joined = sum(code not in drawn and code.isdigit() for code in entries) > len(drawn) / 4
        self.is_literal = not joined and all(len(entry.readings) < 2 for entry in entries.values())
        """False where codes are several digits long or have several readings, so that the text must be searched for."""
        self.decode = greedy
        if key and language and self.is_literal:
            source = MANUSCRIPT_GERMAN if key is copiale_key() and language == "de" else language
            self.decode = KeyDecoder(recognizer.tokens, key, load_language(source, self.has_word_breaks))

    def read(self, images: Sequence[np.ndarray]) -> list[LineReading]:
        readings = []
        for symbols in self.recognizer.symbols(images, self.decode):
            confidence, flag = judge_symbols(symbols, self.key)
            plaintext = "" if flag and self.key else self.decipher(symbols)
            readings.append(LineReading(symbols, plaintext, confidence, flag))
        return readings

    def decipher(self, symbols: Sequence[Symbol]) -> str | None:
        """A visible gap is a word break only in a cipher that has no symbol for one."""
        if self.key is None:
            return None
        gaps = not self.has_word_breaks
        tokens = [token for s in symbols for token in ((SPACE, s.token) if gaps and s.gap_before else (s.token,))]
        if self.is_literal:
            return self.key.decipher(tokens)

        return str(decrypt(" ".join(tokens), self.key, self.language)).strip()


class TwoStageReader:
    def __init__(self, recognizer: Recognizer, decrypter: Decrypter, key: Key | None) -> None:
        """`key` serves only to tell cleartext from cipher."""
        self.recognizer, self.decrypter, self.key = recognizer, decrypter, key

    def read(self, images: Sequence[np.ndarray]) -> list[LineReading]:
        lines = [(symbols, *judge_symbols(symbols, self.key)) for symbols in self.recognizer.symbols(images)]
        texts = self.decrypter.decrypt([[] if flag else [s.token for s in symbols] for symbols, _, flag in lines])
        return [LineReading(line[0], text, *line[1:]) for line, text in zip(lines, texts, strict=True)]
