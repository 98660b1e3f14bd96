"""Build the synthetic datasets, each as one config of a Parquet dataset."""

import argparse
from pathlib import Path

from copiale_hf.cli.main import main
from copiale_hf.data.recipes import RECIPES

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to `copiale dataset build`.")
    parser.add_argument("output", type=Path)
    parser.add_argument("names", nargs="*", default=list(RECIPES), help=f"default: {', '.join(RECIPES)}")
    options, others = parser.parse_known_args()
    main(["dataset", "build", *options.names, "--output", str(options.output), *others])
