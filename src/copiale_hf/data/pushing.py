"""Uploading a dataset to the Hub."""

from pathlib import Path

from huggingface_hub import HfApi
from huggingface_hub.errors import HFValidationError, OfflineModeIsEnabled
from huggingface_hub.utils import httpx

from ..errors import InputError, OptionError
from .card import DatasetCard


def push_dataset(folder: Path, repo_id: str, public: bool = False) -> tuple[str, bool]:
    """Upload the card and its configs' shards in one commit; return the address and whether it is private.

    Shards that a rebuild left over on the Hub are deleted. No other file of the folder leaves the machine.
    """
    shards = [f"{config}/*.parquet" for config in DatasetCard.read(folder).configs]
    api = HfApi()
    try:
        address = api.create_repo(repo_id, repo_type="dataset", private=not public, exist_ok=True)
        private = bool(api.dataset_info(address.repo_id).private)
        if not private and not public:
            raise OptionError(f"{repo_id}: this dataset is public; pass --public to upload to it all the same")
        api.upload_folder(
            repo_id=address.repo_id,
            repo_type="dataset",
            folder_path=folder,
            allow_patterns=["README.md", *shards],
            delete_patterns=shards,
            commit_message="Upload the dataset",
        )
    except (httpx.HTTPError, HFValidationError, OfflineModeIsEnabled) as error:
        reason = " ".join(str(error).split())
        raise InputError(f"{repo_id}: the upload failed ({reason})") from error
    return str(address), private
