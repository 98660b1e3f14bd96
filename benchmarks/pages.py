"""What reading whole pages and ordinary image files costs in accuracy, time and memory."""

import argparse
import json
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
from common import run_command, table
from PIL import Image

from copiale_hf.evaluation.metrics import score
from copiale_hf.imaging.opening import open_image
from copiale_hf.reading.document import Document
from copiale_hf.reading.reader import PageReader
from copiale_hf.synthesis import LineGenerator, SynthesisSettings
from copiale_hf.synthesis.pages import PageGenerator


def turned(image: np.ndarray, degrees: float, fill: int = 255) -> np.ndarray:
    return np.asarray(Image.fromarray(image).rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=fill))


def scaled(image: np.ndarray, factor: float) -> np.ndarray:
    return cv2.resize(
        image, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC
    )


def saved(path: Path, image: np.ndarray | Image.Image, **options: object) -> Path:
    (Image.fromarray(image) if isinstance(image, np.ndarray) else image).save(path, **options)
    return path


def stacked(lines: Sequence[np.ndarray], overlap: float) -> np.ndarray:
    """Line crops of one width, laid so that each covers `overlap` of the one above, on a page with margins."""
    rows = [scaled(line, 3000 / line.shape[1]) for line in lines]
    page = np.full((sum(map(len, rows)) + 400, 3400), 255, np.uint8)
    top = 200
    for row in rows:
        window = page[top : top + len(row), 200:3200]
        np.minimum(window, cv2.divide(row, np.full_like(row, np.percentile(row, 60)), scale=255), out=window)
        top += round(len(row) * (1 - overlap))
    return page


def cer(document: Document, truth: Sequence[str]) -> str:
    """Over the whole text, so that a lost or invented line counts."""
    return f"{score([document.render()], [' '.join(truth)])['cer']:.1%}"


def real_pages(reader: PageReader, data: Path, lines: dict[Path, str], folder: Path) -> None:
    page = open_image(data / "copiale/pages/44-top.png")
    four = {path: lines[path] for path in sorted(lines) if path.stem.startswith("44-")}
    truth, whole = list(four.values()), list(lines.values())
    crops = [open_image(path) for path in lines]
    cases = [
        ("page 44, its lines cropped", list(four), truth),
        ("page 44", page, truth),
        ("turned by 3°", turned(page, 3), truth),
        ("turned by -3°", turned(page, -3), truth),
        ("halved", scaled(page, 0.5), truth),
        ("in a PDF", saved(folder / "page.pdf", page, resolution=300), truth),
        ("turned by 10°, in a dark border", np.pad(turned(page, 10, 30), 150, constant_values=30), truth),
        ("sideways", np.rot90(page), truth),
        ("upside down", np.rot90(page, 2), truth),
        ("twice, as an open book", np.hstack([turned(page, 1), turned(page, -1)]), truth * 2),
        ("all test lines, cropped", list(lines), whole),
        ("stacked into a page", stacked(crops, 0), whole),
        ("stacked, overlapping by 20%, turned by 2°", turned(stacked(crops, 0.2), 2), whole),
    ]
    read = [(name, reader.read(source), text) for name, source, text in cases]
    rows = [(name, len(text), len(document.lines), cer(document, text)) for name, document, text in read]
    table("Real Copiale", ("input", "lines", "found", "CER"), rows)
    (other,) = reader.read(data / "other-scripts/ramanacoil-page.png").pages
    whole_lines = sum(line.strip.width > 0.7 * other.size[0] for line in other.lines)
    row = "Ramanacoil", len(other.lines), whole_lines, other.flag
    table("Another script", ("page", "lines found", "of them full-length", "flag"), [row])


def generated_pages(reader: PageReader, count: int) -> None:
    generator = PageGenerator(LineGenerator(SynthesisSettings(seed=5)))
    pages = [generator.page(index) for index in range(count)]
    document = reader.read([page.image for page in pages])
    right = sum(len(read.lines) == len(page.lines) for read, page in zip(document.pages, pages, strict=True))
    truth = [str(line.plaintext) for page in pages for line in page.lines]
    error = cer(document, truth)
    table("Generated pages", ("pages", "with the right number of lines", "CER"), [(count, right, error)])


