"""Tables 1 to 5 and Figures 4, 8 and 9 of the Direct Image Decryption paper, and a fair test of its claim."""

from pathlib import Path

import paper_figures as figures
from common import parser, record, rows_of, scores, synthetic_test_set, table, values
from paper_training import compare, corpus_and_scale, fair_comparison

from copiale_hf.reading.line_readers import METHODS

LEARNT = ("two-stage", "direct")
# Token accuracy, normalised edit distance, word error and character error, as published.
TRANSCRIPTION = {"faust": (0.915, 0.043, 0.075, 0.076), "real lines": (0.911, 0.023, 0.017, 0.014)}
DECRYPTION = {
    "faust": ((0.913, 0.045, 0.206, 0.056), (0.924, 0.038, 0.105, 0.065)),
    "novalis": ((0.695, 0.190, 0.597, 0.204), (0.758, 0.162, 0.316, 0.183)),
    "real lines": ((0.396, 0.428, 0.890, 0.430), (0.514, 0.303, 0.760, 0.393)),
}
COMPARISON = ["Lines", "Symbol error", "CER, two-stage", "CER, direct", "Difference in points, with 95% interval"]
LENGTHS = ("faust-3-12", "faust-12-40", "faust-40-70")


def cells(report, *metrics):
    return [f"{values(report)[metric]:.3f}" for metric in metrics]


def transcription(measured):
    for name in ("faust", "faust, font", "real lines"):
        if name in TRANSCRIPTION:
            yield name, "paper", *(f"{value:.3f}" for value in TRANSCRIPTION[name][:3])
        yield name, "ours", *cells(measured[name]["two-stage"]["transcription"], "token_accuracy", "ned", "ser")


def decryption(measured):
    for name, by_method in measured.items():
        for method, published in zip(LEARNT, DECRYPTION.get(name, ()), strict=False):
            yield name, f"paper, {method}", *(f"{value:.3f}" for value in published)
        for method, reports in by_method.items():
            yield name, f"ours, {method}", *cells(reports["plaintext"], "token_accuracy", "ned", "wer", "cer")


def shipped_models(options):
    sets = {
        "faust": synthetic_test_set(options, "faust", options.lines),
        "faust, font": synthetic_test_set(options, "faust", options.lines // 2, as_published=True),
        "novalis": synthetic_test_set(options, "novalis", 1300),
        "real lines": options.data / "copiale/lines/test",
    }
    measured = {name: {method: scores(dataset, method) for method in METHODS} for name, dataset in sets.items()}
    header = ["Lines", "System", "Token accuracy", "Edit distance"]
    table("Tables 1 and 3: transcription", [*header, "Symbol error"], transcription(measured))
    table("Tables 2 and 4: from image to plaintext", [*header, "WER", "CER"], decryption(measured))
    if options.record:
        record("faust", "Generated lines of held-out period German, with the full degradations", measured["faust"])
        record("novalis", "Generated lines of poetry by an author who was never trained on", measured["novalis"])

    ranges = [synthetic_test_set(options, name, options.lines // 4) for name in LENGTHS]
    by_length = {method: [scores(dataset, method)["plaintext"] for dataset in ranges] for method in LEARNT}
    success = ((method, *(f"{1 - values(r)['ned']:.3f}" for r in reports)) for method, reports in by_length.items())
    table("Figure 9: success (1 - NED) by length", ["Method", *LENGTHS], success)
    figures.save(figures.success_by_length(by_length), options.figures, "success-by-length")
    faust = rows_of(sets["faust"])
    figure, distance = figures.token_frequencies(rows_of(options.data / "copiale/text/test.jsonl"), faust)
    figures.save(figure, options.figures, "token-frequencies")
    print(f"\nFigure 4: the total variation distance is {distance:.3f}")
    examples = figures.best_and_worst(measured["faust"]["two-stage"]["transcription"], faust)
    figures.save(examples, options.figures, "best-and-worst")


def scale(options):
    header = ["Corpus", "Paper: lines", "Paper: token accuracy", "Ours: lines", "Ours: token accuracy", "Ours: CER"]
    table("Table 5: corpus and scale", header, corpus_and_scale(options))


def fair(options):
    table("Two-stage against direct, on equal terms", COMPARISON, fair_comparison(options))


def recipes(options):
    runs = [options.runs / f"{kind}-paper" for kind in ("crnn", "seq2seq", "did")]
    if all(run.exists() for run in runs):
        table("The paper's layers and settings", COMPARISON, compare(options, "paper recipes", *runs))
    else:
        print(f"\nThe `paper` recipes are left out: their three runs are not all in {options.runs}")


def main():
    parts = {"shipped": shipped_models, "scale": scale, "fair": fair, "recipes": recipes}
    options = parser(__doc__)
    options.add_argument("--only", choices=parts)
    options.add_argument("--lines", type=int, default=1000, help="of faust's 11,500 test lines")
    options.add_argument("--steps", type=int, default=1200, help="for each model of the fair comparison")
    options.add_argument("--seeds", type=int, default=1)
    options.add_argument("--runs", type=Path, default=Path("runs"), help="where the `paper` recipes were trained")
    options.add_argument("--figures", type=Path, default=Path("docs/images"))
    options.add_argument("--record", action="store_true", help="write the figures that the model cards quote")
    options = options.parse_args()
    for name, part in parts.items():
        if options.only in (None, name):
            part(options)


if __name__ == "__main__":
    main()
