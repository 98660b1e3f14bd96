"""What an audit finds: the agreement table and the ranked suspects."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from .alignment import NONE
from .bootstrap import AlignedLine
from .glyphs import WELL_KNOWN, Glyphs
from .neighbours import NEIGHBOURS, Votes

_HIGH_SHARE = 0.9
_EVENT_SCORE = 0.6
_UNREADABLE_SCORE = 0.3


class Kind(StrEnum):
    OTHER_SYMBOL = "other symbol"
    NO_INK = "token without ink"
    NO_TOKEN = "ink without token"
    UNREADABLE = "unreadable"


@dataclass(frozen=True)
class Agreement:
    evaluation: str
    glyphs: int
    agreement: float | None  # None where there is no such glyph


@dataclass(frozen=True)
class Suspect:
    kind: Kind
    line: AlignedLine
    step: int  # in the line's alignment
    position: int  # among the line's symbols, from 1; ink without a token stands before this symbol
    score: float
    transcribed: str | None
    glyph: int | None = None  # its row among the glyphs
    proposed: str | None = None
    share: float | None = None  # of the vote, for what is proposed
    margin: float | None = None  # that share less the transcribed label's


def agreement_table(glyphs: Glyphs, by_line: Votes, by_folio: Votes | None) -> list[Agreement]:
    labelled, joined = glyphs.labels != NONE, glyphs.measure("joined")

    def row(evaluation: str, subset: np.ndarray, votes: Votes = by_line) -> Agreement:
        agrees = ((votes.shares.argmax(axis=1) == glyphs.labels) & votes.shares.any(axis=1))[subset & labelled]
        return Agreement(evaluation, len(agrees), float(agrees.mean()) if len(agrees) else None)

    table = [
        row("Current line left out", labelled),
        row("Blank cuts on both sides", ~joined),
        row("Joined to a neighbour", joined),
        row(f"Vote share at least {_HIGH_SHARE}", by_line.shares.max(axis=1) >= _HIGH_SHARE),
        row("Current folio left out", labelled & (by_folio is not None), by_folio or by_line),
    ]
    common = glyphs.examples_elsewhere(glyphs.lines) >= NEIGHBOURS
    if (labelled & ~common).any():
        table.append(row(f"Label has {NEIGHBOURS} examples in other lines", common))
    return table


def rank_suspects(
    lines: Sequence[AlignedLine], glyphs: Glyphs, votes: Votes, examples: np.ndarray, classes: Sequence[str]
) -> list[Suspect]:
    """The likeliest errors first. `examples` says how often each glyph's label was there to be voted for."""
    winners, shares, margins = votes.shares.argmax(axis=1), votes.shares.max(axis=1), votes.margins(glyphs.labels)
    nearest = votes.distances.min(axis=1).clip(max=1e3)
    own = votes.distances[np.arange(len(winners)), glyphs.labels]
    familiar = (np.median(nearest) / nearest).clip(max=1)
    # A lost vote means little for a blot, or if the label's own examples are nearly as close, or too few to win.
    scores = margins * familiar * (1 - (nearest / own) ** 3) * (examples / WELL_KNOWN).clip(max=1)
    # Ink without a token counts as far as it looks like the clerk's glyphs, in shape and in size.
    areas = glyphs.measure("areas")
    likeness = shares * familiar**2 * (1.2 * areas / np.median(areas)).clip(max=1) ** 2
    rows = {place: row for row, place in enumerate(zip(glyphs.lines.tolist(), glyphs.spans.tolist(), strict=True))}

    def in_line(line: AlignedLine) -> Iterator[Suspect]:
        symbols = 0
        for step, (place, span) in enumerate(line.steps.tolist()):
            token = None if place == NONE else line.text.tokens[place]
            if token and token.cleartext:
                continue
            position, symbols = symbols + 1, symbols + (token is not None)
            row = rows.get((line.image, span))
            if row is None:
                if token:
                    # An odd glyph or a scrap beside the place may hold the missing ink.
                    beside = [
                        rows.get((line.image, span))
                        for span in line.steps[max(0, step - 1) : step + 2, 1]
                        if span != NONE
                    ]
                    fit = min((0 if other is None else familiar[other] ** 2 for other in beside), default=1)
                    yield Suspect(Kind.NO_INK, line, step, position, _EVENT_SCORE * (0.25 + float(fit)), token.text)
                continue
            proposed, share = (classes[winners[row]], float(shares[row])) if shares[row] else (None, 0.0)
            if token is None:
                score = _EVENT_SCORE * (0.1 + float(likeness[row]))
                yield Suspect(Kind.NO_TOKEN, line, step, position, score, None, row, proposed, share)
            elif token.label is None:
                score = _UNREADABLE_SCORE * share
                yield Suspect(Kind.UNREADABLE, line, step, position, score, token.text, row, proposed, share)
            elif margins[row] > 0 and examples[row]:
                score, margin = float(scores[row]), float(margins[row])
                yield Suspect(Kind.OTHER_SYMBOL, line, step, position, score, token.text, row, proposed, share, margin)

    return sorted((suspect for line in lines for suspect in in_line(line)), key=lambda suspect: -suspect.score)
