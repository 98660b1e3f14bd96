"""How many planted errors `copiale audit` finds, on composed digits and on real lines."""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
from PIL import Image

from copiale_hf.audit.auditing import audit
from copiale_hf.audit.line_sets import leaves_of_lines
from copiale_hf.data.images import row_image
from copiale_hf.data.sources import open_rows
from copiale_hf.synthesis import LineGenerator, SynthesisSettings
from copiale_hf.synthesis.ageing import age
from copiale_hf.synthesis.composing import Hand
from copiale_hf.synthesis.inking import bend, flowing_ink, sharp_ink
from copiale_hf.synthesis.noise import smooth_noise, white_noise

WRONG, DROPPED, DOUBLED = 0.02, 0.003, 0.003
LINE_LENGTH, FOLIOS = 50, 5

# A planted error: its kind, and the positions at which a suspect counts as having found it.
Planted = tuple[str, range]


@dataclass(frozen=True)
class Setting:
    name: str
    marked: bool = True  # also the crops that have a dot or a dash
    crowded: bool = False
    aged: bool = False
    parts: int = 1  # folios that share no crop


SETTINGS = {
    "plain": Setting("the unmarked crops", marked=False),
    "all": Setting("all crops"),
    "crowded": Setting("all crops, so close that some overprint", crowded=True),
    "unseen": Setting("all crops, each on one folio only, folio left out", parts=FOLIOS),
    "aged": Setting("all crops, another pen and other damage in each line", aged=True),
}


def plant(truth: list[str], alphabet: list[str], rng: np.random.Generator) -> tuple[list[str], list[Planted]]:
    tokens, planted = [], []
    for token, chance in zip(truth, rng.random(len(truth)), strict=True):
        position = len(tokens) + 1
        if chance < WRONG:
            tokens.append(str(rng.choice([other for other in alphabet if other != token])))
            planted.append(("wrong", range(position, position + 1)))
        elif chance < WRONG + DROPPED:
            planted.append(("dropped", range(position - 1, position + 2)))
        elif chance < WRONG + DROPPED + DOUBLED:
            tokens += [token, token]
            planted.append(("doubled", range(position - 1, position + 3)))
        else:
            tokens.append(token)
    return tokens, planted


def digit_generators(crops: Path, folder: Path, setting: Setting) -> Iterator[LineGenerator]:
    """Generators that share out the crops. A crop is labelled by its digit, whatever marks it has."""
    rows = [json.loads(line) for line in (crops / "metadata.jsonl").read_text("utf-8").splitlines()]
    rows = [row for row in rows if setting.marked or len(row["token"]) == 1]
    rows = [{"file_name": str(crops.resolve() / row["file_name"]), "token": row["token"][0]} for row in rows]
    rows = [row for row in rows if row["token"].isdigit()]
    for part in range(setting.parts):
        (glyphs := folder / f"glyphs-{part}").mkdir()
        (glyphs / "metadata.jsonl").write_text("\n".join(map(json.dumps, rows[part :: setting.parts])), "utf-8")
        yield LineGenerator(SynthesisSettings(glyphs={str(glyphs): 1}, key=None))


def scan(field: np.ndarray, setting: Setting, rng: np.random.Generator) -> np.ndarray:
    if setting.aged:
        return age(flowing_ink(field, rng), rng)
    ink = cv2.GaussianBlur(sharp_ink(field), (0, 0), 0.6) * (0.75 + smooth_noise(field.shape, 20, 0.08, rng))
    paper = 215 + smooth_noise(field.shape, 40, 6, rng)
    return (paper * (1 - ink) + 5 * white_noise(field.shape, rng)).clip(0, 255).astype(np.uint8)


