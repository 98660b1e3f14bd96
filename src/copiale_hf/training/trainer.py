"""`transformers.Trainer`, with validation by decoding and checkpoints that survive a kill."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from accelerate.utils import gather_object
from transformers import Trainer

from ..errors import InputError
from ..evaluation.metrics import ERROR_RATE, score
from ..files import write_text
from . import run_folder
from .optimizer import MuonWithAdamW
from .recipe import Recipe
from .sources import Example, Examples
from .tasks import Batch, Task

SAMPLES = 8
VALIDATION_BATCH = 16
MOST_EMPTY_BATCHES = 20


@dataclass(frozen=True)
class Batches(torch.utils.data.Dataset):
    """Each item is a whole batch, so the loader's own batch size is 1."""

    examples: Examples
    task: Task
    recipe: Recipe
    processes: int

    def __len__(self) -> int:
        return self.recipe.steps * self.processes

    def __getitem__(self, number: int) -> Batch:
        for attempt in range(MOST_EMPTY_BATCHES):
            if examples := self.examples.batch(number + attempt, self.recipe.batch_size):
                return self.task.collate(examples, np.random.default_rng([self.recipe.seed, number, 2]))
        raise InputError(f"{MOST_EMPTY_BATCHES} batches in a row had no row that can be trained on")


def only_item(items: list[Batch]) -> Batch:
    return items[0]


class RecipeTrainer(Trainer):
    def __init__(self, recipe: Recipe, task: Task, validation: Sequence[Example], **kwargs: Any) -> None:
        # Given the processor, Trainer would overwrite a decrypter's special tokens with those of its input.
        super().__init__(data_collator=only_item, eval_dataset=validation, **kwargs)
        self.recipe, self.task, self.validation = recipe, task, validation
        # The models average their own losses.
        self.model_accepts_loss_kwargs = False

    @property
    def bare_model(self) -> Any:
        return self.accelerator.unwrap_model(self.model)

    def create_optimizer(self, model: Any = None) -> torch.optim.Optimizer:
        if self.optimizer is None and self.recipe.optimizer == "muon":
            dtype = torch.bfloat16 if self.args.bf16 else torch.float32
            self.optimizer = MuonWithAdamW(self.bare_model, self.recipe.learning_rate, self.recipe.weight_decay, dtype)
        return super().create_optimizer(model)

    def training_step(self, *args: Any, **kwargs: Any) -> torch.Tensor:
        first, last = self.recipe.teacher_forcing
        self.bare_model.teacher_forcing = first + (last - first) * self.state.global_step / self.recipe.steps
        return super().training_step(*args, **kwargs)

    def evaluate(self, *_: Any, **__: Any) -> dict[str, float]:
        """Decode the validation lines, keep the model if it is the best so far, and stop when patience runs out."""
        pairs = gather_object(self._predict(self.validation[self.args.process_index :: self.args.world_size]))
        scores = score([pair["prediction"] for pair in pairs], [pair["reference"] for pair in pairs], self.task.label)
        error = scores[ERROR_RATE[self.task.label]]
        errors = [entry["eval_error"] for entry in self.state.log_history if "eval_error" in entry] + [error]
        metrics = {f"eval_{name}": value for name, value in (scores | {"error": error}).items()}
        self.log(dict(metrics))
        if self.recipe.patience and len(errors) - 1 - np.argmin(errors) >= self.recipe.patience:
            self.control.should_training_stop = self.control.should_save = True
        if self.args.should_save:
            self._record_samples(pairs[:SAMPLES])
            if error <= min(errors):
                run_folder.save_best(self.recipe.folder, self.bare_model, self.task.processor)
                run_folder.write_record(
                    self.recipe, validation={"step": self.state.global_step, "lines": len(pairs), **scores}
                )
        self.control = self.callback_handler.on_evaluate(self.args, self.state, self.control, metrics)
        return metrics

    def _predict(self, examples: Sequence[Example]) -> list[dict[str, str]]:
        model = self.bare_model.eval()
        batches = (examples[start : start + VALIDATION_BATCH] for start in range(0, len(examples), VALIDATION_BATCH))
        predictions = [text for batch in batches for text in self.task.predict(model, batch)]
        return [
            {"id": example.id, "reference": getattr(example, self.task.label), "prediction": prediction}
            for example, prediction in zip(examples, predictions, strict=True)
        ]

    def _record_samples(self, samples: list[dict[str, str]]) -> None:
        text = "".join(json.dumps(sample, ensure_ascii=False) + "\n" for sample in samples)
        write_text(self.recipe.folder / "logs" / f"samples-{self.state.global_step}.jsonl", text)
        for callback in self.callback_handler.callbacks:
            if writer := getattr(callback, "tb_writer", None):
                # Indented, so that TensorBoard shows the text instead of reading it as Markdown.
                writer.add_text("samples", "    " + text.replace("\n", "\n    "), self.state.global_step)

    def _determine_best_metric(self, metrics: Any, trial: Any) -> bool:
        # `evaluate` keeps the best model itself, so Trainer need not hold on to that step's checkpoint.
        return False

    def _get_output_dir(self, trial: Any = None) -> str:
        return str(self.recipe.folder / run_folder.STAGING)

    def _save_checkpoint(self, model: Any, trial: Any) -> None:
        super()._save_checkpoint(model, trial)
        self.accelerator.wait_for_everyone()
        if self.args.should_save:
            name = f"checkpoint-{self.state.global_step}"
            self.task.processor.save_pretrained(self.recipe.folder / run_folder.STAGING / name)
            run_folder.commit_checkpoint(self.recipe.folder, name)
        self.accelerator.wait_for_everyone()
