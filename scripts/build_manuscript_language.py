"""Rebuild the German model that reading with the Copiale key uses: the corpus, with the manuscript's own spelling."""

import argparse
import json
import re
from pathlib import Path

from copiale_hf.files import ASSETS, read_text
from copiale_hf.language import build_language, load_profile, read_corpus, save_language

MANUSCRIPT_WEIGHT = 100
"""Gave the lowest perplexity on the manuscript's validation lines, among 30, 100 and 300."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    data = parser.parse_args().data
    rows = map(json.loads, read_text(data / "copiale/text/train.jsonl").splitlines())
    lines = [re.sub(r"\*[^*]+\*", " ", row["plaintext"]) for row in rows if not row["catchword"]]
    # A line that opens with a quotation mark goes on with the word that the line before broke off.
    manuscript = " ".join(lines).replace(' " ', "")
    texts = [*read_corpus([data / "corpora/de"])["train"], (manuscript, MANUSCRIPT_WEIGHT)]
    save_language(ASSETS / "languages/de-copiale.npz", build_language(texts, load_profile("de"), spaced=True))


if __name__ == "__main__":
    main()
