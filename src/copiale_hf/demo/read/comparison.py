"""One line through the three methods, and where the direct model looked for each letter."""

from typing import Any, cast

import numpy as np

from ...reading.direct_reader import DirectReader
from ..lines import InkedLine, differences, reader
from ..panels import render
from ..pictures import data_url


def compare(inked: InkedLine | None) -> str:
    if inked is None or inked.line.flag:
        return ""
    readings = {"key": inked.line} | {
        method: reader(method).line_reader.read([inked.crop])[0] for method in ("two-stage", "direct")
    }
    rows = {
        method: (reading, differences(reading.plaintext or "", inked.line.plaintext or ""))
        for method, reading in readings.items()
    }
    return render("read/comparison", inked=inked, rows=rows, attention=_attention(inked.crop))


def _attention(crop: np.ndarray) -> dict[str, Any] | None:
    text, weights = cast(DirectReader, reader("direct").line_reader).attention(crop)
    if not text.strip():
        return None
    strengths = (255 * weights / weights.max(axis=1, keepdims=True).clip(1e-9)).astype(np.uint8)
    mask = np.dstack([np.zeros((*strengths.shape, 3), np.uint8), strengths])
    peaks = weights.argmax(axis=1) / max(weights.shape[1] - 1, 1)
    return {"letters": list(zip(text, peaks.tolist(), strict=True)), "mask": data_url(mask, ".png", max(mask.shape))}
