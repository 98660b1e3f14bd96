"""Arrays as images that a browser shows."""

import base64
import mimetypes

import cv2
import numpy as np


def encoded(image: np.ndarray, suffix: str, most_pixels: int = 2000) -> bytes:
    """Scaled down until neither side is longer than `most_pixels`."""
    scale = min(1, most_pixels / max(image.shape))
    size = [max(1, round(side * scale)) for side in image.shape[1::-1]]
    quality = [cv2.IMWRITE_JPEG_QUALITY, 82] if suffix == ".jpg" else [cv2.IMWRITE_PNG_COMPRESSION, 9]
    return cv2.imencode(suffix, cv2.resize(image, size, interpolation=cv2.INTER_AREA), quality)[1].tobytes()


def data_url(image: np.ndarray, suffix: str = ".jpg", most_pixels: int = 2000) -> str:
    content = base64.b64encode(encoded(image, suffix, most_pixels)).decode()
    return f"data:{mimetypes.types_map[suffix]};base64,{content}"
