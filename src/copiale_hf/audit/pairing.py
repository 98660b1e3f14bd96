"""Which line of a page's image each transcribed line belongs to."""

from collections.abc import Callable

import numpy as np

_SLACK = 3  # lines that either side may have to spare, beyond the difference of their counts


def pair_lines(images: int, lines: int, gain: Callable[[int, int], float]) -> list[tuple[int, int]]:
    """The (image, line) pairs, in order, with the greatest sum of `gain`. Either side may keep lines to itself."""
    lowest, highest = min(0, images - lines) - _SLACK, max(0, images - lines) + _SLACK
    best = np.zeros((images + 1, lines + 1))
    for image in range(images):
        for line in range(lines):
            paired = best[image, line] + gain(image, line) if lowest <= image - line <= highest else 0
            best[image + 1, line + 1] = max(paired, best[image, line + 1], best[image + 1, line])
    pairs = []
    image, line = images, lines
    while image and line:
        if best[image, line] == best[image - 1, line]:
            image -= 1
        elif best[image, line] == best[image, line - 1]:
            line -= 1
        else:
            image, line = image - 1, line - 1
            pairs.append((image, line))
    return pairs[::-1]
