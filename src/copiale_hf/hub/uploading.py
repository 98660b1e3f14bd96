"""Everything that talks to the Hub."""

from collections.abc import Iterator
from contextlib import contextmanager

from huggingface_hub import HfApi, RepoUrl, get_token
from huggingface_hub.utils import httpx

from .. import __version__
from ..errors import CopialeError, OptionError
from .repository import Kind, Repository


class HubError(CopialeError):
    """The Hub refused a request, or could not be reached."""


def require_login(name: str) -> None:
    if get_token() is None:
        raise HubError(f"{name}: not logged in to the Hub; run `hf auth login` or set HF_TOKEN")
    with _naming(name, "the login could not be checked"):
        HfApi().whoami()


def open_repository(repo_id: str, kind: Kind, public: bool = False, sdk: str | None = None) -> RepoUrl:
    """Make sure that the repository exists and can be written to. A new one is private."""
    api = HfApi()
    with _naming(repo_id, f"the {kind} cannot be written to"):
        address = api.create_repo(repo_id, repo_type=kind, private=True, exist_ok=True, space_sdk=sdk)
        api.auth_check(address.repo_id, repo_type=kind, write=True)
        is_private = api.repo_info(address.repo_id, repo_type=kind).private
    if not is_private and not public:
        raise OptionError(f"{repo_id}: this {kind} is public, and only `copiale publish --public` uploads to it")
    return address


def upload(repository: Repository, public: bool = False) -> str:
    """Return the address. Files that the Hub has are not sent again, and nothing turns public until it is whole."""
    address, api = open_repository(repository.id, repository.kind, public, repository.sdk), HfApi()
    with _naming(repository.id, "the upload failed"):
        api.upload_folder(
            repo_id=address.repo_id,
            repo_type=repository.kind,
            folder_path=repository.folder,
            allow_patterns=list(repository.patterns),
            delete_patterns=list(repository.replaces) or None,
            commit_message=f"Upload with copiale-hf {__version__}",
        )
        if public:
            api.update_repo_settings(address.repo_id, repo_type=repository.kind, private=False)
    return f"{address} ({'public' if public else 'private'})"


@contextmanager
def _naming(name: str, failure: str) -> Iterator[None]:
    try:
        yield
    # The client raises ValueError for a bad id or card, and RuntimeError when a large file's transfer breaks.
    except (httpx.HTTPError, OSError, ValueError, RuntimeError) as error:
        raise HubError(f"{name}: {failure} ({' '.join(str(error).split())})") from error
