"""Aligning a whole manuscript: by widths first, then three times with the shapes that the last round found."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import islice

import numpy as np

from ..errors import InputError
from .alignment import NONE, Alignment, align
from .cuts import cut_line, written_width
from .glyphs import Glyphs
from .hand import Hand, Prices, Shapes
from .levelling import LevelLine, level_lines
from .material import Leaf, TextLine
from .pairing import pair_lines
from .spans import Spans, find_spans

ROUNDS = 3

_PAIRING_GAIN = 5.0  # for each token: more than it costs in a line that fits, less than in one that does not


@dataclass(frozen=True)
class AlignedLine:
    leaf: Leaf
    text: TextLine
    image: int  # its number among all the cut lines
    steps: np.ndarray  # (steps, 2): token and span; either may be NONE


class Manuscript:
    """Leaves, levelled and cut."""

    def __init__(self, leaves: Sequence[Leaf], keep_marks: bool) -> None:
        self.leaves = leaves
        labels = {token.label for leaf in leaves for line in leaf.lines for token in line.tokens}
        self.classes = sorted(label for label in labels if label is not None)
        self._class_numbers: dict[str | None, int] = {label: number for number, label in enumerate(self.classes)}
        found = iter(level_lines([image for leaf in leaves for image in leaf.images]))
        levelled: list[LevelLine] = []
        self._images = []
        for leaf in leaves:
            start = len(levelled)
            levelled += filter(None, islice(found, len(leaf.images)))
            self._images.append(range(start, len(levelled)))
        self._glyph_width, self._glyph_area = self._guess_glyph_size(levelled)
        self.cut_lines = [
            find_spans(cut_line(line, self._glyph_width, keep_marks), self._glyph_width) for line in levelled
        ]

    def align(self, progress: Callable[[str], object]) -> tuple[list[AlignedLine], Hand]:
        hand = Hand.unknown(len(self.classes), self._glyph_area)
        for _ in range(2):  # the second time with each class's own width
            lines = self._align_all(hand)
            hand = Hand.learn(self.glyphs(lines), None)
        for number in range(1, ROUNDS + 1):
            progress(f"aligning by shape, round {number} of {ROUNDS}")
            glyphs = self.glyphs(lines)
            hand = Hand.learn(glyphs, Shapes.learn(glyphs))
            lines = self._align_all(hand)
        return lines, hand

    def glyphs(self, lines: Sequence[AlignedLine], smallest_stray: float = np.inf) -> Glyphs:
        """The ink of each token that is not cleartext; also ink without a token, from the given area up."""
        rows = [
            (
                line.image,
                span,
                token,
                NONE if token == NONE else self._class_numbers.get(line.text.tokens[token].label, NONE),
            )
            for line in lines
            for token, span in line.steps.tolist()
            if span != NONE
            and (
                self.cut_lines[line.image].areas[span] >= smallest_stray
                if token == NONE
                else not line.text.tokens[token].cleartext
            )
        ]
        if len({image for image, *_, label in rows if label != NONE}) < 2:
            raise InputError(
                "fewer than two lines could be matched to their ink; an audit compares each line with others"
            )
        return Glyphs(self.cut_lines, len(self.classes), *np.array(rows).T)

    def _guess_glyph_size(self, levelled: Sequence[LevelLine]) -> tuple[float, float]:
        sizes = []
        for leaf, images in zip(self.leaves, self._images, strict=True):
            if images and (glyphs := sum(_length(line) for line in leaf.lines)):
                width = sum(written_width(levelled[image]) for image in images)
                area = sum(np.count_nonzero(levelled[image].darkness > 127) for image in images)
                sizes.append((width / glyphs, area / glyphs))
        if not sizes:
            raise InputError("no writing was found in the images of the transcribed lines")
        width, area = np.median(sizes, axis=0)
        return max(1.05 * float(width), 4), float(area)

    def _align_all(self, hand: Hand) -> list[AlignedLine]:
        return [
            line
            for leaf, images in zip(self.leaves, self._images, strict=True)
            for line in self._align_leaf(leaf, images, hand)
        ]

    def _align_leaf(self, leaf: Leaf, images: range, hand: Hand) -> list[AlignedLine]:
        @lru_cache(maxsize=1)
        def prices(image: int) -> Prices:
            return hand.prices(self.cut_lines[image], image)

        @cache
        def aligned(image: int, line: int) -> Alignment:
            return self._align_line(self.cut_lines[images[image]], prices(images[image]), leaf.lines[line])

        def gain(image: int, line: int) -> float:
            return _PAIRING_GAIN * _length(leaf.lines[line]) - aligned(image, line).cost

        is_given = len(images) == len(leaf.lines) == 1
        return [
            AlignedLine(leaf, leaf.lines[line], images[image], aligned(image, line).steps)
            for image, line in ([(0, 0)] if is_given else pair_lines(len(images), len(leaf.lines), gain))
        ]

    def _align_line(self, spans: Spans, prices: Prices, line: TextLine) -> Alignment:
        match_costs = prices.by_class[[self._class_numbers.get(token.label, NONE) for token in line.tokens]]
        cleartext = np.array([token.cleartext for token in line.tokens], bool)
        match_costs[cleartext] = prices.cleartext
        return align(spans, match_costs, prices.stray, cleartext)


def _length(line: TextLine) -> float:
    """About how many glyphs' room the line takes. Cleartext is written closer than cipher."""
    return sum(0.6 * len(token.text) if token.cleartext else 1 for token in line.tokens)
