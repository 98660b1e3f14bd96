"""Closing the doors of Gradio that the demo does not use.

Gradio serves every upload to whoever names its path, relays public URLs, downloads a URL that is sent in place of an
upload whatever its size, and lets some routes skip the queue.
"""

import json
from typing import Any

from gradio_client.utils import is_http_url_like
from starlette.exceptions import HTTPException
from starlette.formparsers import MultiPartException
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .limits import REQUEST_MEGABYTES, UPLOAD_MEGABYTES

OPEN_ROUTES = {"app_id", "cancel", "heartbeat", "info", "queue", "reset", "startup-events", "upload", "upload_progress"}


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        _, is_api, rest = scope.get("path", "").partition("/gradio_api/")
        route = rest.partition("/")[0]
        try:
            if is_api and route not in OPEN_ROUTES:
                raise HTTPException(403, "The demo does not serve this address.")
            # Gradio caps each file of an upload, but not their sum.
            receive = _capped(receive, UPLOAD_MEGABYTES if route == "upload" else REQUEST_MEGABYTES)
            if route == "upload":
                receive = _unbroken(receive)
            if route == "queue" and scope["method"] == "POST":
                receive = await _without_urls(Request(scope, receive))
        except MultiPartException as excess:
            await JSONResponse({"detail": excess.message}, 413)(scope, receive, send)
        except HTTPException as refusal:
            await JSONResponse({"detail": refusal.detail}, refusal.status_code)(scope, receive, send)
        else:
            await self.app(scope, receive, send)


def _capped(receive: Receive, megabytes: int) -> Receive:
    """On this exception, and no other, Gradio deletes what it has stored of an upload."""
    room = megabytes * 2**20 + 4096  # and the envelope of a form

    async def counted() -> Message:
        nonlocal room
        message = await receive()
        room -= len(message.get("body", b""))
        if room < 0:
            raise MultiPartException(f"This is past the maximum allowed size of {megabytes} MB.")
        return message

    return counted


def _unbroken(receive: Receive) -> Receive:
    """So that half an upload is not left behind either."""

    async def checked() -> Message:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise MultiPartException("The upload was broken off.")
        return message

    return checked


async def _without_urls(request: Request) -> Receive:
    """Reads the body, and so must offer it again."""
    body = await request.body()
    try:
        json.loads(body, object_hook=_refuse_url)
    except ValueError as error:
        raise HTTPException(400, "The request is not JSON.") from error
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return unread.pop() if unread else await request.receive()

    return replay


def _refuse_url(fields: dict[str, Any]) -> None:
    if is_http_url_like(fields.get("path")):
        raise HTTPException(403, "Upload the file itself: the demo fetches no address.")
