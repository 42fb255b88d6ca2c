import csv
import gzip
import io
import json
import os
import tracemalloc
from decimal import Decimal
from pathlib import Path

import datasets
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from paralsw import corpus
from paralsw.text.checks import MAX_CHARACTERS

few = settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
TEXT = st.text(st.sampled_from('a é😀"\\{},:;\t\r\n=\x85\u2028'), max_size=8)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=5,
)


def read_csv(path, encoding="utf-8", **options):
    with open(path, encoding=encoding, newline="") as file:
        return list(csv.reader(file, **options))


def test_a_json_line_keeps_every_other_byte(enlarger):
    line = '{"n":1.10,"in":{"text":"big"} , "text" : "a big \\u00e9", "x":1e400,"k":123456789012345678901234567890 }'
    Path("in.jsonl").write_text(f"\ufeff{line}\r\n\r\n", encoding="utf-8")
    corpus.run(enlarger.task(), "in.jsonl", "out.jsonl")
    expected = line.replace("a big \\u00e9", "a large é")[:-1] + ', "marked": true, "error": null}\n'
    assert Path("out.jsonl").read_text(encoding="utf-8") == expected


@few
@given(others=st.dictionaries(TEXT, JSON, max_size=3), text=TEXT)
def test_json_rows_pass_through(enlarger, read_rows, write_rows, others, text):
    write_rows("in.jsonl", [{**others, "text": f"big{text}"}])
    corpus.run(enlarger.task(), "in.jsonl", "out.jsonl")
    assert list(read_rows("out.jsonl")[0].items()) == [
        *{**others, "text": f"large{text}"}.items(),
        ("marked", True),
        ("error", None),
    ]


def test_bad_lines_are_recorded_in_their_place(enlarger, read_rows):
    lines = ['{"text": "é big é"}', '{"text": "cut', "[1]", '{"text": null}', '{"text": 5}', '{"id": 6}', "[" * 10**5]
    lines += ['{"text": "\\ud800 big"}', '{"text": "small"}', '{"text": "big \udcff"}', '{"text": "big"}']
    Path("in.jsonl.gz").write_bytes(gzip.compress("\n".join(lines).encode(errors="surrogateescape")))
    summary = corpus.run(enlarger.task(), "in.jsonl.gz", "out.jsonl")
    rows = read_rows("out.jsonl")
    causes = [
        "Line 2 is not JSON",
        "not a JSON object",
        "empty",
        "a string",
        "empty",
        "nested",
        "Unicode",
        "too short",
    ]
    assert all(cause in row["error"] for cause, row in zip([*causes, "Line 10 has bytes"], rows[1:-1], strict=True))
    assert [rows[0]["text"], rows[8]["text"], rows[-1]["text"]] == ["é large é", "small", "large"]
    assert rows[1]["error"].endswith('It reads: {"text": "cut')
    assert (summary.rows, summary.failed, summary.texts, summary.errors[4]["name"]) == (11, 9, 3, 6)


@pytest.mark.parametrize(
    ("encoding", "delimiter", "above", "written"),
    [
        ("utf-8", ",", "", "utf-8"),
        ("utf-8-sig", ";", "sep=;\r\n", "utf-8-sig"),
        ("utf-16", "\t", "", "utf-16"),
        ("cp1252", ";", "Report;;;\r\n\r\n", "utf-8-sig"),
    ],
)
def test_csv_as_excel_saves_it(enlarger, encoding, delimiter, above, written):
    long = "“big”, café;\r\n" + 'a "word" ' * 20_000
    rows = [["zip", "Text ", "zip", ""], ["007", long, "-5", "=A1"], ["1e5", "big", "12345678901234567890", ""]]
    content = io.StringIO()
    csv.writer(content, delimiter=delimiter).writerows([*rows, [""] * 4, []])
    Path("in.csv").write_bytes((above + content.getvalue()).encode(encoding))
    assert corpus.run(enlarger.task(), "in.csv", "out.csv").rows == 2
    expected = [
        [*rows[0], "marked", "error"],
        *([a, b.replace("big", "large"), c, d, "true", ""] for a, b, c, d in rows[1:]),
    ]
    assert read_csv("out.csv", written, delimiter=delimiter)[above.count("\n") :] == expected


@few
@given(cells=st.lists(TEXT, min_size=1, max_size=3))
def test_csv_cells_pass_through(enlarger, cells):
    with open("in.csv", "w", encoding="utf-8", newline="") as file:
        file.write("text,other\n")
        csv.writer(file).writerows(["big", cell] for cell in cells)
    corpus.run(enlarger.task(), "in.csv", "out.csv")
    assert read_csv("out.csv")[1:] == [["large", cell, "true", ""] for cell in cells]


