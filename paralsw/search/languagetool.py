"""Count grammar faults through the `/v2/check` call of a LanguageTool server that the user names."""

import http.client
import json
import time
import urllib.error
import urllib.request
from bisect import bisect_right
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any
from urllib.parse import urlencode, urlsplit

# The limits that LanguageTool documents for its own service. Those by the minute are waived on this machine.
BYTES_PER_REQUEST = 20_000
BYTES_PER_MINUTE = 75_000
REQUESTS_PER_MINUTE = 20
_LOCAL_HOSTS = ("localhost", "127.0.0.1", "::1")
_SEPARATOR = "\n\n"
_TIMEOUT_SECONDS = 60
_MAX_REPLY_BYTES = 10_000_000


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


class LanguageTool:
    def __init__(self, url: str, language: str = "en-US"):
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.query or parts.username:
            raise ValueError("languagetool must be a server's address, such as http://localhost:8081, and no more.")
        self.url = url.rstrip("/").removesuffix("/check").removesuffix("/v2") + "/v2/check"
        self.language = language
        self.throttled = parts.hostname not in _LOCAL_HOSTS
        self._sent: deque[tuple[float, int]] = deque()
        proxies = urllib.request.ProxyHandler(None if self.throttled else {})
        self._opener = urllib.request.build_opener(proxies, _NoRedirects)

    def __call__(self, texts: Sequence[str]) -> list[int]:
        return [count for group in _groups([" ".join(text.split()) for text in texts]) for count in self._count(group)]

    def _count(self, texts: list[str]) -> list[int]:
        # The server is written in Java, so its offsets count UTF-16 units.
        ends = list(accumulate(len((text + _SEPARATOR).encode("utf-16-le")) // 2 for text in texts))
        counts = [0] * len(texts)
        reply = self._post(_SEPARATOR.join(texts))
        try:
            for match in json.loads(reply)["matches"]:
                # Style rules would object that the finalists, sent as one text, repeat each other.
                if match.get("rule", {}).get("issueType") != "style":
                    counts[bisect_right(ends, match["offset"])] += 1
        except (ValueError, LookupError, TypeError, AttributeError):
            raise OSError(f"{self.url} did not answer as a LanguageTool server does.") from None
        return counts

    def _post(self, text: str) -> bytes:
        if self.throttled:
            self._wait_for_room(len(text.encode()))
        form = urlencode({"text": text, "language": self.language}).encode()
        try:
            with self._opener.open(self.url, form, _TIMEOUT_SECONDS) as reply:
                return reply.read(_MAX_REPLY_BYTES)
        except urllib.error.HTTPError as error:
            raise OSError(f"The LanguageTool server at {self.url} answered {error.code} {error.reason}.") from None
        except (OSError, http.client.HTTPException) as error:
            reason = getattr(error, "reason", error)
            raise OSError(f"Cannot reach the LanguageTool server at {self.url}: {reason}.") from None

    def _wait_for_room(self, size: int) -> None:
        while len(self._sent) >= REQUESTS_PER_MINUTE or size + sum(n for _, n in self._sent) > BYTES_PER_MINUTE:
            time.sleep(max(0.0, self._sent.popleft()[0] + 60 - time.monotonic()))
        self._sent.append((time.monotonic(), size))


def _groups(texts: list[str]) -> Iterator[list[str]]:
    group: list[str] = []
    for text in texts:
        if group and len(_SEPARATOR.join([*group, text]).encode()) > BYTES_PER_REQUEST:
            yield group
            group = []
        group.append(text)
    if group:
        yield group
