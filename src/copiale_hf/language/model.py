"""A character n-gram model, and the tables that decoders read it through."""

from bisect import bisect
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ..errors import LimitError, OptionError
from .counts import Level, suffix_links
from .profiles import BOUNDARY, Profile
from .smoothing import DEFAULT_SMOOTHING, SMOOTHINGS, Estimate, smooth

MAX_TABLE_CELLS = 128_000_000


class NgramModel:
    """Scores are log10 probabilities. Symbol 0 is the boundary: of words if `spaced`, else of rows.

    Tables are built on first use and shared between callers: copy one before changing it.
    """

    def __init__(
        self, profile: Profile, levels: Sequence[Level], spaced: bool, smoothing: str = DEFAULT_SMOOTHING
    ) -> None:
        if smoothing not in SMOOTHINGS:
            raise OptionError(f"unknown smoothing {smoothing!r}; choose from {', '.join(SMOOTHINGS)}")
        self.profile = profile
        self.levels = levels
        self.spaced = spaced
        self.smoothing = smoothing
        self.alphabet = profile.alphabet
        self.order = len(levels)
        self._shortened: dict[int, NgramModel] = {}

    def with_order(self, order: int | None) -> NgramModel:
        """The model that the same counts give at a lower order."""
        if order is None or order == self.order:
            return self
        if not 1 <= order < self.order:
            raise OptionError(f"this language model has the orders 1 to {self.order}, not {order}")
        if order not in self._shortened:
            self._shortened[order] = NgramModel(self.profile, self.levels[:order], self.spaced, self.smoothing)
        return self._shortened[order]

    def normalize(self, text: str) -> str:
        """The text as the model was trained to see it."""
        return self.profile.normalize(text, self.spaced)

    def encode(self, text: str) -> np.ndarray:
        """Indices into `alphabet` (int32): one for each character of normalised text. Other text is folded first."""
        folded = self.profile.fold(text)
        return encode_exactly(folded if self.spaced else folded.replace(BOUNDARY, ""), self.alphabet)

    def log_probabilities(self, symbols: np.ndarray) -> np.ndarray:
        """The score of each symbol after those before it, starting from the empty context."""
        scores = self._backed_off_scores(symbols)
        for length in range(1, min(self.order, len(symbols) + 1)):
            scores[length - 1] = self.with_order(length)._backed_off_scores(symbols[:length])[-1]
        return scores

    def _backed_off_scores(self, symbols: np.ndarray) -> np.ndarray:
        size = len(self.alphabet)
        scores = np.full(len(symbols), -np.log10(size))
        positions, contexts = np.arange(len(symbols)), np.zeros(len(symbols), np.int64)
        for keys, estimate in zip(self._keys, self._estimates, strict=True):
            wanted = contexts * size + symbols[positions]
            found = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
            seen = keys[found] == wanted
            scores[positions] = np.where(seen, estimate.seen[found], scores[positions] + estimate.backoff[contexts])
            going_on = seen & (positions + 1 < len(symbols))
            positions, contexts = positions[going_on] + 1, found[going_on]
        return scores

    def largest_dense_order(self, cells: int = MAX_TABLE_CELLS) -> int:
        """The highest order whose dense table has at most `cells` cells."""
        return max(order for order in range(self.order + 1) if len(self.alphabet) ** order <= cells)

    def dense(self, order: int) -> np.ndarray:
        """float32 of shape (A,) * order: the score of the last symbol after the others."""
        return self.with_order(order)._dense

    def automaton(self, order: int | None = None) -> tuple[np.ndarray, np.ndarray]:
        """(score[state, symbol] float32, next_state[state, symbol] int32); state 0 is the empty context."""
        return self.with_order(order)._automaton

    def sample(self, length: int, rng: np.random.Generator) -> str:
        """`length` characters of random text that starts at a word; it holds spaces only if the model is spaced."""
        text = [BOUNDARY]
        depth, ngram = min(1, self.order - 1), 0
        while len(text) <= length:
            for draw in rng.random(length + 1 - len(text)).tolist():
                first_follower, running_count = self._followers[depth]
                first, last = first_follower[ngram], first_follower[ngram + 1]
                target = running_count[first] + draw * (running_count[last] - running_count[first])
                ngram = bisect(running_count, target, first, last) - 1
                character = self.alphabet[self.levels[depth].symbol[ngram]]
                if character != BOUNDARY or (self.spaced and text[-1] != BOUNDARY):
                    text.append(character)
                if depth + 1 < self.order:
                    depth += 1
                else:
                    ngram = self._links[depth][ngram]
        return "".join(text[1:])

    @cached_property
    def _keys(self) -> list[np.ndarray]:
        return [level.keys(len(self.alphabet)) for level in self.levels]

    @cached_property
    def _links(self) -> list[np.ndarray]:
        return suffix_links(self.levels, len(self.alphabet))

    @cached_property
    def _estimates(self) -> list[Estimate]:
        return smooth(self.levels, self._links, len(self.alphabet), self.smoothing)

    @cached_property
    def _followers(self) -> list[tuple[list[int], list[int]]]:
        """For each level: where each context's n-grams begin, and the running sum of counts."""
        return [
            ([0, *np.cumsum(np.bincount(level.context)).tolist()], [0, *np.cumsum(level.count).tolist()])
            for level in self.levels
        ]

    def _refuse_large_table(self, cells: int) -> None:
        if cells > MAX_TABLE_CELLS:
            raise LimitError(
                f"a table of order {self.order} for {len(self.alphabet):,} symbols has {cells:,} cells, past the limit "
                f"of {MAX_TABLE_CELLS:,}; use a lower order or a smaller alphabet"
            )

    @cached_property
    def _dense(self) -> np.ndarray:
        size = len(self.alphabet)
        self._refuse_large_table(size**self.order)
        table = np.full((1, 1), -np.log10(size), np.float32)
        row_of_context = np.zeros(1, np.int64)
        for length, (level, estimate) in enumerate(zip(self.levels, self._estimates, strict=True)):
            table = np.tile(table.ravel(), size).reshape(size**length, size)
            table[row_of_context] += estimate.backoff[:, None]
            row_of_context = row_of_context[level.context] * size + level.symbol
            table.ravel()[row_of_context] = estimate.seen
        return table.reshape((size,) * self.order)

    @cached_property
    def _automaton(self) -> tuple[np.ndarray, np.ndarray]:
        """A state for each context seen, after an opening state for each context shorter than the longest.

        Kneser-Ney tunes its short contexts for backing off, so a text's first symbols take lower-order models instead.
        """
        size = len(self.alphabet)
        contexts = [1, *map(len, self.levels[:-1])]
        first_opening = np.cumsum([0, *contexts[:-1]])
        first_state = first_opening + first_opening[-1]
        first_opening[-1] = first_state[-1]
        state_count = int(first_state[-1]) + contexts[-1]
        self._refuse_large_table(state_count * size)
        scores = np.empty((state_count, size), np.float32)
        next_state = np.empty(scores.shape, np.int32)

        def fill(length: int, firsts: np.ndarray, estimate: Estimate) -> None:
            states, keys = slice(firsts[length], firsts[length] + contexts[length]), self._keys[length]
            if length:
                shorter_states = slice(first_state[length - 1], first_state[length])
                for table in (scores, next_state):
                    # mode="clip" lets numpy write straight into `out`.
                    np.take(table[shorter_states], self._links[length - 1], axis=0, out=table[states], mode="clip")
            else:
                scores[states], next_state[states] = -np.log10(size), first_state[0]
            scores[states] += estimate.backoff[:, None]
            scores[states].ravel()[keys] = estimate.seen
            if length + 1 < self.order:
                next_state[states].ravel()[keys] = firsts[length + 1] + np.arange(len(keys))

        for length, estimate in enumerate(self._estimates):
            fill(length, first_state, estimate)
            if length + 1 < self.order:
                fill(length, first_opening, self.with_order(length + 1)._estimates[-1])
        return scores, next_state


def encode_exactly(text: str, alphabet: str) -> np.ndarray:
    """Indices of a text that holds only characters of the alphabet."""
    codes = [ord(character) for character in alphabet]
    index_of = np.zeros(max(codes) + 1, np.int32)
    index_of[codes] = np.arange(len(codes))
    return index_of[np.frombuffer(text.encode("utf-32-le"), np.uint32)]
