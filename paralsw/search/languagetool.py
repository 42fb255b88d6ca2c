"""Count grammar faults through the `/v2/check` call of a LanguageTool server that the user names."""

import time
from bisect import bisect_right
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import accumulate
from urllib.parse import urlsplit

import httpx2

# The limits that LanguageTool documents for its own service. Those by the minute are waived on this machine.
BYTES_PER_REQUEST = 20_000
BYTES_PER_MINUTE = 75_000
REQUESTS_PER_MINUTE = 20
_LOCAL_HOSTS = ("localhost", "127.0.0.1", "::1")
_SEPARATOR = "\n\n"
_TIMEOUT_SECONDS = 60


class LanguageTool:
    """Call it with some texts to get the number of grammar and spelling faults in each."""

    def __init__(self, url: str):
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.query or parts.username:
            raise ValueError("languagetool must be a server's address, such as http://localhost:8081, and no more.")
        self.url = url.rstrip("/").removesuffix("/check").removesuffix("/v2") + "/v2/check"
        self.throttled = parts.hostname not in _LOCAL_HOSTS
        self._sent: deque[tuple[float, int]] = deque()

    def __call__(self, texts: Sequence[str]) -> list[int]:
        return [count for group in _groups([" ".join(text.split()) for text in texts]) for count in self._count(group)]

    def _count(self, texts: list[str]) -> list[int]:
        # The server is written in Java, so its offsets count UTF-16 units.
        ends = list(accumulate(len((text + _SEPARATOR).encode("utf-16-le")) // 2 for text in texts))
        counts = [0] * len(texts)
        reply = self._post(_SEPARATOR.join(texts))
        try:
            for match in reply.json()["matches"]:
                # Style rules would object that the finalists, sent as one text, repeat each other.
                if match.get("rule", {}).get("issueType") != "style":
                    counts[bisect_right(ends, match["offset"])] += 1
        except (ValueError, LookupError, TypeError, AttributeError):
            raise OSError(f"{self.url} did not answer as a LanguageTool server does.") from None
        return counts

    def _post(self, text: str) -> httpx2.Response:
        if self.throttled:
            self._wait_for_room(len(text.encode()))
        form = {"text": text, "language": "en-US"}
        try:
            # A server on this machine is never reached through a proxy, and no redirect is followed.
            reply = httpx2.post(self.url, data=form, timeout=_TIMEOUT_SECONDS, trust_env=self.throttled)
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise OSError(f"Cannot reach the LanguageTool server at {self.url}: {error}.") from None
        if not reply.is_success:
            raise OSError(f"The LanguageTool server at {self.url} answered {reply.status_code} {reply.reason_phrase}.")
        return reply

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
