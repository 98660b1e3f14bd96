"""Generated pages for the tests of segmentation and reading."""

from functools import cache

import cv2
import numpy as np
from PIL import Image

from copiale_hf.synthesis import LineGenerator, SynthesisSettings
from copiale_hf.synthesis.pages import PageGenerator, PageStyle


@cache
def generator():
    return LineGenerator(SynthesisSettings(texts="random", preset="clean"))


@cache
def sample_page(lengths=(30,) * 4, seed=0, **style):
    rng = np.random.default_rng(seed)
    lines = [generator().tokens(rng, length) if length else [] for length in lengths]
    return PageGenerator(generator()).render(lines, PageStyle(**style), rng)


def turned(image, degrees):
    paper = int(np.median(image))
    return np.asarray(Image.fromarray(image).rotate(degrees, Image.BILINEAR, expand=True, fillcolor=paper))


def scaled(image, factor):
    return cv2.resize(image, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA)


def save(path, *images, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    first, *rest = (Image.fromarray(image) for image in images)
    first.save(path, **({"save_all": True, "append_images": rest} if rest else {}), **options)
    return path
