"""Any local folder, Parquet dataset or Hub id, as a `datasets` dataset with the four standard columns."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

from datasets import Dataset, Image
from huggingface_hub import HfApi

from ..files import StrPath
from .image_files import files_under
from .packed import Lines, features_of, hub_id, load_packed, naming
from .sources import is_packed, open_rows


def load_lines(
    source: StrPath,
    split: str | None = None,
    *,
    config: str | None = None,
    columns: Mapping[str, str] | None = None,
    streaming: bool = False,
    revision: str | None = None,
    images: Path | None = None,
    decode: bool = True,
) -> Lines:
    """One split: `id`, `image`, `transcription`, `plaintext` (None where lacking) and the source's other columns.

    `columns` maps our names to the source's. Without `split`: the only one, or else `test`.
    Images are Pillow's, or with `decode=False` as stored, for `images.row_image`.
    """
    if is_packed(source):
        lines = load_packed(source, split, config, columns, revision, streaming, decode)
    else:
        rows = list(open_rows(source, split, config=config, columns=columns, images=images))
        lines = Dataset.from_list(rows, features_of(rows[0])).cast_column("image", Image(decode=decode))
    return lines.to_iterable_dataset() if streaming and isinstance(lines, Dataset) else lines


def dataset_revision(source: StrPath, revision: str | None = None) -> str:
    """What identifies this state of the data: the Hub's commit, or a hash of the local files."""
    path = Path(source)
    with naming(source):
        if not path.exists():
            return str(HfApi().dataset_info(hub_id(source), revision=revision).sha)
        digest = hashlib.sha256()
        for file in files_under(path) if path.is_dir() else [path]:
            with file.open("rb") as content:
                digest.update(bytes(file.relative_to(path)) + hashlib.file_digest(content, "sha256").digest())
        return digest.hexdigest()
