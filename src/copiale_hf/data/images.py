"""Images as a dataset stores them: `{"path": ..., "bytes": ...}`."""

import io
from pathlib import Path

import numpy as np
from PIL import Image

from ..errors import InputError
from ..imaging import opening
from .columns import Row


def encode_image(gray: np.ndarray) -> Row:
    buffer = io.BytesIO()
    Image.fromarray(gray).save(buffer, "PNG", compress_level=1)
    return {"path": None, "bytes": buffer.getvalue()}


def row_image(row: Row) -> np.ndarray:
    """The grey image of a row that was loaded with `decode=False`."""
    stored = row["image"]
    if stored is None:
        raise InputError(f"row {row['id']}: no image")
    if stored["bytes"] is None:
        return opening.open_image(stored["path"])
    return opening.decode_image(stored["bytes"], f"the image of row {row['id']}")


def embedded(row: Row) -> Row:
    """The row with its image file's own bytes in place of a path, once the file has proved to be an image."""
    stored = row["image"]
    if stored is None or stored["bytes"] is not None:
        return row
    row_image(row)
    path = Path(stored["path"])
    return row | {"image": {"path": path.name, "bytes": path.read_bytes()}}
