"""Enough of the Hub's HTTP interface for the real client to push and pull, kept in memory."""

import base64
import hashlib
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlparse


class LoopbackHub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.commits = {}  # id -> {path: bytes}
        self.branches = {}  # (repository, branch) -> id
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def environment(self, home):
        """For a client process with its own cache."""
        return {"HF_ENDPOINT": self.url, "HF_HOME": str(home), "HF_HUB_CACHE": str(home / "hub"), **_SETTINGS}

    def commit(self, repository, branch, files):
        commit = hashlib.sha1(str(len(self.commits)).encode()).hexdigest()
        self.commits[commit] = {**self.files(repository, branch), **files}
        self.branches[repository, branch] = commit
        return commit

    def resolve(self, repository, revision):
        return self.branches.get((repository, revision), revision if revision in self.commits else None)

    def files(self, repository, revision="main"):
        return self.commits.get(self.resolve(repository, revision), {})


_SETTINGS = {"HF_TOKEN": "hf_loopback", "HF_HUB_DISABLE_XET": "1", "HF_HUB_DISABLE_TELEMETRY": "1", "NO_PROXY": "*"}


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def _send(self, value, status=200, **headers):
        body = value if isinstance(value, bytes) else json.dumps(value).encode()
        self.send_response(status)
        for name, text in {"Content_Length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), str(text))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def do_POST(self):
        hub, path = self.server, unquote(urlparse(self.path).path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if path == "/api/repos/create":
            asked = json.loads(body)
            repository = f"{asked['organization']}/{asked['name']}"
            if not hub.resolve(repository, "main"):
                hub.commit(repository, "main", {})
            return self._send({"url": f"{hub.url}/{repository}"})
        if path == "/api/validate-yaml":
            return self._send({})
        repository, action, branch = re.fullmatch(r"/api/models/([^/]+/[^/]+)/(\w+)/(.+)", path).groups()
        if action == "branch":
            hub.branches.setdefault((repository, branch), hub.resolve(repository, "main"))
            return self._send({})
        if action == "preupload":
            modes = {"uploadMode": "regular", "shouldIgnore": False}
            return self._send({"files": [{"path": file["path"], **modes} for file in json.loads(body)["files"]]})
        entries = [entry["value"] for entry in map(json.loads, body.splitlines()) if entry["key"] == "file"]
        commit = hub.commit(repository, branch, {file["path"]: base64.b64decode(file["content"]) for file in entries})
        return self._send({"commitUrl": f"{hub.url}/{repository}/commit/{commit}", "commitOid": commit})

    def do_GET(self):
        hub, path = self.server, unquote(urlparse(self.path).path)
        if match := re.fullmatch(r"/api/models/([^/]+/[^/]+)(?:/(revision|tree)/([^/]+))?", path):
            repository, kind, revision = match[1], match[2], match[3] or "main"
            files = hub.files(repository, revision)
            if kind == "tree":
                return self._send([{"type": "file", "path": p, "size": len(files[p]), "oid": "0"} for p in files])
            siblings = [{"rfilename": name} for name in files]
            return self._send({"id": repository, "sha": hub.resolve(repository, revision), "siblings": siblings})
        match = re.fullmatch(r"/([^/]+/[^/]+)/resolve/([^/]+)/(.+)", path)
        commit = match and hub.resolve(match[1], match[2])
        found = {"X_Repo_Commit": commit} if commit else {}
        content = hub.commits[commit].get(match[3]) if commit else None
        if content is None:
            return self._send({}, 404, X_Error_Code="EntryNotFound", **found)
        return self._send(content, ETag=f'"{hashlib.sha1(content).hexdigest()}"', **found)

    do_HEAD = do_GET