@pytest.mark.parametrize(
    ("name", "content", "texts", "failed"),
    [
        ("in.csv", 'id,text\n1,"big\n2,big\n3,"a, big"\n4,big,x\n5\n', ['"big', "large", "a, large", "big", None], 3),
        ("in.csv", 'text\nbig,"one\nbig two"\n""\n', ['large,"one', 'large two"', ""], 1),
        ("in.tsv", 'id\ttext\n1\t"A big" one\n2\t"big\n', ['"A large" one', '"large'], 0),
        ("in.tsv", 'id\ttext\n1\t"A big.\n2\tbig\n3\tbig."\n', ['"A large.', "large", 'large."'], 0),
        ("in.csv", 'id, text\n1, "a, big"\n', ["a, large"], 0),
        ("in.txt", "big\n\n big \n", ["large", " large "], 0),
    ],
)
def test_a_stray_quote_swallows_no_row(enlarger, read_rows, name, content, texts, failed):
    Path(name).write_text(content)
    assert corpus.run(enlarger.task(), name, "out.jsonl").failed == failed
    assert [row.get("text") for row in read_rows("out.jsonl")] == texts


def test_a_row_of_data_is_not_taken_for_the_header():
    Path("in.csv").write_text("kind,body\ntext,big\n")
    with pytest.raises(ValueError, match="no column 'text'; its columns are 'kind', 'body'"):
        corpus.open_source("in.csv")


def test_no_text_becomes_a_formula(enlarger, write_rows):
    write_rows("in.jsonl", [{"text": "=big()", "@a": " +1", "n": -5, "list": ["=x"]}, {"text": "-1+2", "@a": "\tx"}])
    corpus.run(enlarger.task(), "in.jsonl", "out.csv")
    assert read_csv("out.csv") == [
        ["text", "'@a", "n", "list", "marked", "error"],
        ["'=large()", "' +1", "-5", '["=x"]', "true", ""],
        ["'-1+2", "'\tx", "", "", "false", "The text is too short."],
    ]


@pytest.mark.parametrize("name", ["in.tsv", "in.jsonl"])
def test_guarded_cells_read_back_unchanged(enlarger, write_rows, name):
    texts = ["--- big", "=big", "- big", "'=big", "'tis big", "---big(1)"]
    if name == "in.tsv":
        Path(name).write_text(
            "text\tsum\tn\n" + "".join(f"{'' if t != texts[3] else t[0]}{t}\t=1+1\t-5\n" for t in texts)
        )
    else:
        write_rows(name, [{"text": text, "sum": "=1+1", "n": "-5"} for text in texts])
    corpus.run(enlarger.task(), name, "out.csv")
    cells = read_csv("out.csv")[1:]
    assert cells[0][:3] == ["--- large", "'=1+1", "-5"] and all(row[0][0] == "'" for row in cells[1:])
    rows = [row.fields for row in corpus.open_source("out.csv")]
    assert [(row["text"], row["sum"]) for row in rows] == [(text.replace("big", "large"), "=1+1") for text in texts]


def test_a_marked_cell_keeps_its_opening(enlarger):
    Path("in.csv").write_text("text,n\n--- big,'=1\n- big,+1\n'+big,\n=big,\n")
    corpus.run(enlarger.task(), "in.csv", "out.csv")
    expected = [["--- large", "'=1"], ["- large", "+1"], ["'+large", ""], ["'=large", ""]]
    assert [row[:2] for row in read_csv("out.csv")[1:]] == expected


def test_cells_beyond_the_header_are_not_lost(enlarger):
    Path("in.csv").write_text("id,text\n1,big, and more\n")
    corpus.run(enlarger.task(), "in.csv", "out.csv")
    assert read_csv("out.csv")[1][-1].endswith("It reads: 1,big, and more")


@pytest.mark.parametrize("piece", ["x" * 1000, "x," * 500 + "\n"], ids=["one line", "many lines"])
def test_a_cell_past_the_limit_is_one_failed_row(enlarger, piece):
    Path("in.csv").write_text(f'id,text\n1,"{piece * (MAX_CHARACTERS // 1000 + 1)}"\n2,big\n')
    summary = corpus.run(enlarger.task(), "in.csv", "out.csv")
    assert (summary.rows, summary.failed) == (2, 1) and "limit" in summary.errors[0]["error"]


