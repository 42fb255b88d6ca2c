import gzip
import json
from functools import cache

import pytest

from evaluation.benchmarks import SPLITS, load_benchmark

LS07_XML = """<?xml version="1.0" ?>
<corpus><lexelt item="cold.a">
<instance id="1">
<context>Caf\xe9 R&amp;B : &#8220;cold&#8221 ; tea , <head>Colder</head> milk &amp;gt; it&apos;s off</context>
</instance>
<instance id="2"><context>Nobody labelled this <head>cold</head> .</context></instance>
</lexelt></corpus>
<?xml version="1.0" ?>
<corpus><lexelt item="fish.n.v">
<instance id="3"><context>We <head>fish</head> .</context></instance>
</lexelt></corpus>
"""

COINCO_XML = """<document><sent MASCfile="pets.txt">
<precontext>A cat sat.</precontext>
<targetsentence>
  “Scatter, cat, top-cat &amp; co-op cat!”
</targetsentence>
<tokens>
<token id="XXX" wordform="“" lemma="“"/><token id="1" wordform="Scatter" lemma="scatter"/>
<token id="2" wordform="cat" lemma="cat"/><token id="XXX" wordform="top" lemma="top"/>
<token id="3" wordform="cat" lemma="cat"/><token id="4" wordform="co-op" lemma="co op"/>
<token id="9" wordform="dog" lemma="dog"/><token id="5" wordform="cat" lemma="cat"/>
</tokens></sent></document>
"""

COINCO_GOLD = """scatter.V 1 :: flee 2;
cat.N 2 :: puss 2;; 1;catch 22 1;\xa2 1;
cat.N 3 :: boss 2;
co op.J 4 :: shared 1;
cat.N 5 :: puss 1;
dog.N 9 :: hound 1;
"""


def swords_json(offset=9):
    target = {"context_id": "c", "target": "cats", "offset": offset, "pos": "NOUN"}
    return json.dumps(
        {
            "contexts": {"c": {"context": "cats and cats", "extra": {"coinco_ids": ["pets.txt:s-r0"]}}},
            "targets": {"t": {**target, "extra": {"coinco_ids": ["1", "5"], "coinco_lemma": "cat"}}},
            "substitutes": {word: {"target_id": "t", "substitute": word} for word in ("puss", "dog")},
            "substitute_labels": {"puss": ["TRUE", "UNSURE", "TRUE", "FALSE"], "dog": ["FALSE"]},
        }
    )


def write(path, text, encoding="utf-8"):
    path.parent.mkdir(exist_ok=True)
    data = text.encode(encoding)
    path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)


@pytest.fixture
def tiny(tmp_path):
    write(tmp_path / "ls07/lst_all.xml", LS07_XML, "latin-1")
    write(tmp_path / "ls07/lst_trial.gold", "\ncold.a 1 :: icy 3;not hot 1;icy  1;\n")
    write(tmp_path / "ls07/lst_test.gold", "fish.n.v 3 :: angle 2;\n")
    write(tmp_path / "ls07/lst.gold.candidates", "cold.a::aloof;icy;not hot\nfish.n::cod;angle\n")
    write(tmp_path / "coinco/coinco.xml.gz", COINCO_XML)
    write(tmp_path / "coinco/coinco_all.no_problematic.gold.gz", COINCO_GOLD, "latin-1")
    write(tmp_path / "coinco/coinco.no_problematic.candidates", "cat.N::puss;boss\nco op.J::shared\n")
    write(tmp_path / "coinco/fit.ids", "2\n3\n")
    write(tmp_path / "coinco/test.ids", "1\n4\n5\n")
    write(tmp_path / "swords/swords-v1.1_dev.json.gz", swords_json())
    return tmp_path


def test_ls07_repairs_entities_and_keeps_only_labelled_items(tiny):
    assert load_benchmark("ls07", "trial", str(tiny)).to_list() == [
        {
            "id": "1",
            "document": "cold.a",
            "text": "Café R&B : “cold” tea , Colder milk > it's off",
            "start": 24,
            "end": 30,
            "lemma": "cold",
            "pos": "ADJ",
            "gold": ["icy", "not hot", "icy "],
            "counts": [3, 1, 1],
            "votes": [],
            "candidates": ["aloof", "icy", "not hot"],
        }
    ]


