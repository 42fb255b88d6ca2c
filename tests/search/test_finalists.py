import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qs

import pytest

from paralsw.search import languagetool
from paralsw.search.cloud import Point
from paralsw.search.criteria import DEFAULT_WEIGHTS, Criteria
from paralsw.search.finalists import FinalistFilter
from paralsw.search.grammar import count_faults
from paralsw.search.languagetool import LanguageTool


class StandIn(BaseHTTPRequestHandler):
    """Answers as LanguageTool does. It finds "street" wrong, and "calm" poor style."""

    def do_POST(self):
        form = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
        self.server.requests.append((self.path, form))
        units = form["text"][0].encode("utf-16-le")
        matches = [
            {"offset": at // 2, "length": len(word), "rule": {"id": "RULE", "issueType": kind}}
            for word, kind in (("street", "grammar"), ("calm", "style"))
            for at in range(0, len(units), 2)
            if units.startswith(word.encode("utf-16-le"), at)
        ]
        self.send_response(self.server.status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(self.server.body or json.dumps({"matches": matches}).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.requests, server.status, server.body = [], 200, None
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_finalists_go_to_the_named_server_in_one_request(server, make_search, tmp_path):
    pipe = make_search(languagetool=server.url + "/v2/")
    assert [result["paraphrase"] for result in pipe("A quiet road.", method="mcpg")] == ["A calm road."]
    ((path, form),) = server.requests
    assert (path, form["language"]) == ("/v2/check", ["en-US"])
    pipe.save_pretrained(tmp_path)
    assert server.url not in (tmp_path / "config.json").read_text()


def test_offsets_count_utf16_units(server):
    assert LanguageTool(server.url)(["😀" * 20 + " street", "fine", "street street"]) == [1, 0, 2]


def test_the_documented_limits_are_kept(server, monkeypatch):
    waits = []
    monkeypatch.setattr(languagetool, "time", SimpleNamespace(monotonic=lambda: sum(waits), sleep=waits.append))
    client = LanguageTool(server.url)
    client.throttled = True
    assert client(["é" * 400 + " street"] * 100) == [1] * 100
    assert max(len(form["text"][0].encode()) for _, form in server.requests) <= 20_000
    assert sum(waits) == 60
    for _ in range(20):
        client(["short"])
    assert sum(waits) == 120


@pytest.mark.parametrize(
    ("status", "body", "message"),
    [(429, None, "answered 429"), (302, None, "answered 302"), (200, b"<html>", "did not answer as")],
)
def test_a_servers_failure_is_named(server, status, body, message):
    server.status, server.body = status, body
    with pytest.raises(OSError, match=message):
        LanguageTool(server.url)(["Text."])


def test_a_server_that_has_stopped_is_named():
    with HTTPServer(("127.0.0.1", 0), StandIn) as stopped:
        url = f"http://127.0.0.1:{stopped.server_port}"
    with pytest.raises(OSError, match=f"Cannot reach the LanguageTool server at {url}"):
        LanguageTool(url)(["Text."])


def test_a_local_server_is_not_reached_through_a_proxy(server, monkeypatch):
    monkeypatch.setenv("http_proxy", server.url)
    monkeypatch.setenv("no_proxy", "")
    LanguageTool(server.url)(["Text."])
    assert [path for path, _ in server.requests] == ["/v2/check"]  # a proxy is sent the whole address


def test_only_web_addresses_are_taken():
    with pytest.raises(ValueError, match="server's address"):
        LanguageTool("localhost:8081")


@pytest.mark.parametrize(
    "text", ["It is a old barn.", "It is is a barn.", "They is in the barn.", "It is the a barn.", "It is a bqrn."]
)
def test_the_built_in_check(text):
    assert count_faults(["It is an old barn.", text])[0] == 0 < count_faults([text])[0]


def test_a_finalist_that_fails_gives_way_to_one_that_it_dominated():
    source = Point("It is a barn.", Criteria(1, 0, 4))
    points = [
        Point("It is a a barn.", Criteria(0.99, 0.9, 3)),
        Point("It is a cow.", Criteria(0.98, 0.8, 3)),
        Point("Barn it a is.", Criteria(1, 1, 9)),
        Point("It is a shed.", Criteria(0.9, 0.3, 4)),
        Point("It is a stable.", Criteria(0.8, 0.2, 4)),
    ]
    finalists = FinalistFilter(entailment=SimpleNamespace(both_ways=lambda _, text: float("cow" not in text)))
    assert finalists.best(source, points, DEFAULT_WEIGHTS, 5, front_only=True) == points[3:4]
    assert finalists.best(source, points, DEFAULT_WEIGHTS, 5, front_only=False) == points[3:]


def test_finalists_differ_in_their_words_and_are_faithful():
    source = Point("It is a barn.", Criteria(1, 0, 4))
    texts = ["It is a cow.", "It is, a barn.", "It is a shed.", "It is, a shed.", "It is a stable."]
    points = [Point(text, Criteria(1 - number / 100, 0.3, 4)) for number, text in enumerate(texts)]
    finalists = FinalistFilter(faithfulness=lambda _, texts: [0.1 if "cow" in text else 0.9 for text in texts])
    assert finalists.best(source, points, DEFAULT_WEIGHTS, 5, front_only=False) == [points[2], points[4]]
