"""A line reader with set answers, for testing what surrounds the model."""

from copiale_hf.ciphers import copiale_key
from copiale_hf.reading.line_reading import LineReading, Symbol
from copiale_hf.reading.reader import PageReader


class StandInReader:
    def __init__(self, tokens=("=", "m__", "z"), flags=(), key=copiale_key, plaintext=None, stop_after=None):
        self.tokens, self.flags, self.plaintext, self.stop_after = tokens, list(flags), plaintext, stop_after
        self.key = key and key()
        self.later_flag = "foreign" if self.flags.count("foreign") > 2 else None
        self.seen = 0

    def read(self, images):
        if self.stop_after is not None and self.seen >= self.stop_after:
            raise KeyboardInterrupt
        self.seen += len(images)
        return [self._read(image) for image in images]

    def _read(self, image):
        height, width = image.shape
        flag = self.flags.pop(0) if self.flags else self.later_flag
        if self.tokens is None:
            return LineReading(None, self.plaintext, 0.9)
        step = width // len(self.tokens)
        symbols = tuple(
            Symbol(
                token,
                0.4 if n == 1 else 0.99,
                (n * step, 0, (n + 1) * step, height),
                (("n__", 0.3),) * (n == 1),
                n == 2,
            )
            for n, token in enumerate(self.tokens)
        )
        plaintext = self.key and ("" if flag else self.plaintext or self.key.decipher(self.tokens))
        return LineReading(symbols, plaintext, 0.95, flag)

    def decipher(self, symbols):
        return self.key.decipher(symbol.token for symbol in symbols)

    @property
    def pages(self):
        return PageReader(self)
