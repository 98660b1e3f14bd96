"""Set glyphs side by side as a scribe would."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from .glyph import X_HEIGHT, Glyph

HEIGHT, MIDDLE = 5 * X_HEIGHT, round(2.7 * X_HEIGHT)


@dataclass(frozen=True)
class Hand:
    """The habits that stay the same along a line. Lengths are in x-heights."""

    width: float = 1.0
    slant: float = 0.0
    spacing: float = 0.25
    word_gap: float = 1.0
    irregularity: float = 0.0

    @classmethod
    def random(cls, rng: np.random.Generator) -> Hand:
        return cls(
            width=float(np.exp(rng.uniform(-0.2, 0.25))),
            slant=rng.normal(0.02, 0.09),
            spacing=rng.triangular(-0.04, 0.16, 0.55),
            word_gap=rng.uniform(0.8, 1.8),
            irregularity=rng.uniform(0.4, 1.25),
        )


@dataclass(frozen=True)
class ComposedLine:
    field: np.ndarray
    """As a glyph's field, HEIGHT rows tall, with small letters centred on row MIDDLE."""
    boxes: np.ndarray
    """(symbols, 4): left, top, right, bottom."""
    centres: np.ndarray
    """The middle column of each symbol's body."""


def compose(glyphs: Sequence[Glyph | None], hand: Hand, rng: np.random.Generator) -> ComposedLine:
    """None stands for a visible gap between words."""
    noise = (hand.irregularity * rng.normal(0, (0.09, 0.07, 0.06, 0.035, 0.07, 0.08, 6), (len(glyphs), 7))).tolist()
    cursor = 2.0 * X_HEIGHT
    placed, boxes, centres = [], [], []
    for glyph, (wide, tall, lean, tilt, rise, gap, weight) in zip(glyphs, noise, strict=True):
        if glyph is None:
            cursor += (hand.word_gap + 2 * gap) * X_HEIGHT * hand.width
            continue
        scale_x, scale_y, shear = hand.width * (1 + wide + tall / 2), 1 + tall, -hand.slant - lean
        body = (glyph.body[1] - glyph.body[0]) * scale_x
        centre = cursor + body / 2
        cursor += max(body + max(hand.spacing + gap, -0.12) * X_HEIGHT * hand.width, 0.3 * X_HEIGHT * hand.width)
        origin_x = (glyph.body[0] + glyph.body[1]) / 2
        x = centre - scale_x * origin_x - shear * glyph.middle
        y = MIDDLE + rise * X_HEIGHT - scale_y * glyph.middle - tilt * origin_x
        left, top, right, bottom = glyph.box
        xs = [x + scale_x * column + shear * row for column in (left, right) for row in (top, bottom)]
        start = max(0, int(min(xs)) - 4)
        matrix = np.array([[scale_x, shear, x - start], [tilt, scale_y, y]])
        field = cv2.warpAffine(glyph.field, matrix, (int(max(xs)) + 5 - start, HEIGHT))
        placed.append((start, cv2.add(field, weight)))
        level = y + tilt * origin_x
        boxes.append((min(xs), level + scale_y * top, max(xs), level + scale_y * bottom))
        centres.append(centre)
    width = max([int(cursor), *(start + field.shape[1] for start, field in placed)]) + 2 * X_HEIGHT
    line = np.zeros((HEIGHT, width), np.uint8)
    for start, field in placed:
        window = line[:, start : start + field.shape[1]]
        np.maximum(window, field, out=window)
    return ComposedLine(line, np.array(boxes).reshape(-1, 4), np.array(centres))
