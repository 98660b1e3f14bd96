"""Reading users' text files, and writing outputs that are never left half-written."""

import os
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import InputError, LimitError, OptionError

ASSETS = Path(__file__).parent / "assets"
MAX_TEXT_BYTES = 200_000_000

StrPath = str | os.PathLike[str]


def read_text(path: StrPath, max_bytes: int = MAX_TEXT_BYTES) -> str:
    """The file's UTF-8 text in NFC, with `\\n` line ends and no byte-order mark."""
    try:
        if Path(path).stat().st_size > max_bytes:
            raise LimitError(f"{path}: larger than the limit of {max_bytes:,} bytes")
        text = Path(path).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8 text (byte {error.start}); save it as UTF-8") from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    if text.count("\0") > len(text) // 100:
        raise InputError(f"{path}: not UTF-8 text (it holds NUL bytes); save it as UTF-8")
    return unicodedata.normalize("NFC", text)


def refuse_overwriting(output: StrPath | None, inputs: Iterable[StrPath | None]) -> None:
    """Raise if `output` is one of the files being read."""
    if output is None or not Path(output).exists():
        return
    for source in inputs:
        if source is not None and Path(source).exists() and Path(output).samefile(source):
            raise OptionError(f"{output}: this is an input; name another file for the output")


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[StrPath | None]) -> None:
    """Raise, before any work is done, unless each output is a file of its own and no input."""
    named = [path for path in outputs if path]
    if len({path.resolve() for path in named}) < len(named):
        raise OptionError("two outputs name the same file")
    sources = list(inputs) if named else []
    for path in named:
        if path.is_dir():
            raise OptionError(f"{path}: this is a folder; name a file for the output")
        refuse_overwriting(path, sources)


def require_new_folder(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise OptionError(f"{folder}: already exists; name a new or empty folder")


def is_stream(path: Path) -> bool:
    return path.is_char_device() or path.is_fifo()


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` once the block has ended well."""
    if is_stream(Path(path)):
        yield Path(path)
        return
    target = Path(path).resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".{os.getpid()}.{target.name}")
    try:
        yield scratch
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: StrPath, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="")


def file_states(path: StrPath) -> list[tuple[str, int, int]]:
    """The name, size and time of a file or of those in a folder, by which a change is noticed."""
    files = sorted(Path(path).iterdir()) if Path(path).is_dir() else [Path(path)]
    return [(str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns) for file in files if file.is_file()]
