"""The one-click examples, made by the package from the texts in `texts/`, which were written for it."""

import textwrap
from collections.abc import Callable
from functools import cache
from io import BytesIO
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from ..ciphers import copiale_key
from ..files import read_text
from ..language import load_language
from ..solver.synthetic import invent_cipher, with_noise
from ..synthesis.pages import PageGenerator, PageStyle
from .glyphs import STEADY_HAND, generator

SENTENCES = (
    "Wer das liest, ist einer von uns",
    "Der Schlüssel liegt unter der Treppe",
    "Morgen früh an der alten Mühle",
)


@cache
def line_scan() -> tuple[str, bytes]:
    return "line.png", _saved([_page(["die brüder versammeln sich bey anbruch der nacht"], 2)], "PNG")


@cache
def page_scan() -> tuple[str, bytes]:
    return "page.jpg", _saved([_page(_german_lines()[:9], 1)], "JPEG")


@cache
def booklet_scan() -> tuple[str, bytes]:
    pages = [_page(_german_lines()[start : start + 7], start) for start in (9, 16)]
    return "booklet.pdf", _saved(pages, "PDF", save_all=True, append_images=pages[1:], resolution=200)


@cache
def numbers_cipher() -> str:
    """Several numbers for each common letter, and a few slips of transcription."""
    rng = np.random.default_rng(1)
    cipher = with_noise(invent_cipher(_normalised("en"), "homophonic", 10_000, rng, codes=44), rng)
    numbers = (str(10 + int(symbol[1:])) if symbol[1:] else symbol for symbol in cipher.symbols)
    lengths = (len(line.replace(" ", "")) for line in textwrap.wrap(_normalised("en"), 52))
    return "\n".join(" ".join(islice(numbers, length)) for length in lengths)


@cache
def digits_cipher() -> str:
    """Codes of two digits and a null of one, with nothing to show where a code ends."""
    cipher = invent_cipher(_normalised("it"), "fixed", 10_000, np.random.default_rng(1), codes=26)
    return textwrap.fill("".join(cipher.symbols), 80)


@cache
def copiale_cipher() -> str:
    rng = np.random.default_rng(1)
    return "\n".join(" ".join(generator().key.encipher(line, rng)) for line in _german_lines())


SCANS: dict[str, Callable[[], tuple[str, bytes]]] = {
    "One line": line_scan,
    "A stained page": page_scan,
    "A PDF of two pages": booklet_scan,
}
CIPHERS: dict[str, Callable[[], str]] = {
    "A letter in numbers": numbers_cipher,
    "Unbroken digits": digits_cipher,
    "Copiale without its key": copiale_cipher,
}


def _text(language: str) -> str:
    return read_text(Path(__file__).parent / "texts" / f"{language}.txt")


def _normalised(language: str) -> str:
    return load_language(language, spaced=True).normalize(_text(language))


def _german_lines() -> list[str]:
    return textwrap.wrap(copiale_key().writable(_text("de").replace(".", "")), 46)


def _page(texts: list[str], seed: int) -> Image.Image:
    """With a water stain on every other line, so that there are doubtful symbols to settle."""
    rng = np.random.default_rng(seed)
    lines = [generator().key.encipher(text, rng) for text in texts]
    is_page = len(lines) > 1
    style = PageStyle(pitch=3.7, skew=0.6 * is_page, curl=0.25, border=0.8 * is_page, wear=0.45)
    page = PageGenerator(generator()).render(lines, style, rng, STEADY_HAND)
    stains = np.zeros(page.image.shape, np.float32)
    for line in page.lines[::2]:
        left, top, right, bottom = line.boxes[rng.integers(5, len(line.boxes) - 5)].tolist()
        cv2.circle(stains, ((left + right) // 2, (top + bottom) // 2), 21, 1.0, cv2.FILLED)
    wet = cv2.GaussianBlur(stains, (0, 0), 5)
    stained = (1 - wet) * page.image + wet * 0.95 * cv2.GaussianBlur(page.image, (0, 0), 3)
    return Image.fromarray(stained.astype(np.uint8))


def _saved(pages: list[Image.Image], format: str, **options: object) -> bytes:
    pages[0].save(file := BytesIO(), format, quality=88, **options)
    return file.getvalue()
