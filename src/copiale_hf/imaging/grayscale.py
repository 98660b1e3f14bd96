"""Any image as 8-bit grey. Self-contained: it travels with published models."""

import numpy as np
from PIL import Image, ImageOps

_DEEP_MODES = {"I", "F", "I;16", "I;16L", "I;16B", "I;16N"}


def to_gray(image: Image.Image | np.ndarray) -> np.ndarray:
    """The image as it is displayed: turned as its EXIF says, over a background that shows its ink."""
    if isinstance(image, np.ndarray):
        if image.ndim == 2 and image.dtype == np.uint8:
            return image
        pixels = image.squeeze(-1) if image.ndim == 3 and image.shape[-1] == 1 else image
        image = Image.fromarray(pixels if pixels.dtype == np.uint8 else _to_eight_bits(pixels))
    if image.getexif().get(0x0112, 1) != 1:
        image = ImageOps.exif_transpose(image)
    if image.mode in _DEEP_MODES:
        return _to_eight_bits(np.asarray(image))
    if image.mode == "LAB":
        return np.asarray(image.getchannel("L"))
    if image.has_transparency_data:
        return _flatten(np.asarray(image.convert("RGBA").convert("LA")))
    return np.asarray(image.convert("L"))


def _to_eight_bits(pixels: np.ndarray) -> np.ndarray:
    # Deep images rarely fill their range (12 bits in 16, floats up to 1), so the brightest pixel is white.
    values = np.nan_to_num(pixels.astype(np.float32)).clip(0)
    return np.rint(values * (255 / (float(values.max(initial=0)) or 1))).astype(np.uint8)


def _flatten(gray_alpha: np.ndarray) -> np.ndarray:
    gray, alpha = gray_alpha[..., 0].astype(np.float32), gray_alpha[..., 1] / np.float32(255)
    only_ink_is_opaque = 0 < alpha.mean() < 0.5
    light_ink = only_ink_is_opaque and np.percentile(gray[alpha >= alpha.max() / 2], 2) > 160
    return np.rint(gray * alpha + (0 if light_ink else 255) * (1 - alpha)).astype(np.uint8)
