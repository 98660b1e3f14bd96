"""Finding a language model by its code or path."""

from functools import lru_cache
from pathlib import Path

from ..errors import InputError
from ..files import StrPath
from .building import build_language
from .corpus import read_works, text_files
from .model import NgramModel
from .profiles import LANGUAGES_FOLDER
from .smoothing import DEFAULT_SMOOTHING
from .storage import read_language

SHIPPED_LANGUAGES = ("de", "it", "la", "fr", "es", "en")


def load_language(name_or_path: StrPath, spaced: bool, smoothing: str | None = None) -> NgramModel:
    """A shipped model, a file from `copiale lm`, or a model counted now from a `.txt` file or a folder of them.

    The result is cached until a file changes.
    """
    path = Path(name_or_path)
    if isinstance(name_or_path, str) and name_or_path.lower() in SHIPPED_LANGUAGES:
        path = LANGUAGES_FOLDER / f"{name_or_path.lower()}.npz"
    elif name_or_path == "" or not path.exists():
        raise InputError(f"{name_or_path}: neither a shipped language ({', '.join(SHIPPED_LANGUAGES)}) nor a file")
    versions = tuple((file, file.stat().st_mtime_ns, file.stat().st_ino) for file in text_files([path]))
    return _load(path, versions, spaced, smoothing)


@lru_cache(maxsize=32)
def _load(path: Path, versions: tuple[tuple[Path, int, int], ...], spaced: bool, smoothing: str | None) -> NgramModel:
    if not path.is_dir() and path.suffix.lower() != ".txt":
        return read_language(path, spaced, smoothing)
    del versions  # only part of the cache's key
    texts = read_works([path])
    try:
        return build_language(texts, spaced=spaced, smoothing=smoothing or DEFAULT_SMOOTHING)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
