"""The whole audit: leaves in, findings out."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..errors import OptionError
from .bootstrap import AlignedLine, Manuscript
from .findings import Agreement, Suspect, agreement_table, rank_suspects
from .glyphs import Glyphs
from .material import Leaf
from .neighbours import Votes

_REFERENCES = 10_000
_GLYPH_SIZED = 0.3  # of the median glyph's ink
_MISFIT_SCORE = 0.3


@dataclass(frozen=True)
class Audit:
    table: list[Agreement]
    suspects: list[Suspect]
    notes: list[str]  # on whole lines: not found in the image, or not fitting their ink
    classes: list[str]
    lines: list[AlignedLine]
    glyphs: Glyphs
    votes: Votes


def audit(
    leaves: Sequence[Leaf],
    leave_out_folio: bool = False,
    keep_marks: bool = True,
    progress: Callable[[str], object] = lambda message: None,
) -> Audit:
    """Compare each transcribed glyph with the same clerk's others, outside its own line or folio."""
    if leave_out_folio and len({leaf.folio for leaf in leaves}) < 2:
        raise OptionError("all lines are on one folio, so it cannot be left out")
    progress("levelling and cutting the lines")
    manuscript = Manuscript(leaves, keep_marks)
    lines, hand = manuscript.align(progress)
    glyphs = manuscript.glyphs(lines, _GLYPH_SIZED * hand.glyph_area)

    folio_of = {line.image: line.leaf.folio for line in lines}
    folios = np.unique([folio_of[line] for line in glyphs.lines], return_inverse=True)[1]
    per_class = max(_REFERENCES // glyphs.classes, 100)
    trusted = glyphs.undisputed(per_class)
    by_line = glyphs.vote(glyphs.lines, trusted, per_class)
    by_folio = glyphs.vote(folios, trusted, per_class) if folios.any() else None
    groups, votes = (folios, by_folio) if leave_out_folio and by_folio else (glyphs.lines, by_line)
    suspects = rank_suspects(lines, glyphs, votes, glyphs.examples_elsewhere(groups), manuscript.classes)
    notes = _unpaired(leaves, lines) + _misfits(lines, suspects)
    return Audit(agreement_table(glyphs, by_line, by_folio), suspects, notes, manuscript.classes, lines, glyphs, votes)


def _unpaired(leaves: Sequence[Leaf], lines: Sequence[AlignedLine]) -> list[str]:
    paired = {id(line.text) for line in lines}
    return [
        f"{line.name}: not checked, as no line of writing in the image fits it"
        for leaf in leaves
        for line in leaf.lines
        if id(line) not in paired and not all(token.cleartext for token in line.tokens)
    ]


def _misfits(lines: Sequence[AlignedLine], suspects: Sequence[Suspect]) -> list[str]:
    scores: dict[int, float] = defaultdict(float)
    for suspect in suspects:
        scores[suspect.line.image] += suspect.score
    return [
        f"{line.text.name}: much of the line is suspect; is this the transcription of that image?"
        for line in lines
        if scores[line.image] > max(_MISFIT_SCORE * len(line.text.tokens), 3)
    ]
