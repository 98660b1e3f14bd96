"""The shipped models on the real manuscript: error rates, the worth of confidence, and what is not Copiale."""

import numpy as np
from common import parser, record, rows_of, scores, table, values

from copiale_hf.data.images import row_image
from copiale_hf.evaluation.metrics import score
from copiale_hf.imaging.opening import open_image
from copiale_hf.imaging.segmentation import find_lines
from copiale_hf.reading.line_readers import METHODS, load_line_reader
from copiale_hf.synthesis import LineGenerator, SynthesisSettings


def with_interval(report, metric):
    estimate = report["metrics"][metric]
    return f"{estimate['value']:.1%} ({estimate['low']:.1%} to {estimate['high']:.1%})"


def real_lines(by_method):
    columns = [(by_method[method]["plaintext"], "cer") for method in METHODS]
    columns += [(by_method[method]["transcription"], "ser") for method in ("key", "two-stage")]
    yield f"all {columns[0][0]['lines']}, with 95% interval", *(with_interval(*column) for column in columns)
    for source, part in columns[0][0]["by_source"].items():
        yield f"{source} ({part['lines']})", *(f"{values(r['by_source'][source])[m]:.1%}" for r, m in columns)


def confidence(by_method):
    for method, kind, level in (("key", "transcription", "symbols"), *((m, "plaintext", "lines") for m in METHODS)):
        report = by_method[method][kind]["confidence"][level]
        found = {point["reviewed"]: f"{point['errors_found']:.0%}" for point in report["review"]}
        yield f"{level}, {method}", f"{report['auroc'] or float('nan'):.2f}", *map(found.get, (0.05, 0.1, 0.3))


def flagged(data, readers):
    others = data / "other-scripts"
    groups = {
        "Copiale": list(map(row_image, rows_of(data / "copiale/lines/test"))),
        "Borg": [open_image(file) for file in sorted(others.glob("borg/lines/*.jpg"))],
        "papal digits and cleartext": [open_image(file) for file in sorted(others.glob("digits/lines/*.jpg"))],
        "Ramanacoil": [line.image for line in find_lines(open_image(others / "ramanacoil-page.png"))],
    }
    for name, images in groups.items():
        cells = []
        for readings in (reader.read(images) for reader in readers):
            sure = [reading.confidence for reading in readings]
            cells.append(f"{sum(bool(r.flag) for r in readings)} of {len(images)} ({min(sure):.2f} to {max(sure):.2f})")
        yield name, *cells


def language_model_gain(with_language):
    greedy = load_line_reader(key=None)
    for name, text in (("German", "de"), ("random symbols", "random")):
        lines = list(map(LineGenerator(SynthesisSettings(texts=text, seed=77)).line, range(200)))
        rates = []
        for reader in (greedy, with_language):
            read = [reading.transcription for reading in reader.read([line.image for line in lines])]
            rates.append(score(read, [line.transcription for line in lines], "transcription")["ser"])
        yield name, *(f"{rate:.2%}" for rate in rates)


def long_lines(readers):
    lines = list(map(LineGenerator(SynthesisSettings(length=(160, 170), seed=78)).line, range(20)))
    for method, reader in readers.items():
        read = [reading.plaintext for reading in reader.read([line.image for line in lines])]
        lengths = np.array([len(text) / len(line.plaintext) for text, line in zip(read, lines, strict=True)])
        cer = score(read, [line.plaintext for line in lines])["cer"]
        yield method, f"{cer:.1%}", f"{lengths.min():.2f} to {lengths.max():.2f}"


def main():
    options = parser(__doc__)
    options.add_argument("--record", action="store_true", help="write the figures that the model cards quote")
    options = options.parse_args()
    copiale = options.data / "copiale"
    by_method = {method: scores(copiale / "lines/test", method) for method in METHODS}
    header = ["Lines", *(f"CER, {method}" for method in METHODS), "Symbol error, key", "Symbol error, greedy"]
    table("Real lines", header, real_lines(by_method))
    mistakes = by_method["key"]["transcription"]["confusions"]["commonest"]
    table(
        "Mistakes, key", ["Written", "Read", "Times"], ((m["reference"], m["prediction"], m["count"]) for m in mistakes)
    )
    text = scores(copiale / "text/test.jsonl", "seq2seq")
    table("Real transcription", ["Method", "CER"], [("seq2seq", with_interval(text["plaintext"], "cer"))])
    table(
        "Confidence", ["Of", "AUROC", *(f"Errors in the least sure {n}%" for n in (5, 10, 30))], confidence(by_method)
    )
    calibration = by_method["key"]["transcription"]["confidence"]["symbols"]["calibration"]
    bins = ((f"{b['low']} to {b['high']}", b["count"], f"{b['accuracy']:.1%}") for b in calibration)
    table("Calibration", ["A symbol's confidence", "Symbols", "Right"], bins)
    readers = {method: load_line_reader(method) for method in METHODS}
    flags = flagged(options.data, [readers["key"], readers["direct"]])
    table("Lines flagged, and their confidences", ["Script", "key", "direct"], flags)
    table(
        "Symbol error on 200 generated lines", ["Text", "Greedy", "With the key"], language_model_gain(readers["key"])
    )
    table("20 lines of about 150 symbols", ["Method", "CER", "Length over true length"], long_lines(readers))
    if options.record:
        record("copiale-real-lines", "Lines of the real manuscript, from three sources", by_method)
        record("copiale-real-text", "The real manuscript's transcription, without images", {"seq2seq": text})


if __name__ == "__main__":
    main()
