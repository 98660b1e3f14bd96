"""`copiale demo`"""

from typing import Annotated

import typer

lazy from ..demo.serving import serve


def command(
    host: Annotated[str, typer.Option(help="The address to listen on. 0.0.0.0 lets other machines in.")] = "127.0.0.1",
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="Default: the first free one from 7860.")] = None,
) -> None:
    """Serve the demo to your browser: read a manuscript, break a cipher, encipher a text."""
    serve(host, port)
