"""What the three models share: initialisation, saving, and refusing the wrong checkpoint."""

from typing import Any

import torch
from torch import nn
from transformers import PreTrainedConfig, PreTrainedModel
from transformers import initialization as init

from ..errors import InputError
from .configuration_copiale import FORMAT_VERSION
from .exporting import SavesItsCode, remote_name

_HUB_OPTIONS = ("cache_dir", "force_download", "local_files_only", "revision", "subfolder", "token")


class CopialePreTrainedModel(SavesItsCode, PreTrainedModel):
    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, nn.Conv2d | nn.Linear):
            init.kaiming_uniform_(module.weight, a=1 if isinstance(module, nn.Linear) else 0)
            if module.bias is not None:
                init.zeros_(module.bias)
        elif isinstance(module, nn.Embedding):
            init.normal_(module.weight)
        elif isinstance(module, nn.LSTM):
            for weight in module.parameters():
                init.uniform_(weight, -(module.hidden_size**-0.5), module.hidden_size**-0.5)
        else:
            super()._init_weights(module)

    def declare_code(self) -> None:
        self.config.auto_map = {"AutoConfig": remote_name(type(self.config)), "AutoModel": remote_name(type(self))}

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, *args: Any, **kwargs: Any) -> Any:
        source = pretrained_model_name_or_path
        saved, _ = PreTrainedConfig.get_config_dict(source, **{k: kwargs[k] for k in _HUB_OPTIONS if k in kwargs})
        found, wanted = saved.get("model_type"), cls.config_class.model_type  # type: ignore[union-attr]
        if found != wanted:
            raise InputError(f"{source}: this is {f'a {found} model' if found else 'no model'}, not a {wanted} model")
        if saved.get("format_version", 0) > FORMAT_VERSION:
            raise InputError(f"{source}: saved by a newer release of copiale-hf; upgrade to open it")
        wants_report = kwargs.pop("output_loading_info", False)
        loaded: Any = super().from_pretrained(source, *args, output_loading_info=True, **kwargs)
        model, report = loaded
        if report["missing_keys"]:
            raise InputError(f"{source}: its weights lack {min(report['missing_keys'])}, which a {wanted} model needs")
        return (model, report) if wants_report else model