def compose_digits(crops: Path, folder: Path, digits: int, setting: Setting, seed: int) -> dict[str, list[Planted]]:
    """Write a folder of lines, and return the errors planted in each."""
    generators, rng = list(digit_generators(crops, folder, setting)), np.random.default_rng(seed)
    alphabet, rows, planted = list("0123456789"), [], {}
    for number in range(digits // LINE_LENGTH):
        folio = number % FOLIOS
        truth = rng.choice(alphabet, LINE_LENGTH).tolist()
        hand = Hand.random(rng)
        hand = replace(hand, spacing=rng.uniform(-0.1, 0.15)) if setting.crowded else hand
        line = bend(generators[folio % setting.parts].compose(truth, hand, rng), rng)
        name = f"{folio}r-{number}"
        Image.fromarray(scan(line.field, setting, rng)).save(folder / f"{name}.png", compress_level=1)
        tokens, planted[name] = plant(truth, alphabet, rng)
        rows.append({"file_name": f"{name}.png", "transcription": " ".join(tokens)})
    (folder / "metadata.jsonl").write_text("\n".join(map(json.dumps, rows)), "utf-8")
    return planted


def found_kinds(planted: dict[str, list[Planted]], suspects: list[tuple[str, int]]) -> list[tuple[str, bool]]:
    """Each suspect accounts for one error at most."""
    unused, outcomes = list(suspects), []
    for line, errors in planted.items():
        for kind, positions in errors:
            match = next(((line, position) for position in positions if (line, position) in unused), None)
            outcomes.append((kind, match is not None))
            if match:
                unused.remove(match)
    return outcomes


def print_findings(table: list[dict], outcomes: list[tuple[str, bool]]) -> None:
    for row in table:
        agreement = "n/a" if row["agreement"] is None else f"{row['agreement']:.1%}"
        print(f"  {row['evaluation']:<40}{row['glyphs']:>7,}{agreement:>8}")
    for kind in ("wrong", "dropped", "doubled", "all"):
        if found := [is_found for each, is_found in outcomes if kind in (each, "all")]:
            print(f"  {f'Planted errors in the top 5%: {kind}':<40}{len(found):>7,}{np.mean(found):>8.1%}")


def run_digits(data: Path, digits: int, setting: Setting, seed: int) -> None:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        planted = compose_digits(data / "other-scripts/digits/glyphs", folder, digits, setting, seed)
        command = [sys.executable, "-m", "copiale_hf", "audit", scratch, "--format", "json"]
        command += ["--sheets", str(folder / "sheets.html"), "--leave-out", "folio" if setting.parts > 1 else "line"]
        start = time.perf_counter()
        report = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
        seconds = time.perf_counter() - start
    print(f"{digits:,} digits composed from {setting.name}: {seconds:.1f} s for the command, with sheets")
    top = [(suspect["line"], suspect["position"]) for suspect in report["suspects"][: digits // 20]]
    print_findings(report["table"], found_kinds(planted, top))


def run_real(folders: list[Path], name: str, trials: int, seed: int) -> None:
    """The table is for the transcription as it is; errors are then planted in it, anew for each trial."""
    rows = [row for folder in folders for row in open_rows(folder)]
    images = {row["id"]: row_image(row) for row in rows}
    tokens = [token for row in rows for token in row["transcription"].split()]

    def run(rows: list[dict]):
        return audit(leaves_of_lines(rows, lambda row: images[row["id"]], name))

    rng, outcomes = np.random.default_rng(seed), []
    for _ in range(trials):
        spoilt = {row["id"]: plant(row["transcription"].split(), tokens, rng) for row in rows}
        suspects = run([row | {"transcription": " ".join(spoilt[row["id"]][0])} for row in rows]).suspects
        top = [(suspect.line.text.name, suspect.position) for suspect in suspects[: len(tokens) // 20]]
        outcomes += found_kinds({line: planted for line, (_, planted) in spoilt.items()}, top)
    print(f"{name}: {len(rows)} real lines, {len(tokens)} symbols of {len(set(tokens))} kinds, {trials} trials")
    print_findings([vars(row) for row in run(rows).table], outcomes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--quick", action="store_true", help="1,000 digits and one trial")
    parser.add_argument("--digits", type=int, default=6500)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", nargs="+", choices=[*SETTINGS, "real"])
    options = parser.parse_args()
    digits, trials = (1000, 1) if options.quick else (options.digits, 10)
    for name in options.only or (["plain"] if options.quick else SETTINGS):
        if name in SETTINGS:
            run_digits(options.data, digits, SETTINGS[name], options.seed)
    if options.only and "real" not in options.only:
        return
    lines = options.data / "copiale/lines"
    run_real([lines / "test"], "Copiale, test", trials, options.seed)
    run_real([lines / "train", lines / "test"], "Copiale, all", trials, options.seed)
    run_real([options.data / "other-scripts/borg/lines"], "Borg", trials, options.seed)


if __name__ == "__main__":
    main()