def image_forms(reader: PageReader, lines: dict[Path, str], folder: Path) -> None:
    exif = Image.Exif()
    exif[0x0112] = 6

    def ink_on_nothing(line: np.ndarray) -> Image.Image:
        return Image.merge("LA", [Image.fromarray(line * 0), Image.fromarray(~line)])

    forms: dict[str, Callable[[np.ndarray], Path]] = {
        "grey": lambda line: saved(folder / "a.png", line),
        "RGB": lambda line: saved(folder / "a.png", Image.fromarray(line).convert("RGB")),
        "palette": lambda line: saved(folder / "a.png", Image.fromarray(line).convert("RGB").quantize(16)),
        "1-bit": lambda line: saved(folder / "a.png", line > cv2.threshold(line, 0, 1, cv2.THRESH_OTSU)[0]),
        "16-bit TIFF": lambda line: saved(folder / "a.tif", line.astype(np.uint16) * 257),
        "CMYK JPEG": lambda line: saved(folder / "a.jpg", Image.fromarray(line).convert("CMYK")),
        "transparent background": lambda line: saved(folder / "a.png", ink_on_nothing(line).convert("RGBA")),
        "grey plus alpha": lambda line: saved(folder / "a.png", ink_on_nothing(line)),
        "EXIF rotation": lambda line: saved(folder / "a.jpg", np.rot90(line), exif=exif),
        "light on dark": lambda line: saved(folder / "a.png", ~line),
        "a third of the resolution": lambda line: saved(folder / "a.png", scaled(line, 1 / 3)),
        "three times the resolution": lambda line: saved(folder / "a.tif", scaled(line, 3)),
        "wide margins": lambda line: saved(folder / "a.tif", np.pad(line, 600, constant_values=np.median(line))),
        "wide side margins": lambda line: saved(
            folder / "a.tif", np.pad(line, ((0, 0), (2000, 2000)), constant_values=255)
        ),
        "wide white margins": lambda line: saved(folder / "a.tif", np.pad(line, 600, constant_values=255)),
    }
    crops = [open_image(path) for path in lines]
    rows = []
    for name, save in forms.items():
        document = reader.read([open_image(save(crop)) for crop in crops])
        rows.append((name, len(document.lines), cer(document, list(lines.values()))))
    table("Kinds of image", ("test lines saved as", "found", "CER"), rows)


def speed(reader: PageReader, data: Path, lines: dict[Path, str], folder: Path) -> None:
    crops = [open_image(path) for path in lines]
    page = Image.fromarray(turned(stacked((crops * 2)[:18], 0.1), 1.5)).convert("RGB")
    rows = []
    for name, path in [
        (f"18 lines, colour JPEG, {page.width} x {page.height}", saved(folder / "full.jpg", page, quality=90)),
        ("the same in a PDF", saved(folder / "full.pdf", page)),
        ("page 44", data / "copiale/pages/44-top.png"),
        ("Ramanacoil", data / "other-scripts/ramanacoil-page.png"),
    ]:
        times = []
        for _ in range(3):
            start = time.perf_counter(), time.process_time()
            reader.read(path)
            times.append((time.perf_counter() - start[0], time.process_time() - start[1]))
        rows.append((name, *(f"{seconds:.2f}" for seconds in np.median(times, axis=0))))
    table("One page, with the model loaded", ("page", "wall s", "CPU s"), rows)


def memory(data: Path, folder: Path) -> None:
    rows = []
    page = Image.fromarray(open_image(data / "copiale/pages/44-top.png"))
    for count in (10, 100):
        book = saved(folder / f"{count}.pdf", page, save_all=True, append_images=[page] * (count - 1))
        seconds, megabytes = run_command("-m", "copiale_hf", "read", book, "-o", folder / "book.jsonl")
        read = len((folder / "book.jsonl").read_text("utf-8").splitlines())
        rows.append((count, read, f"{seconds:.1f}", f"{megabytes:.0f}"))
    table("Memory", ("pages in the PDF", "lines", "wall s", "peak MB"), rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--only", nargs="+", choices=("real", "generated", "forms", "speed", "memory"))
    options = parser.parse_args()
    test = options.data / "copiale/lines/test"
    rows = map(json.loads, (test / "metadata.jsonl").read_text("utf-8").splitlines())
    lines = {test / row["file_name"]: row["plaintext"] for row in rows}
    reader = PageReader.load()
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        parts = {
            "real": lambda: real_pages(reader, options.data, lines, folder),
            "generated": lambda: generated_pages(reader, 10),
            "forms": lambda: image_forms(reader, lines, folder),
            "speed": lambda: speed(reader, options.data, lines, folder),
            "memory": lambda: memory(options.data, folder),
        }
        for name in options.only or parts:
            parts[name]()


if __name__ == "__main__":
    main()
