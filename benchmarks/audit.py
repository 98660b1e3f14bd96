"""How many planted errors `copiale audit` finds, on composed digits and on real lines."""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
from common import table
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
KINDS = ("all", "wrong", "dropped", "doubled")

# A planted error: its kind, and the positions at which a suspect counts as having found it.
Planted = tuple[str, range]


@dataclass(frozen=True)
class Setting:
    name: str
    marked: bool = True  # also the crops that have a dot or a dash
    spacing: tuple[float, float] = (0, 0.5)  # the range of a line's gaps, in x-heights
    aged: bool = False
    parts: int = 1  # folios that share no crop


SETTINGS = {
    "all": Setting("all crops"),
    "plain": Setting("only the crops without a dot or dash", marked=False),
    "crowded": Setting("so close that some overprint", spacing=(-0.1, 0.15)),
    "unseen": Setting("each crop on one folio only, folio left out", parts=FOLIOS),
    "aged": Setting("another pen and other damage in each line", aged=True),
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
        hand = replace(Hand.random(rng), spacing=rng.uniform(*setting.spacing))
        line = bend(generators[folio % setting.parts].compose(truth, hand, rng), rng)
        name = f"{folio}r-{number}"
        Image.fromarray(scan(line.field, setting, rng)).save(folder / f"{name}.png", compress_level=1)
        tokens, planted[name] = plant(truth, alphabet, rng)
        rows.append({"file_name": f"{name}.png", "transcription": " ".join(tokens)})
    (folder / "metadata.jsonl").write_text("\n".join(map(json.dumps, rows)), "utf-8")
    return planted


def found_kinds(planted: dict[str, list[Planted]], suspects: list[tuple[str, int]]) -> list[tuple[str, bool]]:
    """Each suspect accounts for one error at most. Errors that allow only one position choose first."""
    unused, outcomes = list(suspects), []
    for line, errors in planted.items():
        for kind, positions in sorted(errors, key=lambda error: len(error[1])):
            match = next(((line, position) for position in positions if (line, position) in unused), None)
            outcomes.append((kind, match is not None))
            if match:
                unused.remove(match)
    return outcomes


def percent(share: float | None) -> str:
    return "n/a" if share is None else f"{share:.1%}"


def recall(outcomes: list[tuple[str, bool]]) -> list[str]:
    found = [[is_found for each, is_found in outcomes if kind in (each, "all")] for kind in KINDS]
    return [f"{np.mean(found[0]):.1%} of {len(found[0])}", *(f"{sum(each)} of {len(each)}" for each in found[1:])]


def run_digits(data: Path, digits: int, setting: Setting, seed: int) -> tuple[list[dict], list[str]]:
    """The agreement table, and a row of results."""
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        planted = compose_digits(data / "other-scripts/digits/glyphs", folder, digits, setting, seed)
        command = [sys.executable, "-m", "copiale_hf", "audit", scratch, "--format", "json"]
        command += ["--sheets", str(folder / "sheets.html"), "--leave-out", "folio" if setting.parts > 1 else "line"]
        before = os.times()
        report = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
        _, _, user, system, wall = np.subtract(os.times(), before)
    top = [(suspect["line"], suspect["position"]) for suspect in report["suspects"][: digits // 20]]
    agreement = percent(report["table"][4 if setting.parts > 1 else 0]["agreement"])
    found = recall(found_kinds(planted, top))
    return report["table"], [setting.name, str(seed), agreement, *found, f"{wall:.0f}", f"{user + system:.0f}"]


def run_real(folders: list[Path], name: str, trials: int, seed: int) -> list[object]:
    """The agreement is for the transcription as it is; errors are then planted in it, anew for each trial."""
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
    agreements = run(rows).table
    figures = percent(agreements[0].agreement), percent(agreements[-1].agreement), *recall(outcomes)
    return [name, len(rows), len(tokens), len(set(tokens)), *figures]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--digits", type=int, default=6500)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1])
    parser.add_argument("--trials", type=int, default=6, help="of planting errors in the real lines")
    parser.add_argument("--only", nargs="+", choices=[*SETTINGS, "real"], default=["all", "real"])
    options = parser.parse_args()
    settings = [SETTINGS[name] for name in options.only if name in SETTINGS]
    runs = [run_digits(options.data, options.digits, setting, seed) for setting in settings for seed in options.seeds]
    if runs:
        first = [(row["evaluation"], f"{row['glyphs']:,}", percent(row["agreement"])) for row in runs[0][0]]
        table(f"Agreement: {settings[0].name}", ("evaluation", "glyphs", "agreement"), first)
        header = ("digits", "seed", "agreement", "errors in the top 5%", *KINDS[1:], "wall s", "CPU s")
        table(f"{options.digits:,} composed digits", header, [row for _, row in runs])
    if "real" in options.only:
        copiale = options.data / "copiale/lines"
        sets = {"Copiale": [copiale / "train", copiale / "test"], "Borg": [options.data / "other-scripts/borg/lines"]}
        header = ("script", "lines", "symbols", "kinds", "agreement", "without rare symbols", "errors in the top 5%")
        rows = [run_real(folders, name, options.trials, options.seeds[0]) for name, folders in sets.items()]
        table("Real lines", (*header, *KINDS[1:]), rows)


if __name__ == "__main__":
    main()
