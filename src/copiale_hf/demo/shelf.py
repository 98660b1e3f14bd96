"""One visitor's downloads, under an address that only they are told. Each is made when it is fetched."""

import mimetypes
import secrets
from collections.abc import Callable
from threading import Lock
from urllib.parse import quote
from weakref import WeakValueDictionary

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

_shelves: WeakValueDictionary[str, Shelf] = WeakValueDictionary()


class Shelf:
    def __init__(self) -> None:
        self._token = secrets.token_urlsafe()
        self._makers: dict[str, Callable[[], str | bytes]] = {}
        self._busy = Lock()
        _shelves[self._token] = self

    def offer(self, name: str, make: Callable[[], str | bytes]) -> str:
        """The link to it, relative to the page."""
        self._makers[name] = make
        return f"shelf/{self._token}/{quote(name)}"

    def take(self, name: str) -> str | bytes | None:
        with self._busy:
            return self._makers[name]() if name in self._makers else None

    def clear(self) -> None:
        self._makers = {}


def _fetch(request: Request) -> Response:
    shelf, name = _shelves.get(request.path_params["token"]), request.path_params["name"]
    content = shelf.take(name) if shelf else None
    if content is None:
        return PlainTextResponse("This link has expired. Go back to the demo and start again.", 404)
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}",
        "Cache-Control": "no-store",
        "X-Content-Type-Options": "nosniff",
    }
    return Response(content, headers=headers, media_type=mimetypes.guess_type(name)[0] or "application/octet-stream")


ROUTE = Route("/shelf/{token}/{name}", _fetch)
