"""Draw page.jpg from page.txt with the built-in pen glyphs: `python examples/make_page.py`."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from copiale_hf.synthesis import LineGenerator
from copiale_hf.synthesis.composing import Hand
from copiale_hf.synthesis.pages import PageGenerator, PageStyle
from copiale_hf.synthesis.texts import write_out

folder = Path(__file__).parent
generator, rng = LineGenerator(), np.random.default_rng(1)
lines = [write_out(text, generator.key, rng) for text in (folder / "page.txt").read_text("utf-8").splitlines()]
style = PageStyle(pitch=3.7, skew=0.7, curl=0.25, border=1.2, wear=0.45)
page = PageGenerator(generator).render(lines, style, rng, Hand(slant=0.05, spacing=0.24, irregularity=0.6))
tinted = ImageOps.colorize(Image.fromarray(page.image), black="#1c0f06", mid="#94724a", white="#fbf0d4")
tinted.save(folder / "page.jpg", quality=82, optimize=True)
