import csv
import json
from datetime import date
from pathlib import Path

import datasets
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from paralsw import corpus
from paralsw.cli import main
from paralsw.corpus.tasks import Deferred
from paralsw.text.labels import LabelledText, TaggedTokens, is_tagged

TEXT, SPANS = "fly to Oslo", [{"start": 7, "end": 11, "label": "city"}]
TEXTS = ["so fly to Oslo", "well fly to Oslo"]
MOVED = [[{"start": 10, "end": 14, "label": "city"}], [{"start": 12, "end": 16, "label": "city"}]]
TAGGED = {"tokens": ["fly", "to", "Oslo"], "pos_tags": [5, 6, 7], "ner_tags": ["O", "O", "B-city"], "topics": ["air"]}


class Opener:
    """Stands in for the pipeline: it puts a word in front. A text with "once" gets one variant, with "never" none."""

    def __init__(self):
        self.calls, self.stop_at = [], None

    def __call__(self, items, **options):
        self.calls += [(items, options)] * bool(items)
        return [self._variants(item, options["count"], options.get("tag_names")) for item in items]

    def _variants(self, item, count, tag_names):
        if item["text"] == self.stop_at:
            raise KeyboardInterrupt
        is_tokens = is_tagged(item)
        own = TaggedTokens.from_row(item, tag_names) if is_tokens else LabelledText.of(item["text"], item.get("spans"))
        words = ["so ", "well "][: 0 if "never" in own.text else 1 if "once" in own.text else count]
        return [own.variant(w + own.text, [(a + len(w), b + len(w)) for a, b in own.spans], []) for w in words]


@pytest.fixture(autouse=True)
def opener(monkeypatch):
    pipe = Opener()
    monkeypatch.setattr("paralsw.cli.augment.load_pipeline", lambda *_: pipe)
    return pipe


def augment(source, output, *options):
    return main(["augment", source, "-o", output, "--count", "2", *options])


def write(name, rows):
    if name.endswith(".jsonl"):
        Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))
    elif name.endswith("sv"):
        with open(name, "w", newline="") as file:
            cells = [[json.dumps(v) if isinstance(v, list) else v for v in row.values()] for row in rows]
            csv.writer(file, delimiter="," if name.endswith(".csv") else "\t").writerows([rows[0], *cells])
    elif name.endswith(".parquet"):
        pq.write_table(pa.Table.from_pylist(rows), name)
    else:
        datasets.Dataset.from_list(rows).save_to_disk(name)


def read(name):
    """The output's columns, with the JSON in string cells decoded."""

    def value(cell):
        is_json = isinstance(cell, str) and (cell.startswith("[") or cell.isdigit())
        return json.loads(cell) if is_json else None if cell == "" else cell

    source = corpus.open_source(name, "source_row")
    return {column: [value(row.fields[column]) for row in source] for column in source.columns}


FORMATS = [".jsonl", ".csv", ".tsv", ".parquet", ""]


@pytest.mark.parametrize("output", FORMATS)
@pytest.mark.parametrize("source", FORMATS)
def test_spans_and_tags_move_between_all_formats(source, output, capsys):
    write(f"a{source}", [{"text": "never", "spans": [], "n": 1}, {"text": TEXT, "spans": SPANS, "n": 2}])
    assert augment(f"a{source}", f"b{output}") == 0
    assert read(f"b{output}") == {"text": TEXTS, "spans": MOVED, "n": [2, 2], "source_row": [2, 2]}
    write(f"c{source}", [TAGGED])
    assert augment(f"c{source}", f"d{output}") == 0
    assert read(f"d{output}") == {
        "tokens": [text.split() for text in TEXTS],
        "pos_tags": [None, None],
        "ner_tags": [["O", "O", "O", "B-city"]] * 2,
        "topics": [["air"]] * 2,
        "source_row": [1, 1],
    }
    assert "describe the old words: 'pos_tags'." in capsys.readouterr().err


