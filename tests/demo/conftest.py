import pytest

from paralsw.demo import visits as module
from paralsw.demo.desk import saved_bytes
from tests.demo.stand_ins import MEMO, stand_in_models
from tests.demo.visitor import Visitor


@pytest.fixture(scope="package")
def models(tiny, tiny_preset):
    return stand_in_models(tiny, tiny_preset)


@pytest.fixture
def visits(models, monkeypatch):
    monkeypatch.setattr(module, "_SECONDS_TO_WAIT", 0.05)
    visits = module.Visits(models)
    yield visits
    visits.close()


@pytest.fixture
def key_file(key):
    return saved_bytes(key.save)


@pytest.fixture
def user(visits, key_file):
    """A visitor with a known key, and a short text in place of the examples."""
    return Visitor(visits).upload("key.upload", "my.key", key_file).type("mark-text", MEMO).type("plan-text", MEMO)