def test_an_id_that_could_have_thousands_is_refused(enlarger, read_rows):
    ambiguous = ["1.000", "12,000", "1.500", "1.000.000", "1.000,0", "1\u00a0000", "1'000", "1,00,000"]
    ids = [*ambiguous, "1.2E+09", "1.5", "1.2E+01", "7,00", " 007"]
    Path("in.csv").write_text("buyer;text\n" + "".join(f"{id};big\n" for id in ids), encoding="utf-8")
    corpus.run(enlarger.task({"id": "buyer"}), "in.csv", "out.jsonl")
    rows = read_rows("out.jsonl")
    assert [row["buyer"] for row in rows if "ambiguous" in (row["error"] or "")] == ambiguous
    assert [row["buyer"] for row in rows if row["marked"]] == ids[-3:]


def test_linked_folders_are_read_and_the_rest_is_reported(enlarger):
    for name in ("in/real/a.txt", "in/notes.xyz", "in/.hidden.txt", "elsewhere/b.txt"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text("big")
    links = {"in/linked": "../elsewhere", "in/alias": "real", "in/up": "..", "in/gone": "no", "in/gone.txt": "no"}
    for name, target in {**links, "elsewhere/back": "../in"}.items():
        Path(name).symlink_to(target)
    summary = corpus.run(enlarger.task(), "in", "out")
    assert sorted(path.as_posix() for path in Path("out").rglob("*.txt")) == ["out/linked/b.txt", "out/real/a.txt"]
    assert [entry["name"] for entry in summary.errors] == ["gone.txt"]
    passed_over = [entry.split()[0] for entry in summary.passed_over]
    assert passed_over == [".hidden.txt", "alias", "gone", "linked/back", "notes.xyz", "up"]


def test_outputs_are_no_more_open_than_they_may_be(enlarger, request):
    usual = os.umask(0o022)
    request.addfinalizer(lambda: os.umask(usual))
    Path("in/own").mkdir(0o700, parents=True)
    files = {"in/own/a.txt": 0o644, "in/b.txt": 0o600, "open.csv": 0o644, "own.csv": 0o600}
    for name, mode in files.items():
        Path(name).write_text("text\nbig\n")
        Path(name).chmod(mode)
    Path("in/short.txt").write_text("no")
    errors = corpus.run(enlarger.task(), "in", "out").error_file
    corpus.run(enlarger.task(), "own.csv", "own.jsonl")
    corpus.run(enlarger.task(), "open.csv", "open.jsonl")
    corpus.run(enlarger.task(keep_edits=True), "open.csv", "edits.jsonl")
    private = [errors, "out/own", "out/b.txt", "own.jsonl", "edits.jsonl"]
    assert [name for name in [*private, "open.jsonl"] if Path(name).stat().st_mode & 0o077] == ["open.jsonl"]


@pytest.mark.parametrize(("source", "kept"), [("in", "out.paralsw-errors.jsonl"), ("in/a.txt", "out.json")])
def test_no_output_of_a_job_replaces_a_key(enlarger, key, source, kept):
    Path("in").mkdir()
    Path("in/a.txt").write_text("big")
    key.save(kept)
    with pytest.raises(FileExistsError, match="key"):
        corpus.run(enlarger.task(), source, "out" if source == "in" else kept)
    assert not enlarger.seen


def test_no_result_takes_a_column_of_the_input(enlarger, read_rows, write_rows):
    write_rows("in.jsonl", [{"text": "big"}, {"text": "no", "Error": 1, "paralsw_error": 2}])
    summary = corpus.run(enlarger.task(), "in.jsonl", "out.jsonl")
    assert summary.renamed == {"error": "paralsw_paralsw_error"}
    assert list(read_rows("out.jsonl")[1].values()) == ["no", 1, 2, False, "The text is too short."]


def test_parquet_keeps_its_types(enlarger, read_rows):
    columns = {
        "n": pa.array([2**64 - 1, None], pa.uint64()),
        "text": pa.array(["big", None], pa.large_string()),
        "when": pa.array([1, None], pa.timestamp("ns", "UTC")),
        "price": pa.array([Decimal("1.10"), None]),
        "kind": pa.array(["a", "b"]).dictionary_encode(),
        "blob": [b"\xff", None],
        "ratio": pa.array([float("inf"), 0.5], pa.float32()),
    }
    pq.write_table(pa.concat_tables([pa.table(columns)] * 100), "in.parquet", row_group_size=70)
    for name in ("out.parquet", "out.jsonl"):
        corpus.run(enlarger.task(keep_edits=True), "in.parquet", name)
    before, after = pq.read_table("in.parquet"), pq.read_table("out.parquet")
    assert after.column_names == [*columns, "edits", "marked", "error"]
    assert (
        after.drop_columns(["text", "edits", "marked", "error"]).to_pylist() == before.drop_columns("text").to_pylist()
    )
    assert after.schema.types[:7] == before.schema.types and after["text"].to_pylist() == ["large", None] * 100
    first = read_rows("out.jsonl")[0]
    assert [first[name] for name in ("n", "price", "blob", "ratio")] == [2**64 - 1, "1.10", "/w==", None]
    assert first["edits"] == after["edits"][0].as_py()


def test_a_column_of_no_one_type_goes_to_parquet_as_text(enlarger, write_rows):
    first = {"text": "big", "late": None, "mixed": 1, "huge": 2**70, "exact": 2**60 + 1, "empty": {}}
    write_rows("in.jsonl", [first] * 128 + [{"text": 5, "late": [1.5], "mixed": "a", "exact": 0.5}])
    corpus.run(enlarger.task(), "in.jsonl", "out.parquet")
    rows = pq.read_table("out.parquet").to_pylist()
    assert list(rows[0].values()) == ["large", None, "1", str(2**70), str(2**60 + 1), "{}", True, None]
    assert list(rows[-1].values())[:5] == ["5", [1.5], "a", None, "0.5"]


def test_a_dataset_keeps_its_features(enlarger, monkeypatch, read_rows):
    features = datasets.Features(text=datasets.Value("string"), label=datasets.ClassLabel(names=["no", "yes"]))
    data = datasets.Dataset.from_dict({"text": ["a big", "b big", "c"], "label": [0, 1, 1]}, features)
    test = data.select([2, 1])
    datasets.DatasetDict(train=data, test=test).save_to_disk("in")
    with pytest.raises(ValueError, match="it has train, test"):
        corpus.open_source("in")
    corpus.run(enlarger.task(), corpus.open_source("in", split="test"), "out")
    marked = datasets.load_from_disk("out")
    assert marked.features["label"] == features["label"] and list(marked["text"]) == ["c", "b large"]

    asked = []
    monkeypatch.setattr(datasets, "load_dataset", lambda *args, **kwargs: asked.append((args, kwargs)) or test)
    corpus.run(enlarger.task(), corpus.open_source("someone/reviews@v2", split="test", subset="en"), "hub.jsonl")
    corpus.run(enlarger.task(), test, "object.jsonl")
    assert asked == [(("someone/reviews", "en"), {"split": "test", "revision": "v2"})]
    assert read_rows("hub.jsonl") == read_rows("object.jsonl") == marked.to_list()


def test_a_folder_is_mirrored(enlarger, read_rows):
    files = {"a.txt": "“big”\r\n".encode("utf-16"), "sub/b.md": b"`big` big", "short.txt": b"no", "bad.txt": b"\0\1"}
    for name, data in {**files, "owner.key": b"big", ".git/c.txt": b"big", "~$a.docx": b"big"}.items():
        Path("in", name).parent.mkdir(parents=True, exist_ok=True)
        Path("in", name).write_bytes(data)
    summary = corpus.run(enlarger.task(), "in", "out")
    mirrored = {p.relative_to("out").as_posix(): p.read_bytes() for p in Path("out").rglob("*") if p.is_file()}
    assert mirrored == {"a.txt": "“large”\r\n".encode("utf-16"), "sub/b.md": b"`big` large"}
    assert [entry["name"] for entry in read_rows(summary.error_file)] == ["bad.txt", "short.txt"]
    for output, cause in [("out", "exists already"), ("in/sub/new", "inside the input"), ("out.csv", "into a folder")]:
        with pytest.raises((ValueError, FileExistsError), match=cause):
            corpus.run(enlarger.task(), "in", output)


@pytest.mark.parametrize("suffix", ["jsonl", "csv"])
def test_memory_does_not_grow_with_the_corpus(enlarger, suffix):
    def peak(rows):
        text = "smallest" * 5000
        line = json.dumps({"text": text}) if suffix == "jsonl" else text
        Path(f"in.{suffix}").write_text("text\n" + f"{line}\n" * rows)
        tracemalloc.start()
        corpus.run(enlarger.task(), f"in.{suffix}", f"out.{suffix}")
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(1)  # imports
    assert peak(60) < 1.5 * peak(20)
