"""The formats are frozen: these files must read the same in every release."""

import gzip
import hashlib
import hmac
import itertools
import json
import math
import re
from pathlib import Path

import pytest

from paralsw import Key, detect
from paralsw.watermark.keyed.checks import SIZES, encode, tag_of
from paralsw.watermark.keyed.exact import share_of
from paralsw.watermark.keyed.formats import EXACT_SHARE, FORMATS
from paralsw.watermark.keyed.sites import Words
from paralsw.watermark.keyed.table import table_file
from paralsw.watermark.payload import Payload

VECTORS = Path(__file__).parents[1] / "vectors"
EXPECTED = {own: json.loads((VECTORS / f"keyed-{own.number}.json").read_text(encoding="utf-8")) for own in FORMATS}
MARKED = [{"coding": "voting", **vector, "format": own} for own in FORMATS for vector in EXPECTED[own]["marked"]]
SECRET = bytes.fromhex(json.loads((VECTORS / "key-1.json").read_text())["secret"])


def marked_texts(vectors):
    return pytest.mark.parametrize("vector", vectors, ids=lambda vector: vector["file"])


@pytest.fixture
def vector_key():
    return Key.load(VECTORS / "key-1.json")


@marked_texts(MARKED)
def test_the_key_and_the_marked_text_still_read(vector_key, vector):
    found = detect((VECTORS / vector["file"]).read_text(encoding="utf-8"), key=vector_key)
    assert vector_key.fingerprint == EXPECTED[vector["format"]]["fingerprint"]
    assert (found.format, found.coding, found.message) == (
        vector["format"].number,
        vector["coding"],
        vector.get("message"),
    )
    assert (found.detected, found.id, found.sites) == (True, vector["id"], vector["sites"])
    assert found.p_value <= vector["p_value"] * 1.001


def test_marks_of_both_formats_are_found_in_one_text(vector_key):
    vectors = {vector["id"]: vector for vector in MARKED if vector["id"]}
    found = detect(
        "\n\nFrom: Bo\n".join((VECTORS / own["file"]).read_text("utf-8") for own in vectors.values()), vector_key
    )
    assert {own.id: own.format for own in (found, *found.others)} == {
        n: v["format"].number for n, v in vectors.items()
    }


def test_the_formats_share_one_budget_of_false_alarms():
    anchors = 3000
    exact = sum(share_of(size, n, anchors) * anchors for size in SIZES for n in range(1, 10_000))
    assert 0.97 * EXACT_SHARE < exact <= EXACT_SHARE
    assert EXACT_SHARE + sum(own.whole_share + own.parts_share for own in FORMATS) == pytest.approx(1)


@pytest.mark.parametrize("format", FORMATS)
def test_words_contexts_and_payloads(vector_key, format):
    expected, words = EXPECTED[format], Words(EXPECTED[format]["sentence"])
    assert (words.normal, [site.context for site in words.sites(format)]) == (expected["words"], expected["contexts"])
    for entry in expected["payloads"]:
        value, size = encode(Payload(**entry["payload"]))
        assert [str(value), size, f"{tag_of(vector_key, format, value, size):016x}"] == entry["value_size_tag"]


@marked_texts([vector for vector in MARKED if vector["id"] and vector["coding"] == "voting"])
def test_a_voting_detector_written_from_the_specification(vector):
    """It shares no code with the package, and reads ASCII text with a one-block payload."""
    marked = (VECTORS / vector["file"]).read_text(encoding="utf-8")
    rows = [
        line.split("\t") for line in gzip.decompress(table_file(vector["format"]).read_bytes()).decode().splitlines()
    ]
    table = {form: (group, int(side), int(old), int(modern)) for form, group, side, old, modern in rows}
    words = [word.replace("'", "") for word in re.findall(r"[a-z0-9]+(?:'+[a-z0-9]+)*", marked.lower())]
    words, units = ["a" if word == "an" else word for word in words], []
    while words:
        length = next((n for n in range(min(6, len(words)), 1, -1) if " ".join(words[:n]) in table), 1)
        units, words = [*units, " ".join(words[:length])], words[length:]
    units = [table.get(unit, (unit, 0, 0, 0)) for unit in units if unit != "a"]

    def numbers(message):
        digest = hmac.digest(SECRET, f"paralsw-keyed-{vector['format'].number} {message}".encode(), "sha256")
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


@marked_texts([vector for vector in MARKED if vector["coding"] == "exact" and not vector.get("message")])
def test_an_exact_detector_written_from_the_specification(vector):
    """It shares no code with the package, and reads ASCII text without markup."""

    def digest(message):
        return hmac.digest(SECRET, f"paralsw-keyed-2 {message}".encode(), "sha256")

    def number(data):
        return int.from_bytes(data, "little")

    letters = [ord(letter) - 96 for letter in re.findall("[a-z]", (VECTORS / vector["file"]).read_text().lower())]
    stream, size = hashlib.shake_256(digest("rows")).digest(16 + 48 * 4096), 3 if vector["id"] else 0
    total, sums = 0, []
    for at in range(len(letters) - 5):
        gram = sum(letter << 5 * (5 - place) for place, letter in enumerate(letters[at : at + 6]))
        row = ((number(stream[:8]) | 1) * gram + number(stream[8:16])) % 2**64 >> 52
        sums += [total] * (row < 128)
        total ^= number(stream[16 + 48 * row :][:48])

    def verdict(first, last):
        value, usual = (sums[first] ^ sums[last]) >> 64 & 2 ** (11 * size) - 1, 144 + 44 * size
        check = number(digest(f"size {size}")) % 2**16 + (number(digest(f"check {size} {value}")) % 2**48 << 16)
        agreeing = len(re.search("0*$", f"{(sums[first] ^ sums[last] ^ check) % 2**64:064b}")[0])
        share = 0.11 * (0.2 if size else 0.6) / len(sums) / (1.5 * usual) * min(1, usual / (last - first)) ** 3
        return 2**-agreeing / share, value

    p_value, value = min(itertools.starmap(verdict, itertools.combinations(range(len(sums)), 2)))
    assert (p_value, value) == (pytest.approx(vector["p_value"], rel=1e-3), vector["id"] or 0)
