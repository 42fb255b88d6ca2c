import csv
import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paralsw.files.streams import TextStream, encoding_fault
from paralsw.files.tables import Table, escape_formula, read_records, unescape_formula

CELL = st.text(st.sampled_from("a é\"',;|\r\n=-"), max_size=6)


def lines_of(text):
    return list(io.StringIO(text, newline=""))


@given(st.lists(st.lists(CELL, min_size=2, max_size=2), max_size=4), st.sampled_from(",;\t|"))
def test_what_a_spreadsheet_writes_comes_back(rows, delimiter):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows([["A title"], ["id", "text"], *rows])
    table = Table(lines_of(file.getvalue()), "a.csv", lambda records, at: "text" in records[at].cells)
    assert (table.delimiter, [record.cells for record in table]) == (delimiter, rows)


@given(st.lists(st.text('a" ', max_size=4), max_size=5))
def test_tsv_without_quoting_keeps_its_rows(texts):
    lines = [f"{number}\t{text}\n" for number, text in enumerate(texts)]
    assert [int(record.cells[0]) for record in read_records(lines, "\t", 2)] == list(range(len(texts)))


def test_a_tsv_cell_may_hold_indented_paragraphs():
    assert [record.cells for record in read_records(lines_of('1\t"One.\n\tTwo."\n'), "\t", 2)] == [
        ["1", "One.\n\tTwo."]
    ]


def test_quotes_that_never_close_are_read_at_most_twice(monkeypatch):
    read, reader = [], csv.reader
    monkeypatch.setattr(csv, "reader", lambda lines, **rest: reader((read.append(1) or x for x in lines), **rest))
    assert [record.stray_quote for record in read_records(['a","b\n'] * 100, ",")] == [True] * 100
    assert len(read) < 200


@given(st.text("'=-+@ a(1\t", max_size=6))
def test_a_guarded_text_reads_back(text):
    assert unescape_formula(escape_formula(text)) == text and not escape_formula(text).startswith(("=", "+", "@"))


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_every_promised_encoding_streams(tmp_path, encoding, pack):
    lines = [*["plain text\r\n"] * 7000, "“café”\n"]
    (tmp_path / "a").write_bytes(pack("".join(lines).encode(encoding)))
    assert list(TextStream(tmp_path / "a")) == lines


def test_a_mixed_encoding_is_never_misread(tmp_path):
    gap, right, wrong = b"plain text\n" * 7000, "“café”\n".encode(), b"\xa9 2020\n"
    (tmp_path / "a").write_bytes(right + gap + wrong)
    faults = [number for number, line in enumerate(TextStream(tmp_path / "a"), 1) if encoding_fault(line, number)]
    assert faults == [7002]
    (tmp_path / "a").write_bytes(wrong + gap + right)
    with pytest.raises(ValueError, match="mixed encoding: line 7,002"):
        list(TextStream(tmp_path / "a"))
