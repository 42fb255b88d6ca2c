"""The parts of a file share one false-alarm rate."""

from email.message import EmailMessage
from pathlib import Path

import pytest

import paralsw
from paralsw.documents import open_document
from paralsw.workflows import checks

MARKED = (Path(__file__).parents[1] / "vectors" / "keyed-1-marked.txt").read_text(encoding="utf-8")


def test_a_file_with_only_its_own_text_is_read_as_that_text_is(key):
    alone = paralsw.detect(MARKED, key, alpha=0.5)
    (verdict,) = checks.check_document(open_document(MARKED.encode(), "a.txt"), key=key, alpha=1.01 * alone.p_value)
    assert verdict.found["detected"] and verdict.found["p_value"] == alone.p_value


def test_the_parts_share_the_rate_and_the_p_value_allows_for_them(key):
    mail, alone = EmailMessage(), paralsw.detect(MARKED, key)
    mail["From"], mail["Subject"] = "a@example.org", "Notes"
    mail.set_content("zu " * 3 * len(MARKED.split()))
    mail.add_attachment(MARKED, filename="a.txt")
    document = open_document(mail.as_bytes(), "a.eml")
    (found,) = (own.found for own in checks.check_document(document, key=key))
    assert found["detected"] and found["p_value"] / alone.p_value == pytest.approx(4, rel=0.02)
    assert not checks.check_document(document, key=key, alpha=2 * alone.p_value)[0].found["detected"]
