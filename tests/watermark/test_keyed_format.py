"""Format 1 is frozen: these files must read the same in every release."""

import gzip
import hmac
import itertools
import json
import math
import re
from pathlib import Path

import pytest

from paralsw import Key, detect
from paralsw.watermark.keyed.checks import encode, tag_of
from paralsw.watermark.keyed.sites import find_sites
from paralsw.watermark.keyed.table import TABLE_FILE, frozen_table
from paralsw.watermark.payload import Payload

VECTORS = Path(__file__).parents[1] / "vectors"
EXPECTED = json.loads((VECTORS / "keyed-1.json").read_text(encoding="utf-8"))


def marked_texts(vectors):
    return pytest.mark.parametrize("vector", vectors, ids=lambda vector: vector["file"])


@pytest.fixture
def vector_key():
    return Key.load(VECTORS / "key-1.json")


@marked_texts(EXPECTED["marked"])
def test_the_key_and_the_marked_text_still_read(vector_key, vector):
    found = detect((VECTORS / vector["file"]).read_text(encoding="utf-8"), key=vector_key)
    assert vector_key.fingerprint == EXPECTED["fingerprint"]
    assert (found.detected, found.id, found.sites) == (True, vector["id"], vector["sites"])
    assert found.p_value <= vector["p_value"] * 1.001


def test_words_contexts_and_payloads(vector_key):
    words, sites = find_sites(EXPECTED["sentence"], frozen_table())
    assert (words, [site.context for site in sites]) == (EXPECTED["words"], EXPECTED["contexts"])
    for entry in EXPECTED["payloads"]:
        value, size = encode(Payload(**entry["payload"]))
        assert [str(value), size, f"{tag_of(vector_key, value, size):016x}"] == entry["value_size_tag"]


@marked_texts([vector for vector in EXPECTED["marked"] if vector["id"]])
def test_a_detector_written_from_the_specification(vector):
    """It shares no code with the package, and reads ASCII text with a one-block payload."""
    marked = (VECTORS / vector["file"]).read_text(encoding="utf-8")
    secret = bytes.fromhex(json.loads((VECTORS / "key-1.json").read_text())["secret"])
    rows = [line.split("\t") for line in gzip.decompress(TABLE_FILE.read_bytes()).decode().splitlines()]
    table = {form: (group, int(side), int(old), int(modern)) for form, group, side, old, modern in rows}
    words = [word.replace("'", "") for word in re.findall(r"[a-z0-9]+(?:'+[a-z0-9]+)*", marked.lower())]
    words, units = ["a" if word == "an" else word for word in words], []
    while words:
        length = next((n for n in range(min(6, len(words)), 1, -1) if " ".join(words[:n]) in table), 1)
        units, words = [*units, " ".join(words[:length])], words[length:]
    units = [table.get(unit, (unit, 0, 0, 0)) for unit in units if unit != "a"]

    def numbers(message):
        digest = hmac.digest(secret, f"paralsw-keyed-1 {message}".encode(), "sha256")
        return [int.from_bytes(digest[at : at + 8], "big") for at in (0, 8, 16)]

    sites = {}
    for before, (group, side, old, modern), after in zip(units, units[1:], units[2:], strict=False):
        if old or modern:
            context = f"{before[0]}|{group}|{after[0]}"
            sites.setdefault(context, (*numbers(f"site {context}"), side, modern))

    def votes(checked, on_tag):
        own = [site for site in sites.values() if (site[1] % (1 + 3) >= 1) == on_tag]
        return [weight * (-1) ** ((mask & checked).bit_count() + pad + side & 1) for mask, _, pad, side, weight in own]

    def chance(carried, salt):
        tag_votes = votes(numbers(f"tag 1 {carried}")[0] ^ salt, True)
        return math.exp(-(max(0, sum(tag_votes)) ** 2) / (2 * sum(vote**2 for vote in tag_votes)))

    leaders = sorted(range(2048), key=lambda carried: -sum(votes(carried, False)))[:2]
    carried, salt = min(itertools.product(leaders, range(2048)), key=lambda pair: chance(*pair))
    assert (carried ^ salt, salt, len(sites)) == (vector["id"], vector["salt"], vector["sites"])
    assert 2 * 2048 * chance(carried, salt) < 1e-6
