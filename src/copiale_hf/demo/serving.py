"""Starting and stopping the server."""

import os
import signal
from tempfile import TemporaryDirectory
from threading import Thread

import gradio as gr
from starlette.middleware import Middleware

from ..errors import OptionError
from ..reading.line_readers import METHODS
from ..solver.solving import solve
from . import examples, limits, shelf
from .gate import Gate
from .lines import reader
from .page import build_page, head, theme
from .panels import STATIC
from .read.desk import Desk


def serve(host: str | None = None, port: int | None = None) -> None:
    """Until Ctrl-C or SIGTERM. By default Gradio chooses the address: from its variables, or else on loopback."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Gradio's usual folder is shared with every other app on the machine, and outlives them.
    with TemporaryDirectory(prefix="copiale-demo-") as folder:
        os.environ["GRADIO_TEMP_DIR"] = os.path.realpath(folder)
        for method in METHODS:
            reader(method)
        page = build_page()
        try:
            _launch(page, host, port)
        except OSError as error:
            raise OptionError("the demo cannot listen there: the port is taken, or the host is not this one") from error
        print(f"The demo is at {page.local_url} (Ctrl-C stops it)", flush=True)
        Thread(target=_warm_up, daemon=True).start()
        page.block_thread()


def _launch(page: gr.Blocks, host: str | None, port: int | None) -> None:
    page.launch(
        server_name=host,
        server_port=port,
        theme=theme(),
        head=head(),
        favicon_path=STATIC / "icon.svg",
        app_kwargs={"middleware": [Middleware(Gate)], "routes": [shelf.ROUTE]},
        max_file_size=f"{limits.UPLOAD_MEGABYTES}mb",
        state_session_capacity=limits.VISITORS,
        footer_links=[],
        share=False,
        ssr_mode=False,
        mcp_server=False,
        run_history=False,
        enable_monitoring=False,
        prevent_thread_lock=True,
        quiet=True,
    )


def _warm_up() -> None:
    """Compile the kernels and build the tables while the first visitor is still looking around."""
    Desk(*examples.line_scan()).close()
    for cipher in (examples.numbers_cipher(), examples.digits_cipher()):  # Unbroken digits have kernels of their own.
        solve(cipher, seconds=2, threads=1).render()
