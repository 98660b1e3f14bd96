"""The glyphs that an alignment gives, as one table."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .features import Crops, FeatureSpace, crop
from .neighbours import References, Votes
from .spans import Spans

WELL_KNOWN = 4  # examples in other lines that let a class win a vote
_FITTED_GLYPHS = 2000
_BATCH = 512


@dataclass
class Glyphs:
    """A row a glyph, in the order of the lines."""

    cut_lines: Sequence[Spans]
    classes: int
    lines: np.ndarray
    spans: np.ndarray
    tokens: np.ndarray  # the place in its transcribed line, or -1 for ink without a token
    labels: np.ndarray  # -1 for an unreadable token, or for ink without one

    def measure(self, name: str) -> np.ndarray:
        """One of the spans' columns, such as `areas`."""
        return np.concatenate([getattr(spans, name)[chosen] for spans, chosen in self._by_line()])

    @cached_property
    def space(self) -> FeatureSpace:
        sample = [crop(spans, chosen[:: len(self.spans) // _FITTED_GLYPHS + 1]) for spans, chosen in self._by_line()]
        pictures, measurements = zip(*((each.pictures, each.measurements) for each in sample), strict=True)
        return FeatureSpace.fit(Crops(np.concatenate(pictures), np.concatenate(measurements)))

    @cached_property
    def features(self) -> np.ndarray:
        return np.concatenate([self.space.project(crop(spans, chosen)) for spans, chosen in self._by_line()])

    def vote(self, groups: np.ndarray, trusted: np.ndarray, per_class: int) -> Votes:
        """Each glyph's neighbours among the trusted glyphs of other groups."""
        references = References(self.features, self.labels, trusted, self.classes, per_class)
        order = np.argsort(groups, kind="stable")
        parts = [
            references.vote(self.features[members[start : start + _BATCH]], groups == groups[members[0]])
            for members in np.split(order, np.flatnonzero(np.diff(groups[order])) + 1)
            for start in range(0, len(members), _BATCH)
        ]
        return Votes.joined(parts, np.argsort(order))

    def examples_elsewhere(self, groups: np.ndarray) -> np.ndarray:
        """How often each glyph's label occurs in other groups."""
        _, pair, in_group = np.unique(
            groups * (self.classes + 1) + self.labels, return_inverse=True, return_counts=True
        )
        return np.bincount(self.labels + 1)[self.labels + 1] - in_group[pair]

    def undisputed(self, per_class: int) -> np.ndarray:
        """The labelled glyphs, less those whose neighbours outvote a label that they could have shared."""
        labelled = self.labels >= 0
        margins = self.vote(self.lines, labelled, per_class).margins(self.labels)
        return labelled & ((margins == 0) | (self.examples_elsewhere(self.lines) < WELL_KNOWN))

    def _by_line(self) -> list[tuple[Spans, np.ndarray]]:
        lines, starts = np.unique(self.lines, return_index=True)
        return [
            (self.cut_lines[line], chosen) for line, chosen in zip(lines, np.split(self.spans, starts[1:]), strict=True)
        ]
