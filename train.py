"""`accelerate launch train.py [RECIPE] [SETTING=VALUE]...`: the same as `copiale train`."""

import sys

from copiale_hf.cli.main import main

if __name__ == "__main__":
    main(["train", *sys.argv[1:]])
