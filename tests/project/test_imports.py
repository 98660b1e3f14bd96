import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import copiale_hf

PACKAGE = Path(copiale_hf.__file__).parent
WITHOUT_TORCH = ["errors", "files", "ciphers", "language", "solver", "imaging", "synthesis", "audit"]
LAYERS = [*WITHOUT_TORCH, "models", "reading", "data", "evaluation", "training", "hub", "demo", "cli", "__main__"]


def imports(file):
    package = ".".join(file.relative_to(PACKAGE.parent).parts[:-1])
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from ([*module.split("."), alias.name] for alias in node.names)


def test_imports_go_one_way():
    faults = []
    for file in set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"}:
        layer = file.relative_to(PACKAGE).parts[0].removesuffix(".py")
        allowed = {"__version__", *LAYERS[: LAYERS.index(layer) + 1]}
        for name in imports(file):
            is_upward = name[0] == "copiale_hf" and name[1] not in allowed
            if is_upward or (layer in WITHOUT_TORCH and name[0] in ("torch", "transformers")):
                faults.append(f"{file.relative_to(PACKAGE)} imports {'.'.join(name)}")
    assert not faults


def test_help_and_the_solver_load_no_heavy_library():
    script = """
import sys, copiale_hf.cli.main
assert not {"numpy", "numba", "torch", "rich"} & sys.modules.keys(), sys.modules.keys()
copiale_hf.solve, copiale_hf.decrypt
assert not {"torch", "transformers", "cv2"} & sys.modules.keys(), sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], check=True)
