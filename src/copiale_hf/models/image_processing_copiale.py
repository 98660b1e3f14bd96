"""Line images to a padded batch of ink."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PIL import Image
from transformers import BaseImageProcessor, BatchFeature

from ..errors import InputError
from ..imaging.grayscale import to_gray
from ..imaging.line_normalization import NormalizedLine, normalize_line, scale_line
from .exporting import SavesItsCode, remote_name

WIDTH_STEP = 16
"""A line is padded to a multiple of this, so that few batch shapes occur and the kernels for each are reused."""

LineImage = Image.Image | np.ndarray


class CopialeImageProcessor(SavesItsCode, BaseImageProcessor):
    """Lines keep their whole width. `pixel_values` runs from 0 for paper to 1 for ink."""

    model_input_names = ["pixel_values", "pixel_widths"]

    def __init__(self, height: int = 48, min_width: int = 0, fit_to_ink: bool = True, **kwargs: Any) -> None:
        """`fit_to_ink` levels, trims and scales each line by its writing; without it the image is only resized."""
        super().__init__(**kwargs)
        self.height, self.min_width, self.fit_to_ink = height, min_width, fit_to_ink

    def declare_code(self) -> None:
        self.auto_map = {"AutoImageProcessor": remote_name(type(self))}

    def preprocess(
        self, images: LineImage | Sequence[LineImage], return_tensors: str | None = None, **_: Any
    ) -> BatchFeature:
        batch = [images] if isinstance(images, Image.Image | np.ndarray) else images
        return self.pad([self.prepare_line(image).ink for image in batch], return_tensors)

    def prepare_line(self, image: LineImage) -> NormalizedLine:
        if not isinstance(image, Image.Image | np.ndarray):
            raise InputError(f"a line must be a PIL image or a numpy array, not {type(image).__name__}")
        gray = to_gray(image)
        if not gray.size:
            raise InputError("the image has no pixels")
        return (normalize_line if self.fit_to_ink else scale_line)(gray, self.height)

    def pad(self, inks: Sequence[np.ndarray], return_tensors: str | None = None) -> BatchFeature:
        widths = np.array([-(-max(ink.shape[1], self.min_width) // WIDTH_STEP) * WIDTH_STEP for ink in inks])
        pixels = np.zeros((len(inks), 1, self.height, widths.max()), np.float32)
        for line, ink in zip(pixels, inks, strict=True):
            np.multiply(ink, np.float32(1 / 255), out=line[0, :, : ink.shape[1]])
        return BatchFeature({"pixel_values": pixels, "pixel_widths": widths}, tensor_type=return_tensors)
