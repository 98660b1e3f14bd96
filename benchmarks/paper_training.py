"""The paper's experiments that train models, at a size that two cores can do."""

from common import rows_of, synthetic_test_set

from copiale_hf.data.images import row_image
from copiale_hf.evaluation.metrics import line_terms, score
from copiale_hf.evaluation.statistics import paired_comparison
from copiale_hf.models.loading import load_model
from copiale_hf.reading.batching import in_batches, on_best_device
from copiale_hf.training.recipe import Recipe, Source
from copiale_hf.training.running import train

BATCH, TEST_LINES = 16, 300
SMALL_ENCODER = {"image_height": 32, "conv_channels": (16, 32, 32, 48, 48, 64), "projection_size": 128, "lstm_size": 96}
PLAIN_DECODER = {"draft_slots": 0, "lstm_layers": 1, "lstm_size": 96, "decoder_size": 128, "attention_size": 64}
CORPORA = (
    ("Faust", "faust", "de", 115_000, 0.924),
    ("English", "english-20k", "en/dickens-great-expectations.txt", 20_000, 0.537),
    ("English", "english-8k", "en/doyle-sherlock.txt", 8_000, 0.317),
)
SCALED_DOWN = 100


def trained(options, name, text, lines, steps, **settings):
    """On the paper's kind of lines. A finished run is not repeated."""
    font, texts = options.data / "copiale/CopialeV2.ttf", options.data / "corpora" / text
    source = Source(
        generate={"preset": "paper", "glyphs": str(font), "texts": str(texts), "split": "train"}, lines=lines
    )
    output = str(options.work / "models" / f"{name}-{steps}")
    run = {"steps": steps, "eval_steps": -(-steps // 3), "batch_size": BATCH, "validation_lines": 64, "output": output}
    return str(train(Recipe(data=[source], **run, **settings)))


def outputs(folder, inputs):
    """What the model writes, with no line withheld for its low confidence."""
    model, processor = load_model(folder)
    model = on_best_device(model)

    def run(batch):
        given = {"text" if isinstance(batch[0], str) else "images": batch}
        tensors = processor(**given, return_tensors="pt").to(model.device)
        return processor.batch_decode(model.generate(**tensors), skip_special_tokens=True)

    return in_batches(run, inputs, [1] * len(inputs), 32)


def compare(options, label, crnn, decrypter, direct):
    """A row for each test set: the recogniser's symbol error, both routes' CER, and their difference."""
    sets = {name: synthetic_test_set(options, name, TEST_LINES, as_published=True) for name in ("faust", "novalis")}
    sets["real lines"] = options.data / "copiale/lines/test"
    for name, dataset in sets.items():
        rows = rows_of(dataset)
        images, truth = list(map(row_image, rows)), [row["plaintext"] for row in rows]
        symbols = outputs(crnn, images)
        both = outputs(decrypter, symbols), outputs(direct, images)
        gap = paired_comparison(*(line_terms(read, truth) for read in both))["cer"]
        yield (
            f"{name}, {label}",
            f"{score(symbols, [row['transcription'] for row in rows], 'transcription')['ser']:.1%}",
            *(f"{score(read, truth)['cer']:.1%}" for read in both),
            f"{100 * gap['value']:+.1f} ({100 * gap['low']:+.1f} to {100 * gap['high']:+.1f})",
        )


def fair_comparison(options):
    """One recogniser serves both: the decrypter reads its output, and the direct model starts from its weights."""
    for seed in range(options.seeds):
        same = {"text": "de", "lines": 92_000, "steps": options.steps, "seed": seed}
        crnn = trained(options, f"fair-crnn-{seed}", **same, config=SMALL_ENCODER | {"frame_loss_weight": 0})
        decrypter = trained(options, f"fair-seq2seq-{seed}", **same, model="seq2seq", config=PLAIN_DECODER)
        direct = trained(options, f"fair-did-{seed}", **same, model="did", config=PLAIN_DECODER, init=crnn)
        yield from compare(options, f"seed {seed}", crnn, decrypter, direct)


def corpus_and_scale(options):
    """The direct model, from the shipped recogniser, for the same number of steps on a hundredth of each set."""
    for corpus, name, text, lines, published in CORPORA:
        training = int(0.8 * lines / SCALED_DOWN)
        model = trained(options, name, text, training, options.steps // 8, model="did", init="copiale-crnn")
        rows = rows_of(synthetic_test_set(options, name, TEST_LINES, as_published=True))
        ours = score(outputs(model, list(map(row_image, rows))), [row["plaintext"] for row in rows])
        cells = f"{ours['token_accuracy']:.1%}", f"{ours['cer']:.1%}"
        yield corpus, f"{lines:,}", f"{published:.1%}", f"{lines // SCALED_DOWN:,}", *cells
