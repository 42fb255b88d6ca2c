import itertools
import json
import random
import re
import stat
import string
import subprocess
import sys
import textwrap
import unicodedata
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from paralsw import Key, detect, undo
from paralsw.watermark.damage import edit_words
from paralsw.watermark.keyed.capacity import capacity
from paralsw.watermark.keyed.checks import ParityChecks, decode, encode
from paralsw.watermark.keyed.draft import Draft
from paralsw.watermark.keyed.embedding import embed
from paralsw.watermark.keyed.formats import FORMAT_2
from paralsw.watermark.keyed.salting import SwappableChecks
from paralsw.watermark.keyed.search import Search
from paralsw.watermark.keyed.sites import Words
from paralsw.watermark.keyed.trials import Trials
from paralsw.watermark.payload import Payload
from paralsw.watermark.significance import p_value


@pytest.fixture(scope="module")
def marked(vote, prose):
    return vote(prose(600), id=4_000_000_000)


@pytest.mark.parametrize("payload", [{}, {"id": 0}, {"id": 42}, {"id": 2**32 - 1}, {"message": "Zoë\0 ✓"}])
def test_round_trip(mark, prose, key, payload):
    text = prose(700)
    result = mark(text, **payload)
    found = detect(result["text"], key=key)
    assert (found.detected, found.id, found.message) == (True, payload.get("id"), payload.get("message"))
    assert found.p_value == result["p_value"] <= 1e-6
    assert undo(result["text"], result["edits"]) == text
    assert not detect(text, key=key).detected and not detect(result["text"], key=Key(bytes(32))).detected


payloads = st.one_of(
    st.integers(0, 2**32 - 1).map(lambda n: Payload(id=n)), st.text(min_size=1, max_size=8).map(Payload)
)


@given(payloads)
def test_payloads_encode_one_way(payload):
    value, size = encode(payload)
    assert decode(value, size) == payload and decode(value, size + 1) is None


@pytest.mark.parametrize(
    "change",
    [
        str.upper,
        lambda text: text.translate(str.maketrans("", "", string.punctuation)),
        lambda text: "\ufeff" + textwrap.fill(text, 37).replace("\n", "\r\n"),
        lambda text: re.sub(r"(\w+)", r"“_\1_”", text).replace(" ", "\u00a0"),
    ],
)
def test_case_punctuation_and_wrapping_change_nothing(marked, key, change):
    before, after = detect(marked, key), detect(change(marked), key)
    assert (after.id, after.p_value, after.sites) == (before.id, before.p_value, before.sites)


@given(st.text("ae éñ'’-fiﬁ\u00ad.\n", max_size=30))
def test_words_are_the_same_however_accents_are_stored(text):
    composed, decomposed = (unicodedata.normalize(form, text) for form in ("NFC", "NFD"))
    assert Words(composed).normal == Words(decomposed).normal


def test_a_mark_survives_edits_and_shuffling(marked, key):
    chooser = random.Random(0)
    sentences = marked.split(". ")
    words = ". ".join(chooser.sample(sentences, len(sentences))).split()
    assert detect(" ".join(word for word in words if chooser.random() > 0.05), key).id == 4_000_000_000


def test_a_passage_is_found_inside_a_longer_text(marked, prose, key):
    before = prose(9000, seed=1)
    found = detect(f"{before} {marked} {prose(6000, seed=2)}", key)
    assert found.id == 4_000_000_000
    assert abs(found.start - len(before)) < 1500 and abs(found.end - len(before) - len(marked)) < 1500


def test_splices_and_damage_never_give_another_id(vote, prose, key):
    chooser, text, ids = random.Random(0), prose(900), [3_000_000_001, 3_000_000_002, 1_234_567_890]
    copies = [vote(text, id=number).split(". ") for number in ids]
    found = set()
    for _ in range(40):
        shares, length = [chooser.random() ** 3 for _ in ids], chooser.randrange(100, 900)
        spliced = [chooser.choices(versions, shares)[0] for versions in zip(*copies, strict=True)]
        found.add(detect(". ".join(spliced[:length]), key).id)
    assert found == {None, *ids}


def test_a_cut_text_gives_the_whole_message_or_none(vote, prose, key):
    text = vote(prose(1500), message="a message of some length")
    verdicts = [detect(text[:length], key) for length in range(5000, len(text), 3000)]
    assert {found.message for found in verdicts} == {None, "a message of some length"}
    assert not any(found.id for found in verdicts)


def test_presence_does_not_prove_the_payload(marked, key):
    checks = ParityChecks.of(Words(marked).sites(FORMAT_2), FORMAT_2, key)
    found = Search(checks.take(np.flatnonzero(checks.blocks(3) < 3)), [], 1e-6)
    assert found.detected and found.proof is None


def test_repeats_are_not_fresh_evidence(prose, key):
    assert detect(f"{prose(1)} " * 200, key).sites == 1
    assert detect(f"{prose(1)} " * 200, key).too_short and not detect(prose(500), key).too_short
    assert detect("", key).p_value == 1


def test_p_values_of_unmarked_text_are_not_too_small(prose):
    chooser, text = random.Random(0), prose(110)
    p_values = np.array([detect(text, Key(chooser.randbytes(32))).p_value for _ in range(120)])
    assert 0 < (p_values <= 0.5).mean() <= 0.5 and (p_values <= 0.1).mean() <= 0.1


