"""Pack the labelled real lines of the research data as one Parquet dataset."""

import argparse
from pathlib import Path

from copiale_hf.data.converting import convert_dataset
from copiale_hf.errors import CopialeError

SOURCES = {"copiale": "copiale/lines", "copiale-text": "copiale/text", "borg": "other-scripts/borg/lines"}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    options = parser.parse_args()
    for config, source in SOURCES.items():
        try:
            filled = convert_dataset(options.data / source, options.output, config=config)
        except CopialeError as error:
            parser.exit(1, f"{error}\n")
        print(f"{config}:", ", ".join(f"{split} {counts['id']:,}" for split, counts in filled.items()))
