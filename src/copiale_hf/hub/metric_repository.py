"""A metric as the Space that `evaluate.load("org/name")` reads, with the code that it needs beside it."""

import ast
import shutil
from pathlib import Path

from ..files import read_text, write_text
from .repository import PROJECT, Repository, render
lazy from ..evaluation.evaluate_module import LineMetric
lazy from ..models.exporting import export_code

METRICS = sorted(script.parent.name for script in (PROJECT / "metrics").glob("*/*.py"))
_PACKAGE_IMPORT = "from copiale_hf.evaluation import evaluate_module\n"


def stage_metric(metric: str, repo_id: str, folder: Path) -> Repository:
    repository = Repository("space", repo_id, folder, sdk="static")
    export_code(LineMetric, folder)
    script = read_text(PROJECT / "metrics" / metric / f"{metric}.py")
    siblings = [f"from .{module.stem} import __name__ as _\n" for module in sorted(folder.glob("*.py"))]
    imports = ["# evaluate fetches only the modules that this file names in this form.\n", *siblings]
    flat = script.replace(_PACKAGE_IMPORT, "".join([*imports, "from . import evaluate_module\n"]))
    write_text(folder / f"{repository.name}.py", flat)
    (definition,) = (node for node in ast.parse(script).body if isinstance(node, ast.ClassDef))
    about = {"repo_id": repo_id, "name": repository.name, "metric": metric, "summary": ast.get_docstring(definition)}
    write_text(folder / "README.md", render("metric.md", **about))
    write_text(folder / "index.html", render("metric.html", **about))
    shutil.copyfile(PROJECT / "LICENSE", folder / "LICENSE")
    return repository
