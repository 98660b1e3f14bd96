"""Whole pages, as a scanner or a camera gives them, with their true lines."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from ..ciphers import SPACE
from ..errors import LimitError
from .composing import HEIGHT, MIDDLE, Hand
from .generator import LineGenerator
from .glyph import X_HEIGHT
from .inking import flowing_ink, sharp_ink
from .noise import smooth_noise, white_noise

MAX_LINES = 100
MAX_LINE_SYMBOLS = 200
_MARGIN = 4 * X_HEIGHT


@dataclass(frozen=True)
class PageStyle:
    """Lengths are in x-heights."""

    pitch: float = 3.4
    """From line to line. Under about 3, ascenders touch the line above."""
    skew: float = 0.0
    """Degrees, anticlockwise."""
    curl: float = 0.0
    """How far the lines' ends sag, as they do near a book's fold."""
    border: float = 0.0
    """The width of the dark scanner bed around the paper."""
    facing: float = 0.0
    """How much of the facing page shows on the left."""
    open_book: bool = False
    """Whether the lines are shared between two pages."""
    wear: float = 0.5
    """Stains, grain and the writing of the other side, from 0 to 1."""
    binarised: bool = False

    @classmethod
    def random(cls, rng: np.random.Generator) -> PageStyle:
        return cls(
            pitch=rng.uniform(2.8, 4.2),
            skew=rng.normal(0, 1.8),
            curl=rng.uniform(-1, 1),
            border=rng.uniform(1, 5) * (rng.random() < 0.5),
            facing=rng.uniform(5, 10) * (rng.random() < 0.3),
            wear=rng.uniform(0.2, 1),
            binarised=rng.random() < 0.3,
        )


@dataclass(frozen=True)
class TrueLine:
    tokens: list[str]
    plaintext: str | None
    boxes: np.ndarray
    """(symbols, 4): left, top, right and bottom of each symbol on the page."""

    @property
    def transcription(self) -> str:
        return " ".join(self.tokens)


@dataclass(frozen=True)
class SyntheticPage:
    image: np.ndarray
    """Grey uint8."""
    lines: list[TrueLine]
    """In reading order."""


class PageGenerator:
    """`page(index)` depends only on the line generator's settings and the index."""

    def __init__(self, generator: LineGenerator, lines: int = 18) -> None:
        _check_size(lines, generator.settings.lengths[1])
        self.generator, self.lines = generator, lines

    def page(self, index: int, style: PageStyle | None = None) -> SyntheticPage:
        """Running text in one hand. Without a style, the `clean` preset gives a plain page and the others any."""
        settings = self.generator.settings
        rng = np.random.default_rng([settings.seed, index, self.lines])
        style = style or (PageStyle(wear=0) if settings.preset == "clean" else PageStyle.random(rng))
        tokens = self.generator.tokens(rng, self.lines * int(rng.integers(*settings.lengths, endpoint=True)))
        return self.render(self._break_lines(tokens), style, rng)

    def render(
        self, lines: Sequence[Sequence[str]], style: PageStyle, rng: np.random.Generator, hand: Hand | None = None
    ) -> SyntheticPage:
        _check_size(len(lines), max(map(len, lines), default=0))
        hand = hand or Hand.random(rng)
        composed = [self.generator.compose(tokens, hand, rng) for tokens in lines]
        rows = -(-len(lines) // 2) if style.open_book else len(lines)
        leaf = max(line.field.shape[1] for line in composed) + _MARGIN
        facing = round(style.facing * X_HEIGHT)
        shape = round((rows - 1) * style.pitch * X_HEIGHT) + HEIGHT + _MARGIN, facing + leaf * (1 + style.open_book)
        field = np.zeros(shape, np.uint8)
        boxes = []
        for number, line in enumerate(composed):
            x = facing + leaf * (number // rows) + _MARGIN // 2 + int(rng.integers(-4, 5))
            y = _MARGIN // 2 + round((number % rows * style.pitch + rng.uniform(-0.08, 0.08)) * X_HEIGHT)
            window = field[y : y + HEIGHT, x : x + line.field.shape[1]]
            np.maximum(window, line.field, out=window)
            boxes.append(line.boxes + (x, y, x, y))
        if facing:
            field[:, :facing] = np.roll(field[:, -facing:], MIDDLE // 2, axis=0)
        ink = flowing_ink(field, rng) if style.wear > 0.5 else sharp_ink(field)
        folds = [facing] * bool(facing) + [facing + leaf] * style.open_book
        image, boxes = _scan(_on_paper(ink, folds, style.wear, rng), boxes, style, rng)
        symbols = ([token for token in tokens if token != SPACE] for tokens in lines)
        return SyntheticPage(
            image, list(map(TrueLine, symbols, map(self.generator.plaintext, lines), boxes, strict=True))
        )

    def _break_lines(self, tokens: list[str]) -> list[list[str]]:
        lines: list[list[str]] = [[]]
        for number, token in enumerate(tokens):
            # A gap, or a sign that doubles the letter before it, stays on that letter's line.
            clings = token == SPACE or self.generator.key.entry(token).kind == "repeat"
            if number >= len(lines) * len(tokens) / self.lines and not clings:
                lines.append([])
            lines[-1].append(token)
        return lines


def _check_size(lines: int, symbols: int) -> None:
    if not 1 <= lines <= MAX_LINES or symbols > MAX_LINE_SYMBOLS:
        raise LimitError(f"a page holds from 1 to {MAX_LINES} lines of at most {MAX_LINE_SYMBOLS} symbols")


def _on_paper(ink: np.ndarray, folds: list[int], wear: float, rng: np.random.Generator) -> np.ndarray:
    reverse = cv2.GaussianBlur(np.roll(ink[:, ::-1], X_HEIGHT, axis=0), (0, 0), 2) * np.float32(0.2 * wear)
    fading = np.abs(smooth_noise(ink.shape, 2 * X_HEIGHT, 0.16 * wear, rng))
    paper = 245 - 22 * wear + smooth_noise(ink.shape, 9 * X_HEIGHT, 7 * wear, rng)
    columns = np.arange(ink.shape[1], dtype=np.float32)
    for fold in folds:
        distance = np.abs(columns - fold)
        paper *= 1 - 0.3 * np.exp(-distance / (2 * X_HEIGHT)) - 0.5 * np.exp(-distance / 3)
    return paper * (1 - np.maximum(ink * (0.85 - fading), reverse))


def _scan(
    paper: np.ndarray, boxes: list[np.ndarray], style: PageStyle, rng: np.random.Generator
) -> tuple[np.ndarray, list[np.ndarray]]:
    """Curl the paper, turn it, and lay it on the scanner's bed."""
    height, width = paper.shape
    cos, sin = np.cos(np.radians(style.skew)), np.sin(np.radians(style.skew))
    size = np.abs([[cos, sin], [sin, cos]]) @ (width, height) + 2 * style.border * X_HEIGHT
    cos, sin, size = float(cos), float(sin), size.astype(int).tolist()

    def sag(xs: np.ndarray) -> np.ndarray:
        return float(style.curl) * X_HEIGHT * (2 * xs / width) ** 2

    def placed(sides: np.ndarray) -> np.ndarray:
        xs = sides[:, [0, 2, 2, 0]] - width / 2
        ys = sides[:, [1, 1, 3, 3]] - height / 2 + sag(xs)
        corners = np.stack([cos * xs + sin * ys + size[0] / 2, cos * ys - sin * xs + size[1] / 2], axis=-1)
        return np.rint(np.hstack([corners.min(axis=1), corners.max(axis=1)])).astype(int)

    across, down = (np.arange(side, dtype=np.float32) - side / 2 for side in size)
    xs, ys = cos * across - sin * down[:, None], sin * across + cos * down[:, None]
    bed = 28.0 if style.border else float(np.median(paper[::8, ::8]))
    image = cv2.remap(paper, xs + width / 2, ys - sag(xs) + height / 2, cv2.INTER_CUBIC, borderValue=(bed,))
    image += white_noise(image.shape, rng) * np.float32(4 * style.wear)
    image = np.where(image < 150, 0, 255) if style.binarised else image.clip(0, 255)
    return image.astype(np.uint8), [placed(sides) for sides in boxes]
