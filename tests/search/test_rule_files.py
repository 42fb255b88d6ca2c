import codecs
import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paralsw.search import rule_index
from paralsw.search.index_rules import _can_stand_for
from paralsw.search.rule_files import read_rule_file
from paralsw.search.rule_index import RuleIndex, compile_index

PPDB = """\
[JJ] ||| big ||| large ||| PPDB2.0Score=3.5 PPDB1.0Score=9 ||| 0-0 ||| Equivalence
[JJ] ||| big ||| huge ||| PPDB2.0Score=4.25 PPDB1.0Score=1 ||| 0-0 ||| ReverseEntailment
[X] ||| big ||| large ||| PPDB2.0Score=2 ||| 0-0 ||| Equivalence
[JJ] ||| big ||| green ||| PPDB2.0Score=5 Independent=0.9 ||| 0-0 ||| Independent
[JJ] ||| big ||| small ||| PPDB2.0Score=5 ||| 0-0 ||| Exclusion
[S] ||| [NP,1] set out [PP,2] ||| [NP,1] left [PP,2] ||| PPDB2.0Score=3 Independent=0.1 ||| 0-0 ||| Equivalence
[NP] ||| [NP,1] 's [NN,2] ||| the [NN,2] of [NP,1] ||| PPDB2.0Score=4 ||| 0-3 ||| Equivalence
"""
VECTOR = Path(__file__).parents[1] / "vectors" / "rules-1.sqlite"
phrases = st.lists(st.text("abcé'-", min_size=1, max_size=4), min_size=1, max_size=3).map(" ".join)


def dump(path):
    with closing(sqlite3.connect(path)) as database:
        header = database.execute("SELECT * FROM pragma_application_id, pragma_user_version").fetchall()
        return header, list(database.iterdump())


@pytest.mark.parametrize(
    "data",
    [
        PPDB.encode(),
        gzip.compress(PPDB.encode(), mtime=0),
        codecs.BOM_UTF8 + PPDB.replace("\n", "\r\n\r\n").encode(),
        PPDB.encode("utf-16"),
    ],
    ids=["plain", "gzip", "bom-crlf", "utf-16"],
)
def test_ppdb_compiles_to_the_frozen_index(tmp_path, data):
    (tmp_path / "ppdb").write_bytes(data)
    assert compile_index(tmp_path / "ppdb", tmp_path / "a?b#.db") == 3
    assert dump(tmp_path / "a?b#.db") == dump(VECTOR)
    assert list(RuleIndex(tmp_path / "a?b#.db").paraphrases("set out")) == ["left"]


def test_format_1_stays_readable():
    assert list(RuleIndex(VECTOR).paraphrases("big")) == ["huge", "large"]


@given(st.lists(st.tuples(phrases, phrases, st.floats(-9, 9)), min_size=1, max_size=5))
def test_columns_round_trip(index_cache, entries):
    path = index_cache / "columns.txt"
    path.write_text("".join(f"{one}\t{other}\t{score}\n" for one, other, score in entries), encoding="utf-8")
    assert list(read_rule_file(path)) == [entry for entry in entries if entry[0] != entry[1]]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'set out,"well, café",0.5\r\n,,\r\n'),
        ("a.csv", "Phrase;Paraphrase;Score\nset out;well, café;0,5\n"),
        ("a.txt", 'From\tTo\tWeight\nset out\t"well, café"\t0.5\t\n'),
    ],
)
def test_columns_as_a_spreadsheet_saves_them(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode("cp1252"))
    assert list(read_rule_file(tmp_path / name)) == [("set out", "well, café", 0.5)]


def test_half_a_contraction_is_no_word():
    halves = [("could", "ca"), ("cannot", "ca n't"), ("shall", "wo"), ("going to", "gon na"), ("ai", "is")]
    words = [("artificial intelligence", "ai"), ("ai tool", "ai program")]
    assert [pair for pair in halves + words if _can_stand_for(*pair)] == words


def test_an_index_on_a_windows_share_opens(monkeypatch):
    monkeypatch.setattr(Path, "as_uri", lambda path: f"file://server{path}")
    assert list(RuleIndex(VECTOR).paraphrases("big")) == ["huge", "large"]


def test_word_lists(tmp_path):
    (tmp_path / "words").write_text("# a comment\nBig large huge\nsmall tiny 0.5\nalone\n")
    assert list(read_rule_file(tmp_path / "words")) == [
        ("big", "large", 0),
        ("big", "huge", 0),
        ("small", "tiny", 0.5),
    ]


def test_the_published_tables(data_dir):
    for path in (data_dir / "ppdb").glob("*.gz"):
        assert next(read_rule_file(path))
    assert len(list(read_rule_file(data_dir / "ppdb" / "ppdb-2.0.one-original-line.txt"))) == 1


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"a\tb\nc\td\tmany\n", "line 2: the score is not a number"),
        (b"a\tb\nc d\n", "line 2: expected a phrase"),
        (b"[X] ||| a ||| b\n", "line 1: expected PPDB's"),
        (gzip.compress(PPDB.encode(), mtime=0)[:-20], "damaged or incomplete"),
        (b"caf\xc3\xa9\tbar\ncaf\xe9\tinn\n", "Line 2 has bytes"),
        (VECTOR.with_name("key-1.json").read_bytes(), "is a paralsw key"),
        (b"a" * 200_000, "overlong line"),
        (b"", "no usable rule"),
    ],
    ids=range(8),
)
def test_a_bad_file_leaves_no_index(tmp_path, data, message):
    (tmp_path / "bad").write_bytes(data)
    with pytest.raises(ValueError, match=message):
        compile_index(tmp_path / "bad", tmp_path / "index")
    assert [path.name for path in tmp_path.iterdir()] == ["bad"]


@pytest.mark.parametrize(
    ("change", "message"),
    [("PRAGMA user_version = 2", "index format 2"), ("PRAGMA application_id = 1", "not a paralsw rule index")],
)
def test_other_databases_are_refused(tmp_path, change, message):
    (tmp_path / "index").write_bytes(VECTOR.read_bytes())
    with closing(sqlite3.connect(tmp_path / "index")) as database:
        database.execute(change)
    with pytest.raises(ValueError, match=message):
        RuleIndex(tmp_path / "index")


def test_a_file_is_compiled_once_until_it_changes(tmp_path, monkeypatch):
    compiled, path = [], tmp_path / "pairs"
    monkeypatch.setattr(rule_index, "compile_index", lambda *paths: compiled.append(compile_index(*paths)))
    path.write_text("big\tlarge\n")
    assert RuleIndex(path).path == RuleIndex(path).path
    path.write_text("big\tvast\nbig\thuge\n")
    assert list(RuleIndex(path).paraphrases("big")) == ["huge", "vast"]
    assert compiled == [1, 2]
