import logging
import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import huggingface_hub
import pytest
from huggingface_hub import constants
from transformers import AutoModel, AutoModelForMaskedLM, pipeline
from transformers.pipelines import PIPELINE_REGISTRY
from transformers.utils.hub import hf_api

from paralsw import defaults
from paralsw.cli import main
from paralsw.models import checkpoints, downloads
from tests.loopback_hub import LoopbackHub

ROOT = Path(__file__).parents[1]
COMMIT = defaults.PARAPHRASER_BASE[1]


@pytest.fixture
def use_hub(monkeypatch, tmp_path):
    """Start from an empty cache, with the Hub at an address of ours."""
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setenv("NO_PROXY", "*")

    def use(url):
        monkeypatch.setattr(constants, "ENDPOINT", url)
        monkeypatch.setattr(hf_api(), "endpoint", url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", url + "/{repo_id}/resolve/{revision}/{filename}")

    return use


@pytest.fixture
def hub(use_hub):
    with LoopbackHub() as server:
        use_hub(server.url)
        yield server
        server.shutdown()


@pytest.fixture(params=["offline mode", "no server"])
def offline(request, use_hub, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        use_hub(f"http://127.0.0.1:{closed.getsockname()[1]}")
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", request.param == "offline mode")
        monkeypatch.setattr(time, "sleep", lambda seconds: None)  # between the Hub client's retries
        yield request.param


@pytest.fixture
def library_log(caplog):
    library = logging.getLogger("transformers")
    library.addHandler(caplog.handler)
    with caplog.at_level(logging.WARNING, "transformers"):
        yield caplog
    library.removeHandler(caplog.handler)


def publish(hub, name, folder):
    return hub.commit(name, "main", {path.name: path.read_bytes() for path in Path(folder).iterdir()})


def test_a_download_is_announced_once_with_its_size(hub, tiny, caplog):
    commit = publish(hub, "owner/model", tiny("bert"))
    for _ in range(2):
        downloads.load_model(AutoModelForMaskedLM, "owner/model", revision=commit)
    [message] = [record.getMessage() for record in caplog.records if record.name == "paralsw.downloads"]
    assert message.startswith("Downloading owner/model (0 MB)") and constants.HF_HUB_CACHE in message


def test_a_command_offline_gives_one_line(offline, capsys):
    assert main(["substitute", "A big dog.", "--target", "big"]) == 2
    *retries, line = capsys.readouterr().err.splitlines()
    assert all("HEAD" in retry or "Retry" in retry for retry in retries)
    assert "google/flan-t5-base is not in the cache" in line


def test_a_pipeline_offline_gives_one_error(offline):
    with pytest.raises(ConnectionError, match="flan-t5-base is not in the cache"):
        pipeline("lexical-substitution")


def test_a_default_in_the_callers_own_cache_loads_offline(use_hub, tiny, tmp_path, monkeypatch):
    shutil.copytree(tiny("t5"), tmp_path / "own" / "models--owner--model" / "snapshots" / COMMIT)
    task = PIPELINE_REGISTRY.supported_tasks["text-watermarking"]
    monkeypatch.setitem(task, "default", {"model": ("owner/model", COMMIT)})
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    mark = pipeline("text-watermarking", model_kwargs={"cache_dir": str(tmp_path / "own")})
    assert mark.model.name_or_path == "owner/model"


def test_one_dropped_request_does_not_stop_a_download(hub, tiny):
    commit, accept, drops = publish(hub, "owner/model", tiny("bert")), hub.verify_request, [False]
    hub.verify_request = lambda *request: drops.pop() if drops else accept(*request)
    assert downloads.load_model(AutoModelForMaskedLM, "owner/model", revision=commit) and not drops


def test_a_cached_commit_asks_the_hub_for_nothing(hub, tiny):
    commit, asked = publish(hub, "owner/model", tiny("t5")), []
    options = {"model": "owner/model", "revision": commit, "preset": "paraphraser"}
    pipeline("lexical-substitution", **options)
    hub.verify_request = lambda *request: asked.append(request) or True
    assert pipeline("lexical-substitution", **options)("A big dog.", target="big") and not asked


def test_a_task_fetches_only_the_models_that_it_runs(hub, tiny, tmp_path):
    """The Hub here has the default models in miniature, but not the paraphraser's base."""
    families = {"fluency": "gpt2", "entailment": "nli"}
    pinned = {defaults.SEARCH_MODELS[role]: family for role, family in families.items()}
    for (name, commit), family in {defaults.GATE_MODEL: "roberta", **pinned}.items():
        hub.commits[commit] = hub.commits[publish(hub, name, tiny(family))]
    code = """
import pickle, sys, paralsw
from transformers import pipeline
from tests.tiny_models import PASSAGE

fast, mark = pipeline("lexical-substitution", preset="fast"), pipeline("text-watermarking")
search, key = pipeline("paraphrase-search", rules="substituter"), paralsw.Key(bytes(32))
assert pickle.loads(pickle.dumps(fast))("A big dog.", target="big")
assert mark.capacity(PASSAGE)["words"] and "gate" in vars(mark) and not paralsw.detect(PASSAGE, key).detected
search("The road is big.", evaluations=2)
print(fast, mark, search, fast.dtype)
assert not any(pipe.checkpoint.is_loaded for pipe in (fast, mark, search)) and "peft" not in sys.modules
"""
    environment = {**os.environ, **hub.environment(tmp_path)}
    done = subprocess.run([sys.executable, "-c", code], env=environment, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert not list(tmp_path.glob("hub/*flan-t5*"))


@pytest.mark.real_models
def test_cached_default_models_ask_the_hub_for_nothing(real, monkeypatch):
    real("lexical-substitution", preset="fast")
    monkeypatch.setattr(checkpoints, "_PINNED", {})
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)  # the Hub's client makes a request of its own
    asked = []
    huggingface_hub.close_session()
    monkeypatch.setattr(socket, "getaddrinfo", lambda *address, **_: asked.append(address) or [])
    assert pipeline("lexical-substitution", preset="fast")("A big dog.", target="big") and not asked


def test_only_missing_weights_are_reported(tiny, library_log):
    folder = tiny("bert")
    downloads.load_model(AutoModelForMaskedLM, folder, num_hidden_layers=1)
    with pytest.raises(ValueError, match="no weights for pooler"):
        downloads.load_model(AutoModel, folder)
    assert not library_log.messages
    AutoModelForMaskedLM.from_pretrained(folder, num_hidden_layers=1)
    assert "UNEXPECTED" in library_log.text  # other code's loading is left as it was
