import logging
import shutil
import socket

import huggingface_hub
import pytest
from huggingface_hub import constants
from transformers import AutoModel, AutoModelForMaskedLM, pipeline
from transformers.pipelines import PIPELINE_REGISTRY

from paralsw import defaults
from paralsw.cli import main
from paralsw.models import checkpoints, downloads
from paralsw.pipelines.registry import _Default
from tests.loopback_hub import LoopbackHub

COMMIT = defaults.PARAPHRASER_BASE[1]


@pytest.fixture
def use_hub(monkeypatch, tmp_path):
    """Start from an empty cache, with the Hub at an address of ours."""
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setenv("NO_PROXY", "*")

    def use(url):
        monkeypatch.setattr(constants, "ENDPOINT", url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", url + "/{repo_id}/resolve/{revision}/{filename}")

    return use


@pytest.fixture
def hub(use_hub):
    with LoopbackHub() as server:
        use_hub(server.url)
        yield server
        server.shutdown()


@pytest.fixture(params=["offline mode is on", "cannot be reached"])
def offline(request, use_hub, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        use_hub(f"http://127.0.0.1:{closed.getsockname()[1]}")
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", request.param == "offline mode is on")
        yield request.param


@pytest.fixture
def library_log(caplog):
    library = logging.getLogger("transformers")
    library.addHandler(caplog.handler)
    with caplog.at_level(logging.WARNING, "transformers"):
        yield caplog
    library.removeHandler(caplog.handler)


def test_a_download_is_announced_once_with_its_size(hub, caplog):
    hub.commit("owner/model", "main", {"model.safetensors": bytes(3_000_000)})
    downloads.announce("owner/model")
    downloads.announce("owner/model")
    [message] = caplog.messages
    assert message.startswith("Downloading owner/model (3 MB) from 127.0.0.1") and constants.HF_HUB_CACHE in message


def test_a_command_offline_gives_one_line(offline, capsys):
    assert main(["substitute", "A big dog.", "--target", "big"]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert "google/flan-t5-base is not in the cache" in line and offline in line


def test_a_pipeline_offline_gives_one_error(offline, library_log):
    with pytest.raises(ConnectionError, match=f"flan-t5-base is not in the cache.*{offline}"):
        pipeline("lexical-substitution")
    assert not library_log.messages


def test_a_default_in_the_callers_own_cache_loads_offline_and_quietly(
    use_hub, tiny, tmp_path, monkeypatch, library_log, capsys
):
    shutil.copytree(tiny("t5"), tmp_path / "own" / "models--owner--model" / "snapshots" / COMMIT)
    task = PIPELINE_REGISTRY.supported_tasks["text-watermarking"]
    monkeypatch.setitem(task, "default", _Default(model=("owner/model", COMMIT)))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    capsys.readouterr()
    library_log.clear()
    mark = pipeline("text-watermarking", model_kwargs={"cache_dir": str(tmp_path / "own")})
    assert mark.model.name_or_path == "owner/model"
    assert not library_log.messages and not capsys.readouterr().err


def test_one_dropped_request_does_not_stop_a_download(hub, monkeypatch, caplog):
    hub.commit("owner/other", "main", {"model.safetensors": bytes(2_000_000)})
    ask, drops = downloads.get_hf_file_metadata, [ConnectionResetError()]

    def flaky(*args, **kwargs):
        if drops:
            raise drops.pop()
        return ask(*args, **kwargs)

    monkeypatch.setattr(downloads, "get_hf_file_metadata", flaky)
    downloads.announce("owner/other")
    assert "Downloading owner/other (2 MB)" in caplog.text and not drops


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
    downloads.from_pretrained(AutoModelForMaskedLM, folder, num_hidden_layers=1)
    assert not library_log.messages
    downloads.from_pretrained(AutoModel, folder)
    assert "MISSING" in library_log.text
    library_log.clear()
    AutoModelForMaskedLM.from_pretrained(folder, num_hidden_layers=1)
    assert "UNEXPECTED" in library_log.text  # other code's loading is left as it was
