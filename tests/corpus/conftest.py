import json
from pathlib import Path

import pytest
from transformers import pipeline

from paralsw import Key
from paralsw.corpus.tasks import Deferred, Embed
from paralsw.editing import STRENGTHS
from paralsw.search.rule_index import compile_index
from paralsw.watermark.schemes import newest

VECTORS = Path(__file__).parents[1] / "vectors"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def keyfile():
    return str(VECTORS / "key-1.json")


@pytest.fixture(scope="session")
def key(keyfile):
    return Key.load(keyfile)


@pytest.fixture(scope="session")
def read_rows():
    return lambda path: [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]


@pytest.fixture(scope="session")
def write_rows():
    return lambda path, rows: Path(path).write_text("".join(json.dumps(row) + "\n" for row in rows))


class Enlarger:
    """Stands in for the watermarking pipeline where only files matter: it turns the first "big" into "large"."""

    scheme, scheme_named = "exchange", staticmethod(newest)  # it can be read back without a key

    def __init__(self):
        self.seen, self.stop_at = [], None

    def __call__(self, items, **options):
        return self._mark(items) if isinstance(items, dict) else [self._mark(item) for item in items]

    def _mark(self, item):
        if item["text"] == self.stop_at:
            raise KeyboardInterrupt
        self.seen.append(item["text"][:20])
        if (start := item["text"].find("big")) < 0:
            raise ValueError("The text is too short.")
        return {"edits": [{"start": start, "end": start + 3, "old": "big", "new": "large"}]}

    def task(self, columns=None, **options):
        return Embed(Deferred(lambda: self, {}), columns, **options)


@pytest.fixture
def enlarger():
    return Enlarger()


@pytest.fixture
def open_gate(tiny, monkeypatch):
    """At the strength "strong", the keyed scheme on a tiny masked model makes every swap that it finds plausible."""
    monkeypatch.setattr("paralsw.pipelines.planning.GATE_MODEL", (tiny("roberta"), None))
    monkeypatch.setitem(STRENGTHS, "strong", 0.0)


@pytest.fixture(scope="session")
def substituter(tiny, tiny_preset):
    return pipeline("lexical-substitution", model=tiny("t5"), preset=tiny_preset("paraphraser"))


@pytest.fixture(scope="session")
def saved(substituter, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    substituter.save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def searcher(tiny, tmp_path_factory):
    folder = tmp_path_factory.mktemp("rules")
    (folder / "rules.tsv").write_text("big\tlarge\nroad\tstreet\nquiet\tcalm\n")
    compile_index(folder / "rules.tsv", folder / "rules.db")
    models = {"similarity_model": tiny("bert"), "fluency_model": tiny("gpt2"), "entailment_model": tiny("nli")}
    return pipeline("paraphrase-search", model=tiny("t5"), rules=folder / "rules.db", **models)
