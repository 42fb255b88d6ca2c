import json
import multiprocessing
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import datasets
import pytest
import torch
from datasets.fingerprint import Hasher
from transformers import pipeline

from paralsw import Key, corpus
from paralsw.pipelines.base import ParaphraserPipeline

TEXTS = ["The big road is quiet.", "A big dog.", "It is a big box.", "So big a road."]


@pytest.fixture
def mark(open_gate, tiny):
    return pipeline("text-watermarking", model=tiny("t5"), strength="strong")


def worker_threads():
    return torch.get_num_threads()


def on_disk(texts):
    datasets.Dataset.from_dict({"text": texts}).save_to_disk("data")
    return datasets.load_from_disk("data")


def test_map_by_row_by_batch_and_in_worker_processes(substituter, searcher, request):
    # Forked processes compute on one thread, and another number of threads rounds differently.
    request.addfinalizer(partial(torch.set_num_threads, torch.get_num_threads()))
    torch.set_num_threads(1)

    def one(row):
        return {"a": substituter(row, target="big", top_k=2), "b": searcher(row["text"], top_k=1)}

    def many(batch):
        found = substituter(batch["text"], target="big", top_k=2, batch_size=1)
        return {"a": found, "b": searcher(batch["text"], top_k=1)}

    data, fingerprint = on_disk(TEXTS), Hasher.hash(one)
    expected = [{"text": text, **one({"text": text})} for text in TEXTS]
    assert all(row["a"] and row["b"] for row in expected)
    assert Hasher.hash(one) == fingerprint
    assert data.map(one).to_list() == data.map(many, batched=True, num_proc=2).to_list() == expected


def test_a_forked_worker_computes_on_one_thread(substituter, request):
    """On more it hangs, but only with a model that is large enough to use them."""
    request.addfinalizer(partial(torch.set_num_threads, torch.get_num_threads()))
    torch.set_num_threads(2)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert (pool.apply(worker_threads), torch.get_num_threads()) == (1, 2)


def test_the_cache_tells_keys_apart_and_holds_none(mark, key, keyfile, passage):
    data = on_disk([passage])

    def marked(key):
        return data.map(lambda row: {"text": mark(row["text"], key=key)["text"]})

    first, again, other = marked(key), marked(key), marked(Key(bytes(32)))
    assert first.cache_files == again.cache_files != other.cache_files
    assert passage != first[0]["text"] != other[0]["text"]
    secret = json.loads(Path(keyfile).read_text())["secret"]
    stored = b"".join(path.read_bytes() for path in Path("data").iterdir())
    assert secret.encode() not in stored and bytes.fromhex(secret) not in stored


def test_the_fingerprint_follows_settings_and_files(tiny, tiny_preset):
    preset = {**tiny_preset("paraphraser"), "note": "notes.txt"}

    def fingerprint(**options):
        return Hasher.hash(pipeline("lexical-substitution", model=tiny("t5"), preset=preset, **options))

    usual = fingerprint()
    assert usual == fingerprint() != fingerprint(top_k=3)
    Path("notes.txt").write_text("new")
    assert fingerprint() != usual


def test_a_pipelines_own_protected_words_hold_in_a_job(saved, read_rows):
    pipe = pipeline("lexical-substitution", model=saved, protect=iter(["big"]), top_k=1)
    corpus.run(corpus.Substitute(pipe), ["A big dog."], "out.jsonl")
    assert [word["word"] for word in read_rows("out.jsonl")[0]["substitutes"]] == ["dog"]


def test_threads_get_the_results_of_single_calls(substituter, searcher, mark, passage):
    shared = {"model": substituter.model, "tokenizer": substituter.tokenizer}
    ranker = pipeline("substitute-ranking", preset="paraphraser", **shared)
    calls = [
        lambda text: substituter(text, target="big"),
        lambda text: list(substituter(iter([text, text]), target="big")),
        lambda text: ranker(text, target="big", candidates=["large", "old"]),
        lambda text: searcher.explore(text).paraphrases(),
        lambda text: mark.capacity(text + passage[:900]),
    ]
    jobs = [(call, text) for call in calls for text in TEXTS]
    with ThreadPoolExecutor(6) as pool:
        threaded = list(pool.map(lambda job: job[0](job[1]), jobs))
    assert threaded == [call(text) for call, text in jobs]


def test_any_public_method_waits_for_a_batch_but_not_for_an_idle_iterator(substituter):
    entered, release, order = threading.Event(), threading.Event(), []

    class Slow(ParaphraserPipeline):
        def _sanitize_parameters(self):
            return {}, {}, {}

        def _forward(self, items, batch_size):
            entered.set()
            release.wait()
            order.append("batch")
            return items

        preprocess = postprocess = staticmethod(str)

        def capacity(self):
            order.append("method")

    first, second = (Slow(substituter.model, substituter.tokenizer) for _ in range(2))
    unfinished = first(iter("ab"))
    with ThreadPoolExecutor(2) as pool:
        pool.submit(next, unfinished)
        assert entered.wait(30)
        method = pool.submit(second.capacity)
        threading.Timer(0.1, release.set).start()
        method.result(timeout=30)
    assert order == ["batch", "method"]
