"""Generated manuscript lines: glyph sources, composing, ageing. No torch."""

from .generator import LineGenerator, SyntheticLine
from .settings import SynthesisSettings

__all__ = ["LineGenerator", "SynthesisSettings", "SyntheticLine"]
