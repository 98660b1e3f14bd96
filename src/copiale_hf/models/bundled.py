"""The shipped models as complete folders, with the code that lets transformers load them alone."""

import hashlib
import shutil
import tempfile
from pathlib import Path

from huggingface_hub import cached_assets_path

from ..errors import OptionError
from . import KINDS
from .exporting import export_code
from .loading import SHIPPED


def bundled_path(name: str) -> str:
    """The folder of `copiale-crnn`, `copiale-seq2seq` or `copiale-did`, in the Hugging Face assets cache."""
    if name not in KINDS:
        raise OptionError(f"no shipped model {name!r}; choose from {', '.join(KINDS)}")
    cache = cached_assets_path("copiale-hf", "models", name)
    with tempfile.TemporaryDirectory(dir=cache) as scratch:
        staged = Path(scratch) / name
        shutil.copytree(SHIPPED / name, staged, copy_function=shutil.copyfile)
        for part in KINDS[name]:
            export_code(part, staged)
        # Named for its content, so that another release never finds this one's files.
        version = _digest(staged)
        folder = cache / version / name
        if folder.exists() and _digest(folder) != version:
            shutil.rmtree(folder)
        folder.parent.mkdir(exist_ok=True)
        try:
            staged.rename(folder)
        except OSError:
            if not folder.is_dir():
                raise
    return str(folder)


def _digest(folder: Path) -> str:
    digest = hashlib.sha256()
    for file in sorted(folder.rglob("*.*")):
        if file.suffix in (".json", ".py", ".safetensors"):
            digest.update(bytes(file.relative_to(folder)) + file.read_bytes())
    return digest.hexdigest()[:16]
