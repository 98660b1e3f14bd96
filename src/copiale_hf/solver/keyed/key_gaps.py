"""How likely it is that some symbols are a code that the key lacks: likelier if they look like its codes, or recur."""

from collections import Counter
from functools import cache
from math import inf, log10

from ...ciphers import split_marks
from .codebook import Codebook
from .habits import Habits

LONGEST = 5
FIRST_USE = 1.5
FIRST_USE_IN_REPAIR = 5.0
# So many of a code's uses are put down to slips.
CHANCE_USES = 1.0
CHANCE_USES_IN_REPAIR = 1.9
# Two digits that the key can read one by one are more often a slip than a code, even if the slip recurs.
READABLE_OTHERWISE = 1.0
READABLE_OTHERWISE_IN_REPAIR = 2.5


class KeyGaps:
    def __init__(self, codebook: Codebook) -> None:
        entries = dict(zip(codebook.spellings, codebook.entries.values(), strict=True))
        self.joint, self.spellings = codebook.joint, set(entries)
        self.nulls = {names[0] for names, entry in entries.items() if entry.kind == "null" and len(names) == 1}
        self.shapes = Counter(self._shape(names) for names, entry in entries.items() if entry.kind != "null")
        self.lengths = sorted({1, *(len(shape) for shape in self.shapes if len(shape) <= LONGEST)})
        self.has_marks = any("m" in shape for shape in self.shapes)
        self._first_use = cache(self._cost_of_spelling)

    def cost(self, names: tuple[str, ...], repair: bool, habits: Habits) -> float:
        if names in self.spellings:
            return inf
        cost = self._first_use(names) + (FIRST_USE_IN_REPAIR if repair else FIRST_USE)
        uses = habits.open_codes.get(self.joint.join(names), 0)
        if uses > 1:
            cost = min(cost, -log10((uses - (CHANCE_USES_IN_REPAIR if repair else CHANCE_USES)) / habits.codes_read))
        if len(names) == 2 and all((name,) in self.spellings for name in names):
            cost += READABLE_OTHERWISE_IN_REPAIR if repair else READABLE_OTHERWISE
        return cost

    def _cost_of_spelling(self, names: tuple[str, ...]) -> float:
        shape = self._shape(names)
        # A marked code carries its marks where the key's own do, if the key has any.
        if "m" in shape and self.has_marks:
            kin = [other for other in self.shapes if other.replace("0", "x") == shape.replace("0", "x")]
        else:
            kin = [other for other in self.shapes if len(other) == len(shape) and "m" not in other]
        if not kin and len(shape) > 1:
            return inf
        like_it = 0.85 * self.shapes[shape] + 0.05 * sum(self.shapes[other] for other in kin)
        likeness = 0.003 + like_it / max(self.shapes.total(), 1)
        return len(shape) - 0.5 * shape.count("0") - log10(likeness)

    def _shape(self, names: tuple[str, ...]) -> str:
        """`0` for a null, `m` for a marked symbol, `x` for any other."""
        return "".join("0" if name in self.nulls else "m" if split_marks(name)[1] else "x" for name in names)
