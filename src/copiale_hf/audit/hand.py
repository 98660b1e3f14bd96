"""What an alignment teaches about the clerk's hand, and the prices that this sets for the next alignment."""

from dataclasses import dataclass

import numpy as np

from .features import FeatureSpace, crop
from .glyphs import Glyphs
from .neighbours import References
from .spans import Spans

_WIDTH_SPREAD = 0.3  # of a glyph's log width about its class's
_PRIOR_EXAMPLES = 2
_REFERENCES = 2500
_OUTLIER_COST = 4.0  # of a typical span that is no glyph
_UNLIKE_COST, _MOST_UNLIKE_COST = 6.0, 4.0
_WRONG_LABEL_COST = 3.0  # above that of the class that fits best
_NO_TOKEN_COST = 5.0  # for a glyph's worth of ink
_FRAGMENT_COST = 4.0  # of far less ink than its class has
_CLEARTEXT_COST = 2.0  # for a glyph's width of ink


@dataclass(frozen=True)
class Shapes:
    space: FeatureSpace
    references: References
    glyph_lines: np.ndarray
    examples: np.ndarray  # (classes,)
    usual: float  # a glyph's distance to its nearest example
    unusual: float  # how much farther a span lies that is no glyph

    @classmethod
    def learn(cls, glyphs: Glyphs) -> Shapes:
        per_class = max(_REFERENCES // glyphs.classes, 30)
        trusted = glyphs.undisputed(per_class)
        references = References(glyphs.features, glyphs.labels, trusted, glyphs.classes, per_class)
        of_glyphs, of_spans = [], []
        lines = np.unique(glyphs.lines)
        for line in lines[:: len(lines) // 12 + 1]:
            features = glyphs.space.project(crop(glyphs.cut_lines[line]))
            of_spans.append(references.class_distances(features, glyphs.lines == line).min(axis=1))
            of_glyphs.append(of_spans[-1][glyphs.spans[glyphs.lines == line]])
        usual, typical = (float(np.median(np.concatenate(each).clip(max=1e3))) for each in (of_glyphs, of_spans))
        examples = np.bincount(glyphs.labels[references.glyphs], minlength=glyphs.classes)
        return cls(glyphs.space, references, glyphs.lines, examples, usual, max(typical - usual, 0.25 * usual))

    def costs(self, spans: Spans, line: int) -> tuple[np.ndarray, np.ndarray]:
        """For each span, how unlike any glyph it is; and for each class, how much less like that class."""
        distances = self.references.class_distances(self.space.project(crop(spans)), self.glyph_lines == line)
        nearest = distances.min(axis=1, initial=1e3)
        outlier = _OUTLIER_COST * ((nearest - self.usual) / self.unusual).clip(-0.5, 2)
        return outlier, np.minimum(_UNLIKE_COST * (distances - nearest[:, None]) / self.unusual, _MOST_UNLIKE_COST)


@dataclass(frozen=True)
class Hand:
    log_widths: np.ndarray  # (classes + 1,): the last is for a token of no class
    log_areas: np.ndarray
    shapes: Shapes | None = None

    @classmethod
    def unknown(cls, classes: int, glyph_area: float) -> Hand:
        return cls(_log_width(np.ones(classes + 1)), np.full(classes + 1, np.log(glyph_area)))

    @classmethod
    def learn(cls, glyphs: Glyphs, shapes: Shapes | None) -> Hand:
        widths, areas = _log_width(glyphs.measure("widths")), np.log(glyphs.measure("areas"))
        return cls(_class_means(glyphs, widths), _class_means(glyphs, areas), shapes)

    @property
    def glyph_area(self) -> float:
        return float(np.exp(self.log_areas[-1]))

    def prices(self, spans: Spans, line: int) -> Prices:
        deviations = (_log_width(spans.widths) - self.log_widths[:, None]) / _WIDTH_SPREAD
        shortfalls = (self.log_areas[:, None] - np.log(spans.areas) - 0.5).clip(0, 1)
        by_class = spans.cut_costs + 2 * np.log1p(deviations**2 / 4) + _FRAGMENT_COST * shortfalls
        sizes = (spans.areas / (0.6 * self.glyph_area)).clip(max=1)
        # In proportion to the ink, or a skipped glyph would pass more cheaply as several specks.
        stray = spans.cut_costs + sizes * (_NO_TOKEN_COST + (by_class[-1] - spans.cut_costs).clip(max=1.5))
        if self.shapes:
            outlier, unlike = self.shapes.costs(spans, line)
            # A class with few examples may well have forms that they do not show.
            known = (self.shapes.examples + 1) / (self.shapes.examples + 3)
            by_class[:-1] += known[:, None] * (outlier + unlike.T)
            by_class[-1] += outlier / 2
            # A wrong label has the wrong width too. Charged for both, it would take a scrap and shift its neighbours.
            by_class = np.minimum(by_class, by_class[:-1].min(axis=0) + _WRONG_LABEL_COST)
            stray += sizes * outlier.clip(max=2)
        cleartext = _CLEARTEXT_COST * spans.widths * (0.5 if self.shapes is None else 1)
        return Prices(by_class, stray, np.minimum(cleartext, stray))


@dataclass(frozen=True)
class Prices:
    by_class: np.ndarray  # (classes + 1, spans)
    stray: np.ndarray
    cleartext: np.ndarray


def _class_means(glyphs: Glyphs, values: np.ndarray) -> np.ndarray:
    """Drawn towards the median of all glyphs, which comes last."""
    labelled = glyphs.labels >= 0
    labels, overall = glyphs.labels[labelled], np.median(values[labelled])
    counts = np.bincount(labels, minlength=glyphs.classes + 1)
    return overall + np.bincount(labels, values[labelled] - overall, glyphs.classes + 1) / (counts + _PRIOR_EXAMPLES)


def _log_width(widths: np.ndarray) -> np.ndarray:
    # The offset keeps a pixel more or less from mattering to a thin stroke.
    return np.log(widths + 0.4)
