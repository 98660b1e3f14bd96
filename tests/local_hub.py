"""Enough of the Hugging Face Hub, on loopback, to push repositories and load them again."""

import base64
import hashlib
import json
import os
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

import yaml


@dataclass
class Repo:
    private: bool
    files: dict[str, bytes] = field(default_factory=dict)

    @property
    def sha(self):
        return hashlib.sha1(repr(sorted(self.files.items())).encode()).hexdigest()

    def entries(self):
        folders = {name.rpartition("/")[0] for name in self.files} - {""}
        return [{"type": "directory", "path": name, "oid": "0" * 40} for name in sorted(folders)] + [
            {"type": "file", "path": name, "size": len(data), "oid": hashlib.sha1(data).hexdigest()}
            for name, data in self.files.items()
        ]

    def info(self, name):
        card = re.match(rb"---\n(.*?)\n---", self.files.get("README.md", b""), re.DOTALL)
        return {
            "id": name,
            "sha": self.sha,
            "private": self.private,
            "siblings": [{"rfilename": file} for file in self.files],
            "cardData": yaml.safe_load(card[1]) if card else None,
        }

    def commit(self, body):
        for change in map(json.loads, body.splitlines()):
            if change["key"] == "file":
                self.files[change["value"]["path"]] = base64.b64decode(change["value"]["content"])
            elif change["key"] == "deletedFile":
                del self.files[change["value"]["path"]]


class LocalHub(ThreadingHTTPServer):
    """`repos` maps ("datasets" or "models", "org/name") to a Repo. Clients run in a process with `environment`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.repos = {}
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def environment(self, home):
        return os.environ | {
            "HF_ENDPOINT": self.url,
            "HF_HOME": str(home),
            "HF_TOKEN": "hf_dummy",
            "HF_HUB_OFFLINE": "0",
            "HF_HUB_DISABLE_XET": "1",
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "HF_UPDATE_DOWNLOAD_COUNTS": "0",
            "NO_PROXY": "127.0.0.1",
        }


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        status, content, headers = self._answer(self.rfile.read(int(self.headers.get("Content-Length", 0))))
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in ({"Content-Length": len(data)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(data)

    do_HEAD = do_POST = do_GET

    def _answer(self, body):
        address = urlsplit(self.path)
        if address.path == "/api/validate-yaml":
            return 200, {}, {}
        if address.path == "/api/repos/create":
            return self._create(json.loads(body))
        parts = re.fullmatch(
            r"(?:/api)?(?:/(datasets|models|spaces))?/([^/]+/[^/]+)(?:/([\w-]+)/[^/]+/?(.*))?", address.path
        )
        repo = self.server.repos.get((parts[1] or "models", parts[2])) if parts else None
        if repo is None:
            return 404, {}, {"X-Error-Code": "RepoNotFound"}
        action, path = parts[3], unquote(parts[4] or "")
        if action in (None, "revision"):
            return 200, repo.info(parts[2]), {}
        if action == "preupload":
            files = [file | {"uploadMode": "regular", "shouldIgnore": False} for file in json.loads(body)["files"]]
            return 200, {"files": files}, {}
        if action == "commit":
            repo.commit(body)
            url = f"{self.server.url}/{parts[1]}/{parts[2]}/commit/{repo.sha}".replace("/models/", "/")
            return 200, {"commitUrl": url, "commitOid": repo.sha}, {}
        if action == "paths-info":
            return 200, [entry for entry in repo.entries() if entry["path"] in parse_qs(body.decode())["paths"]], {}
        if action == "tree":
            deep = "recursive=true" in address.query.lower()
            below = re.compile(re.escape(path + "/" * bool(path)) + (".+" if deep else "[^/]+"))
            found = [entry for entry in repo.entries() if below.fullmatch(entry["path"])]
            if found or not path:
                return 200, found, {}
        if action == "resolve" and path in repo.files:
            return self._file(repo.files[path], repo.sha)
        return 404, {}, {"X-Error-Code": "EntryNotFound", "X-Repo-Commit": repo.sha}

    def _create(self, request):
        kind, name = f"{request.get('type') or 'model'}s", f"{request['organization']}/{request['name']}"
        status = 409 if (kind, name) in self.server.repos else 200
        private = bool(request.get("private")) or request.get("visibility") == "private"
        self.server.repos.setdefault((kind, name), Repo(private))
        return status, {"url": f"{self.server.url}/{kind}/{name}".replace("/models/", "/")}, {}

    def _file(self, data, sha):
        headers = {"X-Repo-Commit": sha, "ETag": f'"{hashlib.sha1(data).hexdigest()}"'}
        if wanted := re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", "")):
            return 206, data[int(wanted[1]) : int(wanted[2] or len(data)) + 1], headers
        return 200, data, headers
