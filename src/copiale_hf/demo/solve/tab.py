"""The components of the tab that breaks a cipher, and what each event does."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import gradio as gr

from ...ciphers import load_transcription
from ...errors import CopialeError
from ...solver.decryption import decrypt
from .. import examples
from ..limits import IDLE_SECONDS
from ..panels import Updates, explained, listening, panel, render, still_there
from . import views
from .form import Form
from .search import Job, Search, parse_cipher
from .visit import Visit


def build() -> None:
    held = gr.State(Visit(), time_to_live=IDLE_SECONDS)
    form = Form()
    notice = panel("solve-notice")
    result = panel("solution", render("solve/welcome"), events=("halt", "again", "test", "mend"))
    checks = panel("checks", events=("halt", "accept"))

    def watch(visit: Visit, job: Job) -> Iterator[Updates]:
        search = Search(job)
        try:
            for has_ended in visit.watch(search):
                if has_ended:
                    visit.solved = search
                yield {held: visit, result: views.result(search) if has_ended else views.live(search), checks: ""}
        except CopialeError:
            yield {result: views.result(visit.solved) if visit.solved else render("solve/welcome")}
            raise

    def start(visit: Visit, *values: Any) -> Iterator[Updates]:
        yield from watch(visit, form.job(*values))

    def example(label: str, visit: Visit) -> Iterator[Updates]:
        values = form.defaults(examples.CIPHERS[label]())
        yield dict(zip(form.fields, values, strict=True))
        yield from start(visit, *values)

    def again(visit: Visit, event: gr.EventData, *options: Any) -> Iterator[Updates]:
        """The cipher is the one that the key belongs to, whatever has been typed since."""
        earlier = still_there(visit.solved)
        job = form.job(earlier.job.cipher.source, *options)
        locks = views.locks(earlier.solution, event.fields)
        yield from watch(visit, replace(job, locks=locks, seed=earlier.job.seed + 1))

    def test(visit: Visit) -> Iterator[Updates]:
        search = Search(replace(still_there(visit.solved).job, controls=True))
        for has_ended in visit.watch(search):
            yield {held: visit, checks: views.controls(search) if has_ended else render("solve/testing")}

    def mend(visit: Visit) -> Updates:
        search = still_there(visit.solved)
        visit.abandon()
        search.repair = decrypt(search.job.cipher, search.solution.cipher_key, search.solution.language, repair=True)
        return {held: visit, checks: views.repair(search)}

    def accept(visit: Visit, event: gr.EventData) -> Iterator[Updates]:
        earlier = still_there(visit.solved)
        repair = still_there(earlier.repair)
        text = repair.corrected(each for at, each in enumerate(repair.changes) if f"change-{at}" in event.fields)
        yield {form.text: text}
        yield from watch(visit, replace(earlier.job, cipher=parse_cipher(text, earlier.job.cipher.division)))

    def load(file: Mapping[str, str]) -> Updates:
        return {form.text: parse_cipher(load_transcription(file["path"]).source, "auto").source}

    outputs = [notice, held, result, checks, *form.fields]
    queue: dict[str, Any] = {"outputs": outputs, "concurrency_id": "search", "show_progress_on": result}
    form.start.click(explained(notice, start), [held, *form.fields], **listening("solve", **queue))
    for label, button in form.examples.items():
        button.click(explained(notice, partial(example, label)), held, **listening(**queue))
    result.again(explained(notice, again), [held, *form.fields[1:]], **listening(**queue))
    checks.accept(explained(notice, accept), held, **listening(**queue))
    checking: dict[str, Any] = queue | {"show_progress_on": checks}
    result.test(explained(notice, test), held, **listening(**checking))
    result.mend(explained(notice, mend), held, **listening(**checking))
    for source in (result, checks):
        source.halt(Visit.stop, held, **listening(concurrency_limit=None))
    loading = listening(preprocess=False, show_progress_on=form.text)
    form.upload.upload(explained(notice, load), form.upload, [notice, form.text], **loading)
