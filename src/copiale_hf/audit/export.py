"""The aligned glyphs as a folder of labelled crops, from which the generator can write."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from ..files import require_new_folder
from .alignment import NONE
from .auditing import Audit
from .glyphs import WELL_KNOWN
from .levelling import HEIGHT, MIDDLE
from .spans import Spans

CROP_HEIGHT = 105

_SURE_SCORE = 0.3


def export_glyphs(audit: Audit, folder: Path) -> int:
    """Write the glyphs whose label is not in doubt, and return their number."""
    require_new_folder(folder)
    glyphs, folder = audit.glyphs, folder.resolve()
    # A rare symbol loses its votes for want of examples, and is the one that a new script can least spare.
    is_rare = glyphs.examples_elsewhere(glyphs.lines) < WELL_KNOWN
    doubted = {
        each.glyph
        for each in audit.suspects
        if each.glyph is not None and (each.score >= _SURE_SCORE or not is_rare[each.glyph])
    }
    kept = [glyph for glyph in np.flatnonzero(glyphs.labels != NONE).tolist() if glyph not in doubted]
    line_names = {line.image: line.text.name for line in audit.lines}
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=f".{folder.name}.", dir=folder.parent) as parent:
        scratch = Path(parent) / "glyphs"
        scratch.mkdir()
        rows = []
        for number, glyph in enumerate(kept):
            line, name = glyphs.lines[glyph], f"{number:05}.png"
            (scratch / name).write_bytes(
                cv2.imencode(".png", _as_written(glyphs.cut_lines[line], glyphs.spans[glyph]))[1].tobytes()
            )
            rows.append({"file_name": name, "token": audit.classes[glyphs.labels[glyph]], "line": line_names[line]})
        (scratch / "metadata.jsonl").write_text(
            "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), "utf-8"
        )
        scratch.replace(folder)
    return len(kept)


def _as_written(spans: Spans, span: int) -> np.ndarray:
    """The glyph alone, at the line's full height, with its slant and proportions given back."""
    level, (left, right) = spans.line.level, spans.boxes[span, ::2]
    darkness = spans.darkness(span)[:, max(0, left - 2) : right + 2]
    zoom = CROP_HEIGHT / HEIGHT
    across, margin = zoom * level.aspect, abs(level.slant) * HEIGHT
    matrix = np.array([[across, -across * level.slant, across * (level.slant * MIDDLE + margin)], [0, zoom, 0]])
    crop = cv2.warpAffine(darkness, matrix, (round(across * (darkness.shape[1] + 2 * margin)) + 1, CROP_HEIGHT))
    x, _, width, _ = cv2.boundingRect(crop)
    return 255 - np.pad(crop[:, x : x + width], ((0, 0), (2, 2)))