def test_ls07_retagged_item_has_its_last_tag_and_the_candidates_of_its_first(tiny):
    [row] = load_benchmark("ls07", "test", tiny)
    assert (row["lemma"], row["pos"], row["candidates"]) == ("fish", "VERB", ["cod", "angle"])


def test_coinco_finds_the_right_occurrence(tiny):
    first, second = load_benchmark("coinco", "fit", tiny)
    assert (first["document"], first["text"]) == ("pets.txt", "“Scatter, cat, top-cat & co-op cat!”")
    assert [(row["start"], row["end"]) for row in (first, second)] == [(10, 13), (19, 22)]


def test_coinco_keeps_odd_answers(tiny):
    row = load_benchmark("coinco", "fit", tiny)[0]
    assert (row["gold"], row["counts"]) == (["puss", ";", "catch 22", "¢"], [2, 1, 1, 1])


def test_coinco_test_leaves_out_swords_dev(tiny):
    [row] = load_benchmark("coinco", "test", tiny)
    assert (row["id"], row["lemma"], row["pos"], row["candidates"]) == ("4", "co op", "ADJ", ["shared"])


def test_swords_counts_votes_without_unsure(tiny):
    [row] = load_benchmark("swords", "dev", tiny)
    assert (row["document"], row["start"], row["end"], row["lemma"]) == ("pets.txt", 9, 13, "cat")
    assert (row["gold"], row["counts"], row["votes"], row["candidates"]) == (["puss", "dog"], [2, 0], [3, 1], [])


@pytest.mark.parametrize(
    ("name", "split", "file", "content", "message"),
    [
        ("ls07", "trial", "lst_trial.gold", "cold.a 8 :: icy 2;", "no marked target.*: 8$"),
        ("ls07", "trial", "lst_trial.gold", "cold.a 1 :: icy", "expected 'lemma.pos id"),
        ("ls07", "trial", "lst.gold.candidates", "", "no candidates: 1$"),
        ("coinco", "fit", "fit.ids", "2\n9\n", "not found in their sentence: 9$"),
        ("coinco", "fit", "fit.ids", "1\n2\n", "no candidates: 1$"),
        ("coinco", "fit", "coinco_all.no_problematic.gold.gz", "", "no gold line: 2, 3$"),
        ("swords", "dev", "swords-v1.1_dev.json.gz", swords_json(offset=8), "not at their offset: t$"),
    ],
    ids=lambda value: value[:20],
)
def test_unusable_items_are_reported(tiny, name, split, file, content, message):
    write(tiny / name / file, content)
    with pytest.raises(ValueError, match=message):
        load_benchmark(name, split, tiny)


@pytest.mark.parametrize("name", SPLITS)
def test_missing_file_says_where_to_get_it(tmp_path, name):
    with pytest.raises(FileNotFoundError, match=r"\A.* is missing: .*https://.*\Z"):
        load_benchmark(name, SPLITS[name][0], tmp_path)


@pytest.mark.parametrize(("name", "split", "message"), [("ls14", "test", "'coinco'"), ("swords", "test", "'dev'")])
def test_unknown_name_or_split_lists_the_choices(tmp_path, name, split, message):
    with pytest.raises(ValueError, match=message):
        load_benchmark(name, split, tmp_path)


@pytest.fixture(scope="module")
def published(data_dir):
    return cache(lambda name, split: load_benchmark(name, split, data_dir).to_list())


@pytest.mark.parametrize(
    ("name", "split", "size"),
    [
        ("ls07", "trial", 300),
        ("ls07", "test", 1703),
        ("coinco", "fit", 4606),
        ("coinco", "test", 9644),
        ("swords", "dev", 370),
    ],
)
def test_published_split_is_complete_and_aligned(published, name, split, size):
    rows = published(name, split)
    assert len(rows) == len({row["id"] for row in rows}) == size
    for row in rows:
        text, start, end = row["text"], row["start"], row["end"]
        assert text[start:end] == text[start:end].strip() != ""
        assert not text[start - 1 : start].isalpha(), row["id"]
        assert "&#" not in text
        assert row["pos"] in {"NOUN", "VERB", "ADJ", "ADV"}
        assert len(row["gold"]) == len(row["counts"]) > 0


def test_published_coinco_splits_are_disjoint(published):
    fit, test = ({row["id"] for row in published("coinco", split)} for split in ("fit", "test"))
    assert not fit & test
