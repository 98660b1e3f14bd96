"""Enough of the Hugging Face Hub, on loopback, to push repositories and load them again.

Its routes and fields are those that huggingface_hub 2.10 sends and reads, in hf_api.py, _commit_api.py and lfs.py.
Like the Hub it wants a token to write or to see a private repository, and takes binary files through LFS. Unlike the
Hub it keeps only the last commit, has no Xet storage, and checks only that a card's header is YAML.
"""

import base64
import hashlib
import json
import os
import re
import threading
from dataclasses import dataclass, field
from functools import lru_cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import PurePosixPath
from urllib.parse import parse_qs, unquote, urlsplit

import yaml

TOKEN = "hf_dummy"
_ROUTE = re.compile(r"(?:/api)?(?:/(datasets|models|spaces))?/([^/]+/[^/]+)(?:/([\w-]+)(?:/[^/]+/?(.*))?)?")


def _is_binary(data):
    return b"\0" in data[:512]


@lru_cache(maxsize=2048)
def _oid(data):
    """As the client computes it, to skip a file that has not changed."""
    return (hashlib.sha256(data) if _is_binary(data) else hashlib.sha1(b"blob %d\0" % len(data) + data)).hexdigest()


def _header(card):
    found = re.match(r"---\n(.*?)\n---", card, re.DOTALL)
    return yaml.safe_load(found[1]) if found else None


@dataclass
class Repo:
    private: bool
    files: dict[str, bytes] = field(default_factory=dict)
    sdk: str | None = None
    commits: int = 0

    @property
    def sha(self):
        return hashlib.sha1(repr(sorted((name, _oid(data)) for name, data in self.files.items())).encode()).hexdigest()

    def entries(self):
        folders = {str(folder) for name in self.files for folder in PurePosixPath(name).parents} - {"."}
        return [{"type": "directory", "path": name, "oid": "0" * 40} for name in sorted(folders)] + [
            {"type": "file", "path": name, "size": len(data), "oid": _oid(data)} for name, data in self.files.items()
        ]

    def info(self, name):
        return {
            "id": name,
            "sha": self.sha,
            "private": self.private,
            "siblings": [{"rfilename": file} for file in self.files],
            "cardData": _header(self.files.get("README.md", b"").decode()),
        }

    def upload_mode(self, file):
        mode = "lfs" if _is_binary(base64.b64decode(file["sample"])) else "regular"
        known = {"oid": _oid(self.files[file["path"]])} if file["path"] in self.files else {}
        return {"path": file["path"], "uploadMode": mode, "shouldIgnore": False} | known

    def commit(self, body, large_files):
        self.commits += 1
        for change in map(json.loads, body.splitlines()):
            value = change["value"]
            if change["key"] == "file":
                self.files[value["path"]] = base64.b64decode(value["content"])
            elif change["key"] == "lfsFile":
                self.files[value["path"]] = large_files[value["oid"]]
            elif change["key"] == "deletedFile":
                del self.files[value["path"]]


class LocalHub(ThreadingHTTPServer):
    """`repos` maps ("datasets", "models" or "spaces", "org/name") to a Repo. Clients run with `environment`.

    `refusals` maps a piece of an address to the status that requests for it get.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.repos, self.large_files, self.refusals, self.requests = {}, {}, {}, []
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def environment(self, home):
        return {name: value for name, value in os.environ.items() if not name.startswith("HF_")} | {
            "HF_ENDPOINT": self.url,
            "HF_HOME": str(home),
            "HF_TOKEN": TOKEN,
            "HF_HUB_DISABLE_XET": "1",
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "HF_UPDATE_DOWNLOAD_COUNTS": "0",
            "NO_PROXY": "127.0.0.1",
        }


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        self.server.requests.append(f"{self.command} {self.path}")
        status, content, headers = self._answer(self.rfile.read(int(self.headers.get("Content-Length", 0))))
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in ({"Content-Length": len(data)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(data)

    do_HEAD = do_POST = do_PUT = do_GET

    def _answer(self, body):
        hub, address = self.server, urlsplit(self.path)
        for piece, status in hub.refusals.items():
            if piece in address.path:
                return status, {}, {"X-Error-Message": "refused by the test"}
        if address.path == "/large-file":  # a signed address, to which the client sends no token
            hub.large_files[hashlib.sha256(body).hexdigest()] = body
            return 200, {}, {}
        if address.path == "/api/validate-yaml":
            _header(json.loads(body)["content"])
            return 200, {}, {}
        parts = _ROUTE.fullmatch(address.path)
        repo = hub.repos.get((parts[1] or "models", parts[2])) if parts else None
        is_open = repo and not repo.private and (self.command in ("GET", "HEAD") or parts[3] == "paths-info")
        if not is_open and self.headers.get("Authorization") != f"Bearer {TOKEN}":
            return 401, {}, {}
        if address.path == "/api/whoami-v2":
            return 200, {"name": "user"}, {}
        if address.path == "/api/repos/create":
            return self._create(json.loads(body))
        if address.path.endswith(".git/info/lfs/objects/batch"):
            upload = {"actions": {"upload": {"href": f"{hub.url}/large-file"}}}
            wanted = json.loads(body)["objects"]
            return 200, {"objects": [file | ({} if file["oid"] in hub.large_files else upload) for file in wanted]}, {}
        if repo is None:
            return 404, {}, {"X-Error-Code": "RepoNotFound"}
        return self._in_repo(repo, parts, address.query, body)

    def _in_repo(self, repo, parts, query, body):
        action, path = parts[3], unquote(parts[4] or "")
        if action in (None, "revision"):
            return 200, repo.info(parts[2]), {}
        if action == "auth-check":
            return 200, {}, {}
        if action == "settings":
            repo.private = json.loads(body)["visibility"] == "private"
            return 200, {}, {}
        if action == "preupload":
            return 200, {"files": list(map(repo.upload_mode, json.loads(body)["files"]))}, {}
        if action == "commit":
            repo.commit(body, self.server.large_files)
            url = f"{self.server.url}/{parts[1]}/{parts[2]}/commit/{repo.sha}".replace("/models/", "/")
            return 200, {"commitUrl": url, "commitOid": repo.sha}, {}
        if action == "paths-info":
            return 200, [entry for entry in repo.entries() if entry["path"] in parse_qs(body.decode())["paths"]], {}
        if action == "tree":
            deep = "recursive=true" in query.lower()
            below = re.compile(re.escape(path + "/" * bool(path)) + (".+" if deep else "[^/]+"))
            found = [entry for entry in repo.entries() if below.fullmatch(entry["path"])]
            if found or not path:
                return 200, found, {}
        if action == "resolve" and path in repo.files:
            return self._file(repo.files[path], repo.sha)
        return 404, {}, {"X-Error-Code": "EntryNotFound", "X-Repo-Commit": repo.sha}

    def _create(self, request):
        kind, name = f"{request.get('type') or 'model'}s", f"{request['organization'] or 'user'}/{request['name']}"
        status = 409 if (kind, name) in self.server.repos else 200
        self.server.repos.setdefault((kind, name), Repo(request.get("visibility") == "private", sdk=request.get("sdk")))
        return status, {"url": f"{self.server.url}/{kind}/{name}".replace("/models/", "/")}, {}

    def _file(self, data, sha):
        headers = {"X-Repo-Commit": sha, "ETag": f'"{_oid(data)}"'}
        if wanted := re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", "")):
            return 206, data[int(wanted[1]) : int(wanted[2] or len(data)) + 1], headers
        return 200, data, headers