def test_named_columns_keep_their_spelling_and_shape(capsys):
    line = '{"ents": %s, "price":1.10, "Body": "%s", "text": "other", "source_row": 9, "spans": %s'
    Path("in.jsonl").write_text(line % ('[[7, 11, "city"]]', TEXT, "[[0, 3]]") + "}\n")
    assert augment("in.jsonl", "-", "--text-column", "body", "--spans-column", "ents") == 0
    out, err = capsys.readouterr()
    assert out.splitlines()[0] == line % ('[[10, 14, "city"]]', TEXTS[0], "null") + ', "paralsw_source_row": 1}'
    assert "the new one is 'paralsw_source_row'" in err and "words: 'spans'." in err


def test_arrow_types_are_kept():
    spans = pa.struct({"start": pa.list_(pa.int16()), "end": pa.list_(pa.int16()), "seen": pa.list_(pa.date32())})
    schema = pa.schema({"text": pa.large_string(), "spans": spans, "kind": pa.dictionary(pa.int8(), pa.string())})
    row = {"text": TEXT, "spans": {"start": [7], "end": [11], "seen": [date(2020, 1, 2)]}, "kind": "a"}
    pq.write_table(pa.Table.from_pylist([row] * 130, schema), "in.parquet")
    assert augment("in.parquet", "out.parquet") == 0
    table = pq.read_table("out.parquet")
    assert table.schema.types[:3] == pq.read_schema("in.parquet").types and len(table) == 260
    assert table["spans"][-1].as_py() == {"start": [12], "end": [16], "seen": [date(2020, 1, 2)]}


@pytest.mark.parametrize("source", ["in", "in.parquet"])
def test_tags_take_their_names_from_the_features(source):
    data = datasets.Dataset.from_list([{"tokens": TAGGED["tokens"], "ner_tags": [1, 1, 0]}])
    data = data.cast_column("ner_tags", datasets.Sequence(datasets.ClassLabel(names=["B-city", "O"])))
    (data.to_parquet if "." in source else data.save_to_disk)(source)
    assert augment(source, "out") == 0
    written = datasets.load_from_disk("out")
    assert written[0]["ner_tags"] == [1, 1, 1, 0] and written.features["ner_tags"] == data.features["ner_tags"]


def test_tags_win_over_spans_unless_those_are_named():
    write("in.jsonl", [{"text": TEXT, "spans": SPANS, **TAGGED}])
    assert augment("in.jsonl", "a.jsonl") == augment("in.jsonl", "b.jsonl", "--spans-column", "spans") == 0
    tags, spans = read("a.jsonl"), read("b.jsonl")
    assert tags["text"] == spans["text"] == TEXTS and spans["spans"] == MOVED and all(tags["ner_tags"])
    assert tags["spans"] == spans["tokens"] == spans["ner_tags"] == spans["pos_tags"] == [None, None]


def test_a_class_is_not_taken_for_tags():
    write("in.csv", [{"text": TEXT, "tokens": 3, "labels": 1}])
    assert augment("in.csv", "out.csv") == 0
    assert read("out.csv") == {"text": TEXTS, "tokens": [None, None], "labels": [1, 1], "source_row": [1, 1]}


def test_shortfall_and_bad_rows(opener, read_rows, capsys):
    rows = [(TEXT, SPANS), ("short", SPANS), ("once", None), ("never", []), (TEXT, "[7,"), (None, [])]
    write("in.jsonl", [{"text": text, "spans": spans} for text, spans in rows])
    assert augment("in.jsonl", "out.jsonl", "--json", "--seed", "3", "--confidence", "0.5", "--protect", "fly") == 0
    out, err = capsys.readouterr()
    assert [json.loads(out)[name] for name in ("variants", "with_fewer", "with_none", "failed")] == [3, 2, 1, 3]
    assert "3 of 6 rows gave 3 variants" in err and "fewer than 2: 2, of which 1 got none" in err
    assert "Row 2: Bad offsets" in err and "Row 5: The column 'spans' must hold a list" in err
    assert [row["row"] for row in read_rows("out.jsonl.paralsw-errors.jsonl")] == [2, 5, 6]
    assert read("out.jsonl")["source_row"] == [1, 1, 3]
    ((items, options),) = opener.calls  # the bad rows did not break up the batch
    assert options == {"count": 2, "seed": 3, "confidence": 0.5} and items[0]["protect"] == ["fly"]


