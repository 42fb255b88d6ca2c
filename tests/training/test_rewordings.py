import gzip
import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paralsw.text.edits import apply_edits
from training.rewordings.add import passing
from training.rewordings.checks import fault
from training.rewordings.count_swaps import swaps
from training.rewordings.store import (
    PUBLIC_FILES,
    Rewordings,
    edits_between,
    from_record,
    load_rewordings,
    read_records,
    to_record,
)

sentences = st.lists(st.text("ab-',.{é", min_size=1, max_size=4), min_size=1, max_size=6).map(" ".join)


@given(sentences, sentences)
def test_edits_lead_from_one_sentence_to_the_other(source, rewording):
    assert apply_edits(source, edits_between(source, rewording)) == rewording


@pytest.mark.parametrize(
    ("rewording", "reason"),
    [
        ("We didn't mail Ann the 3 {kind} forms?", None),
        ("We did not send Ann the 3 {kind} forms", "unchanged"),
        ("We did not mail her the 3 {kind} forms?", "name"),
        ("We did not mail Ann the 4 {kind} forms?", "number"),
        ("We did not mail Ann the 3 {sort} forms?", "placeholder"),
        ("We did mail Ann the 3 {kind} forms?", "negation"),
        ("We did not mail Ann the 3 {kind} forms.", "question"),
    ],
)
def test_losses_are_found(rewording, reason):
    assert fault("We did not send Ann the 3 {kind} forms?", rewording) == reason


def test_a_faulty_rewording_costs_only_itself():
    fields = ["We sold 3 big cars.", "We sold 4 large cars.", "3 big cars were sold by us.", "We sold 3 huge cars."]
    assert passing(fields, Counter()) == Rewordings(fields[0], (fields[3],), (fields[2],))


def test_a_public_source_is_named_and_never_copied(tmp_path):
    for name in PUBLIC_FILES:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        row = json.dumps({"text": "Hello.\n\nOur zebra is  big. Bye."}).encode()
        (tmp_path / name).write_bytes(gzip.compress(row) if name.endswith(".gz") else b"Once")
    entry = Rewordings("Our zebra is big.", ("Our zebra is large.",), ("We have a big one.",))
    record = json.loads(json.dumps(to_record(entry, tmp_path)))
    assert "zebra" not in json.dumps(record) and from_record(record, tmp_path) == entry
    with pytest.raises(ValueError, match="another text"):
        from_record({**record, "start": record["start"] - 1}, tmp_path)


def test_swaps_are_read_off_a_close_rewording():
    source = "We quickly rejected the very big plan, and left."
    found = [(source[a:b], new) for a, b, new in swaps(source, "We soon refused the huge plan, and went away.")]
    assert found == [("quickly", "soon"), ("rejected", "refused"), ("very big", "huge"), ("left", "went away")]


def test_the_whole_set_opens_and_passes_the_checks(data_dir):
    entries = load_rewordings(data_dir)
    assert len({entry.source for entry in entries}) == sum(1 for _ in read_records()) > 0
    assert not [entry for entry in entries[::10] for text in (*entry.close, *entry.free) if fault(entry.source, text)]