@given(st.lists(st.integers(1, 12), min_size=9, max_size=12), st.integers(0, 1))
def test_p_values_match_counting(weights, misses):
    score = sum(weights) - 2 * sum(weights[:misses])
    sums = np.array(list(itertools.product([1, -1], repeat=len(weights)))) @ weights
    exact, ours = (sums >= score).mean(), p_value(score, np.array(weights))
    assert ours == pytest.approx(exact) if ours <= 0.05 else ours >= exact


@pytest.mark.parametrize("payload", [Payload(), Payload(id=2**20)])
def test_every_salt_is_scored_as_it_would_be_alone(prose, key, payload):
    checks = ParityChecks.of(Words(prose(60)).sites(FORMAT_2), FORMAT_2, key)
    gains = checks.weights[:, 1]
    scores = checks.salt_scores(*encode(payload), gains)
    for salt in [0, len(scores) - 1, *random.Random(0).sample(range(len(scores)), 20)]:
        assert scores[salt] == checks.agreement(*encode(payload), salt) @ gains


def picky(questions):
    """A gate that allows about half of the swaps."""
    return [zlib.crc32(question.left.encode()) % 2 for question in questions]


@pytest.mark.parametrize(("sites", "payload"), [(105, Payload()), (165, Payload(id=42)), (420, Payload(id=2**31))])
def test_a_salt_fits_a_mark_where_the_plain_one_mostly_fails(vote, prose, sites, payload):
    draft, plain = Draft(prose(sites)), 0
    safe = draft.choose(range(len(draft.sites)), picky, 0.5, together=False)
    for key in (Key(bytes([number] * 32)) for number in range(4)):
        checks = ParityChecks.of(draft.sites, FORMAT_2, key)
        plain += SwappableChecks.of(checks, safe).p_value(*encode(payload)) <= 1e-6
        found = detect(vote(draft.text, key, payload.id, judge=picky), key)
        assert (found.detected, found.id) == (True, payload.id)
    assert plain <= 2


def test_a_long_text_is_judged_only_where_the_key_asks(prose, key):
    draft, asked = Draft(prose(400)), set()

    def gate(questions):
        asked.update(question.left for question in questions)
        return [1.0] * len(questions)

    edits = embed(draft, key, Payload(), gate, 0.5)["edits"]
    assert len(asked) == len(edits) < 0.6 * len(draft.sites)


def test_min_excerpt_edits_less_and_every_excerpt_reads(mark, prose, key):
    text = prose(700)
    sparing = mark(text, id=7, min_excerpt=1800)
    assert len(sparing["edits"]) < 0.8 * len(mark(text, id=7)["edits"])
    words = sparing["text"].split()
    assert {detect(" ".join(words[at : at + 1800]), key).id for at in range(0, len(words) - 1800, 157)} == {7}
    with pytest.raises(ValueError, match="Raise min_excerpt"):
        mark(text, id=7, min_excerpt=200)


def test_capacity_says_what_fits(mark, prose):
    def room(text):
        return capacity(Draft(text), lambda questions: [1.0] * len(questions), 0.5)

    assert not room("It is 4 or 5.")["presence"]
    text, fits = prose(60), room(prose(60))
    assert fits["id_bits"] == 32 and mark(text, message="x" * fits["message_bytes"])["edits"]
    assert mark(text, message="x" * 32) is None


def test_a_short_text_is_refused_with_advice(key):
    with pytest.raises(ValueError, match=r"too short.*about [\d,]+ words"):
        embed(Draft("It is 4 or 5."), key, Payload(), None, 0.5)


def test_a_text_that_is_too_short_only_for_excerpts_is_told_so(prose, key):
    with pytest.raises(ValueError, match="would fit without min_excerpt"):
        embed(Draft(prose(40)), key, Payload(id=7), lambda questions: [1.0] * len(questions), 0.5, min_excerpt=200)


def test_trials_read_accented_words_as_the_detector_does(vote, prose, key):
    text = re.sub(r"(\w+),", r"\1é, and it was not the one that they had with", prose(100))
    assert Trials(Words(vote(text)), key, encode(Payload()), 1e-6).changed_share() > 0


def test_a_mark_withstands_what_its_result_says(prose, key):
    result, chooser = embed(Draft(prose(500)), key, Payload(id=7), picky, 0.5), random.Random(1)
    share, length = map(result["withstands"].get, ("changed_share", "excerpt_words"))
    words = result["text"].split()
    assert result["coding"] == "voting" and 0 < share < 0.3 and length < len(words)
    edited = [edit_words(result["text"], chooser, share) for _ in range(10)]
    excerpts = [" ".join(words[chooser.randrange(len(words) - length) :][:length]) for _ in range(10)]
    assert sum(detect(text, key).id == 7 for text in edited + excerpts) >= 17
    assert detect(" ".join(words[: length // 3]), key).id is None


def test_detection_loads_no_model():
    code = "import sys, paralsw; paralsw.detect('A big dog ran.', paralsw.Key.generate()); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "numpy" in loaded and not {"torch", "transformers", "wordfreq"} & set(loaded)


def test_a_key_file_is_private_and_never_replaced(tmp_path):
    key, path = Key.generate(), tmp_path / "owner.key"
    key.save(path)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    with pytest.raises(FileExistsError):
        Key.generate().save(path)
    assert Key.load(path) == key != Key.generate()
    text = path.read_text()
    secret = json.loads(text)["secret"]
    assert secret not in f"{key!r} {key} {key.fingerprint}"
    path.write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    assert Key.load(path) == key
    for damaged in (text.replace(secret, secret[::-1]), text[:-20], text.replace(": 1", ": 2"), secret):
        path.write_text(damaged)
        with pytest.raises(ValueError, match="owner.key") as caught:
            Key.load(path)
        assert secret not in str(caught.value) and caught.value.__context__ is None