def test_bad_tokens_fail_alone(capsys):
    write("in.jsonl", [TAGGED | {"ner_tags": ["O"]}, TAGGED | {"ner_tags": None}, TAGGED | {"tokens": 3}, TAGGED])
    assert augment("in.jsonl", "out.jsonl") == 0 and read("out.jsonl")["source_row"] == [4, 4]
    assert "Row 1: The row has 3 tokens and 1 tags" in capsys.readouterr().err


def test_lines_and_an_output_of_no_rows():
    Path("in.txt").write_text(f"never\n\n{TEXT}\n")
    assert augment("in.txt", "out.csv") == 0 and read("out.csv") == {"text": TEXTS, "source_row": [2, 2]}
    Path("in.txt").write_text("never\n")
    assert augment("in.txt", "out") == augment("in.txt", "out.parquet") == 0
    assert len(datasets.load_from_disk("out")) == len(pq.read_table("out.parquet")) == 0


def test_a_stopped_job_resumes(opener):
    rows = [{"text": f"{TEXT} {n}", "spans": SPANS} for n in range(40)]
    write("in.jsonl", rows)
    task = corpus.Augment(Deferred(lambda: opener, {}), count=2)
    corpus.run(task, "in.jsonl", "whole.jsonl")
    opener.stop_at = f"{TEXT} 35"
    with pytest.raises(KeyboardInterrupt):
        corpus.run(task, "in.jsonl", "out.jsonl")
    opener.stop_at = None
    write("other.jsonl", [{**row, "spans": []} for row in rows])
    with pytest.raises(ValueError, match="differs in: input"):
        corpus.run(task, "other.jsonl", "out.jsonl")
    summary = corpus.run(task, "in.jsonl", "out.jsonl")
    assert (summary.resumed, summary.variants) == (32, 80)
    assert Path("out.jsonl").read_bytes() == Path("whole.jsonl").read_bytes()


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("in.jsonl -o o.jsonl --count 2 --top-k 1", "--top-k is for pairs"),
        ("in.jsonl -o o.jsonl --count 2 --method pts", "--method is for pairs"),
        ("in.jsonl -o o.jsonl --count 2 --rules patterns", "--rules is for pairs"),
        ("in.jsonl -o o.jsonl --spans-column spans", "give --count"),
        ("in.jsonl -o o.jsonl --count 2 --spans-column ents", "no column 'ents'"),
        ("in.jsonl -o o.jsonl --count 2 --text-column body", "no column 'body'"),
        ("in.jsonl -o o.jsonl --count 101", "from 1 to 100"),
        ("in.jsonl -o o.jsonl --count 2 --confidence 2", "from 0 to 1"),
        ("in.jsonl -o in.jsonl --count 2", "is the input"),
        ("in.jsonl -o - --count 2 --json", "need a file"),
        ("- -o o.jsonl --count 2", "name a file"),
        ("folder -o o.jsonl --count 2", "folder of documents"),
    ],
)
def test_refusals_come_before_the_models(command, message, monkeypatch, capsys):
    monkeypatch.setattr("paralsw.cli.augment.load_pipeline", None)
    write("in.jsonl", [{"text": TEXT, "spans": SPANS}])
    Path("folder").mkdir()
    Path("folder/a.txt").write_text(TEXT)
    assert main(["augment", *command.split()]) == 2 and message in capsys.readouterr().err
