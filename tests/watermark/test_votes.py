import json
from pathlib import Path

import pytest

from paralsw import Key
from paralsw.watermark.keyed.formats import FORMAT_1
from paralsw.watermark.keyed.votes import Mark
from paralsw.watermark.payload import Payload

VECTORS = Path(__file__).parents[1] / "vectors"


def agreeing(mark, text, key):
    votes = [agrees for _, agrees in mark.votes(text, key)]
    return sum(votes) / len(votes)


@pytest.mark.parametrize("vector", json.loads((VECTORS / "keyed-1.json").read_text())["marked"])
def test_the_salt_of_a_frozen_text_is_found(vector):
    text, key = (VECTORS / vector["file"]).read_text(encoding="utf-8"), Key.load(VECTORS / "key-1.json")
    mark = Mark.found_in(text, FORMAT_1, key, Payload(id=vector["id"]))
    assert mark.salt == vector["salt"]
    assert agreeing(mark, text, key) > 0.7 > agreeing(Mark(FORMAT_1, mark.payload, 1), text, key)
