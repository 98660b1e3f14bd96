"""Opening a shipped model, a folder or a Hub id."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from transformers import AutoModel, AutoProcessor, PreTrainedConfig
from transformers.utils import logging

from ..errors import CopialeError, InputError
from ..files import ASSETS, StrPath
from . import KINDS

SHIPPED = ASSETS / "models"


def locate(source: StrPath) -> str:
    """The names in KINDS are the shipped models, unless a folder has the name."""
    return str(SHIPPED / source if source in KINDS and not Path(source).is_dir() else source)


def model_kind(source: StrPath) -> str:
    """The `model_type` of a saved model."""
    try:
        config, _ = PreTrainedConfig.get_config_dict(locate(source))
    except (OSError, ValueError) as error:
        raise InputError(f"{source}: neither a model folder nor a model that can be reached on the Hub") from error
    if "model_type" not in config:
        raise InputError(f"{source}: no model here: config.json is missing or names no model_type")
    return config["model_type"]


def load_model(source: StrPath, kind: str | None = None, trust_remote_code: bool = False) -> tuple[Any, Any]:
    """The model, in evaluation mode, and its processor. Its own code runs only with `trust_remote_code`."""
    found = model_kind(source)
    if found not in KINDS and not trust_remote_code or (found in KINDS and kind not in (None, found)):
        raise InputError(f"{source}: this is a {found} model, not a {kind or ' or '.join(KINDS)} model")
    model_class, processor_class = KINDS[found][1:] if found in KINDS else (AutoModel, AutoProcessor)
    options: Any = {"pretrained_model_name_or_path": locate(source), "trust_remote_code": trust_remote_code}
    try:
        with no_progress_bars():
            model = model_class.from_pretrained(**options, use_safetensors=True)
        return model, processor_class.from_pretrained(**options)
    except CopialeError:
        raise
    except (OSError, TypeError, ValueError, RuntimeError, SafetensorError) as error:
        raise InputError(f"{source}: the model cannot be loaded: {str(error).splitlines()[0]}") from error


@contextmanager
def no_progress_bars() -> Iterator[None]:
    """transformers draws a bar even for the instant that these weights take to load or save."""
    previous = logging.set_tqdm_hook(lambda bar, args, kwargs: bar(*args, **kwargs | {"disable": "desc" in kwargs}))
    try:
        yield
    finally:
        logging.set_tqdm_hook(previous)
