"""Run a recipe from start to finish, or on from its last checkpoint."""

import atexit
import gc
import logging
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

import cv2
import torch
from torch.utils.tensorboard import SummaryWriter
from transformers import TrainingArguments
from transformers.integrations import TensorBoardCallback

from ..errors import OptionError
from ..models.loading import no_progress_bars
from . import run_folder
from .building import Start
from .mistakes import Mistakes
from .preparing import RecipeData
from .recipe import Recipe
from .tasks import TASKS, Seq2SeqTask
from .trainer import Batches, RecipeTrainer

logger = logging.getLogger(__name__)

MOST_WORKERS = 12
PLATEAU = {"factor": 0.1, "patience": 5, "mode": "min"}


def train(recipe: Recipe) -> Path:
    """Returns the run's folder, which holds the best model."""
    run_folder.refuse_other_run(recipe)
    arguments = _arguments(recipe)
    if arguments.world_size > 1:
        atexit.register(_leave_process_group)
    start = Start(recipe)
    data = RecipeData(recipe, start.vocabulary)
    model, processor = start.build()
    if recipe.model == "crnn" and "key" not in recipe.config:
        model.config.key = data.key(model.config.key)
    task = TASKS[recipe.model](model, processor, recipe.stretch, recipe.clutter)
    examples, validation = data.prepare(task)
    facts = {
        "data_revisions": data.revisions,
        "generator_files": data.generator_files,
        "processes": arguments.world_size,
    }
    run_folder.refuse_other_run(recipe, **facts)
    if recipe.mistakes_of and isinstance(task, Seq2SeqTask):
        task.spoil = Mistakes.of(recipe.mistakes_of, data.opened)
    checkpoint = run_folder.last_checkpoint(recipe.folder)
    finished = checkpoint is not None and (run_folder.read_record(recipe.folder) or {}).get("finished")
    with _quiet(arguments.dataloader_num_workers):
        with arguments.main_process_first(local=False):
            if arguments.should_save and checkpoint is None:
                run_folder.write_record(recipe, left_out=data.left_out, **facts)
                run_folder.save_best(recipe.folder, model, processor)
            if arguments.should_save:
                shutil.rmtree(recipe.folder / run_folder.STAGING, ignore_errors=True)
        if checkpoint:
            logger.warning("%s: %s", recipe.folder, "already finished" if finished else f"resuming {checkpoint.name}")
        if not finished:
            logs = [TensorBoardCallback(SummaryWriter(recipe.folder / "logs"))] if arguments.should_save else []
            batches = Batches(examples, task, recipe, arguments.world_size)
            trainer = RecipeTrainer(
                recipe, task, validation, model=model, args=arguments, train_dataset=batches, callbacks=logs
            )
            trainer.train(resume_from_checkpoint=str(checkpoint) if checkpoint else None)
    if arguments.should_save and not finished:
        run_folder.write_record(recipe, finished=True)
    return recipe.folder


def _leave_process_group() -> None:
    """A communication thread that outlives the interpreter aborts the process."""
    # The trainer's reference cycles would keep the group, and so its threads, alive.
    gc.collect()
    if torch.distributed.is_initialized():
        torch.distributed.destroy_process_group()


def _arguments(recipe: Recipe) -> TrainingArguments:
    on_gpu = torch.cuda.is_available() and os.environ.get("ACCELERATE_USE_CPU", "").lower() != "true"
    # On a GPU these small models wait for kernel launches, not for arithmetic.
    fastest = "bf16" if not on_gpu and _cpu_has_bf16() else "fp32"
    precision = fastest if recipe.precision == "auto" else recipe.precision
    if not on_gpu and precision not in ("fp32", fastest):
        raise OptionError(f"precision: this processor cannot train in {precision}; choose fp32 or auto")
    cores = torch.get_num_threads() if not on_gpu else (os.cpu_count() or 1) // torch.cuda.device_count()
    workers = min(MOST_WORKERS, cores - 1 if on_gpu else cores // 2) if recipe.workers is None else recipe.workers
    plateau = recipe.schedule == "plateau"
    return TrainingArguments(
        output_dir=str(recipe.folder),
        use_cpu=not on_gpu,
        bf16=precision == "bf16",
        fp16=precision == "fp16",
        max_steps=recipe.steps,
        per_device_train_batch_size=1,
        train_sampling_strategy="sequential",
        learning_rate=recipe.learning_rate,
        weight_decay=recipe.weight_decay,
        max_grad_norm=recipe.max_grad_norm,
        lr_scheduler_type="reduce_lr_on_plateau" if plateau else "linear",
        lr_scheduler_kwargs=PLATEAU if plateau else {},
        warmup_steps=0 if plateau else min(100, recipe.steps // 10),
        eval_strategy="steps",
        eval_steps=min(recipe.eval_steps, recipe.steps),
        save_steps=recipe.eval_steps,
        logging_steps=min(100, recipe.eval_steps),
        metric_for_best_model="error",
        greater_is_better=False,
        seed=recipe.seed,
        dataloader_num_workers=workers,
        dataloader_prefetch_factor=4 if workers else None,
        # A forked worker need not import torch again, and runs from a script that has no main guard.
        dataloader_multiprocessing_context="fork" if workers and sys.platform == "linux" else None,
        dataloader_pin_memory=on_gpu,
        remove_unused_columns=False,
        ddp_find_unused_parameters=False,
        disable_tqdm=not sys.stderr.isatty(),
        report_to=[],
        use_cache=True,
    )


def _cpu_has_bf16() -> bool:
    capabilities = torch.cpu.get_capabilities()
    return bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))


@contextmanager
def _quiet(workers: int) -> Iterator[None]:
    """Progress goes to standard error, and threads do not fight the workers for cores."""
    threads, image_threads = torch.get_num_threads(), cv2.getNumThreads()
    torch.set_num_threads(max(1, threads - workers))
    cv2.setNumThreads(0)
    try:
        with no_progress_bars(), redirect_stdout(sys.stderr):
            yield
    finally:
        torch.set_num_threads(threads)
        cv2.setNumThreads(image_threads)
