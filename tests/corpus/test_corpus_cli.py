import csv
import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from transformers import pipeline

from paralsw import detect
from paralsw.cli import main

ROOT = Path(__file__).parents[2]
MARKED = ROOT / "tests/vectors/keyed-1-marked.txt"


def test_embed_then_extract(open_gate, tiny, passage, keyfile, write_rows, read_rows, capsys):
    buyers = [(passage, "007"), ("It is 4 or 5.", 8), (passage, 9.0), (passage, None), (passage, "x")]
    write_rows("in.jsonl", [{"id": f"r{n}", "text": text, "buyer": buyer} for n, (text, buyer) in enumerate(buyers)])
    options = ["--key", keyfile, "--model", tiny("t5"), "--strength", "strong", "--mark-id-column", "buyer"]
    assert main(["embed", "in.jsonl", "-o", "marked.jsonl", *options, "--json"]) == 1
    out, err = capsys.readouterr()
    assert json.loads(out)["failed"] == 3 and "Row 2 (r1): The text is too short" in err and "2 of 5 marked" in err
    assert list(read_rows("marked.jsonl")[0]) == ["id", "text", "buyer", "marked", "error"]
    assert [row["marked"] for row in read_rows("marked.jsonl")] == [True, False, True, False, False]
    assert main(["extract", "marked.jsonl", "--key", keyfile, "-o", "found.parquet"]) == 0
    found = pq.read_table("found.parquet").to_pydict()
    assert found["mark_id"] == [7, None, 9, None, None] and found["id"] == ["r0", "r1", "r2", "r3", "r4"]
    assert "the new one is 'paralsw_error'" in capsys.readouterr().err


def test_a_folder_keeps_its_markup(open_gate, tiny, passage, keyfile, capsys):
    Path("in").mkdir()
    code = f"<pre>{passage[:2000]}</pre>"
    french = "<p>Il est très important que les enfants soient dans la maison avec leur mère pour le dîner.</p>"
    Path("in/a.html").write_text(f"{code}{french}<p>{passage}</p>", encoding="utf-8")
    assert main(["embed", "in", "-o", "out", "--key", keyfile, "--model", tiny("t5"), "--strength", "strong"]) == 0
    assert "not in English" in capsys.readouterr().err
    assert Path("out/a.html").read_text(encoding="utf-8").startswith(code + french)
    assert [main(["extract", folder, "--key", keyfile]) for folder in ("out", "in")] == [0, 1]


def test_the_exchange_scheme(open_thresholds, tiny, passage, write_rows, capsys):
    write_rows("in.jsonl", [{"text": passage, "note": "A"}])
    options = ["--model", tiny("t5"), "--scheme", "exchange"]
    assert main(["embed", "in.jsonl", "-o", "marked.csv", "--message-column", "note", *options]) == 0
    assert main(["extract", "marked.csv", *options]) == 0
    assert capsys.readouterr().out == "Row 1: marked with the message 'A'\n"


def test_an_exchange_mark_that_a_pipeline_made_is_read_from_a_row(open_thresholds, tiny, passage, write_rows):
    text = (
        f"Le large plan est important pour la ville, mais il ne change pas la place, et le film est long.\n\n{passage}"
    )
    marked = pipeline("text-watermarking", model=tiny("t5"), scheme="exchange")(text, id=5)
    write_rows("in.jsonl", [{"text": marked["text"]}])
    assert main(["extract", "in.jsonl", "--model", tiny("t5"), "--scheme", "exchange"]) == 0


def test_the_verdict_allows_for_the_number_of_texts(key, keyfile, write_rows, capsys):
    text = MARKED.read_text(encoding="utf-8")
    alpha = 5 * detect(text, key, 1e-200).p_value
    for others, status in [(1, 0), (9, 1)]:
        write_rows("in.jsonl", [{"text": text}, {"text": None}, *[{"text": "Nearly nothing."}] * others])
        assert main(["extract", "in.jsonl", "--key", keyfile, "--alpha", str(alpha), "--json"]) == status
        first, *_, last = json.loads(capsys.readouterr().out)
        assert first["corrected_p_value"] == first["p_value"] * (1 + others) and last["corrected_p_value"] == 1
        assert first["detected"] == (first["corrected_p_value"] <= alpha) == (status == 0)


def test_extract_reads_a_folder_without_torch(keyfile):
    Path("in").mkdir()
    shutil.copy(MARKED, "in/a.txt")
    Path("in/b\x1b.txt").write_text("Nothing here.")
    code = f"import sys, paralsw.cli as c; c.main(['extract', 'in', '--key', {keyfile!r}])\n"
    code += "print({'torch', 'transformers', 'pyarrow', 'datasets'} & {*sys.modules})"
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    lines = subprocess.check_output([sys.executable, "-c", code], text=True, env=environment).splitlines()
    assert lines[0].startswith("Row 1 (a.txt): marked with") and "corrected" in lines[0]
    assert lines[1].startswith("Row 2 (b\\x1b.txt): too short to tell") and lines[2] == "set()"


def test_substitute(saved, substituter, capsys):
    Path("in.csv").write_text("sentence,word,at\nA big dog met a big cat.,big,16\nA dog.,,\n")
    common = ["--text-column", "sentence", "--top-k", "1", "--model", saved]
    columns = ["--target-column", "word", "--start-column", "at"]
    assert main(["substitute", "--input", "in.csv", "-o", "out.csv", *columns, *common]) == 0
    first, second = csv.DictReader(Path("out.csv").read_text().splitlines())
    assert json.loads(first["substitutes"]) == substituter(first["sentence"], target="big", start=16, top_k=1) != []
    assert second["error"] == "The row names no target."
    assert main(["substitute", *common, "--protect", "big", "in.csv"]) == 0
    rows = map(json.loads, capsys.readouterr().out.splitlines())
    assert [[word["word"] for word in row["substitutes"]] for row in rows] == [["dog", "met", "cat"], ["dog"]]
    assert main(["substitute", "in.csv", "-o", "out.parquet", *common]) == 0
    (best,) = pq.read_table("out.parquet")["substitutes"][1].as_py()[0]["substitutes"]
    assert best["edits"][-1]["old"] == "dog" and "sequence" not in best


def test_paraphrase_and_augment(searcher, write_rows, read_rows):
    searcher.save_pretrained("model")
    text, options = "The road is quiet.", ["--top-k", "1", "--model", "model"]
    write_rows("in.jsonl", [{"text": text}, {"text": "word " * 200}, {"text": "Hm."}])
    assert main(["paraphrase", "in.jsonl", "-o", "out.parquet", *options]) == 0
    (best,) = searcher(text, top_k=1)
    edits = best.pop("edits")  # `approx` takes no nested values
    (found,), *others = pq.read_table("out.parquet")["paraphrases"].to_pylist()
    assert found.pop("edits") == edits and found == pytest.approx(best) and others == [None, []]
    assert main(["augment", "in.jsonl", "--text-column", "text", "-o", "pairs.jsonl", *options]) == 0
    assert read_rows("pairs.jsonl") == [{"sentence1": best["paraphrase"], "sentence2": text, "label": 1}]


@pytest.mark.parametrize("options", [[], ["--text-column", "text"]])
def test_augment_keeps_the_label_of_the_source(searcher, read_rows, options):
    searcher.save_pretrained("model")
    Path("in.csv").write_text('Label,text\n"a\tb",The road is quiet.\n-1,The box is big.\n')
    for name in ("pairs.jsonl", "pairs.tsv"):
        assert main(["augment", "in.csv", "-o", name, "--model", "model", *options]) == 0
    assert [(row["label"], row["source_label"]) for row in read_rows("pairs.jsonl")] == [(1, "a\tb"), (1, "-1")]
    cells = [line.split("\t")[2:] for line in Path("pairs.tsv").read_text().splitlines()]
    assert cells == [["label", "source_label"], ["1", "a b"], ["1", "-1"]]


def test_every_mark_in_a_row_is_reported(key, keyfile, write_rows, read_rows, monkeypatch, capsys):
    found = detect(MARKED.read_text(encoding="utf-8"), key)
    other = replace(found, id=8, message=None)
    monkeypatch.setattr("paralsw.watermark.schemes.keyed_2.detect", lambda *_: replace(found, others=[other]))
    write_rows("in.jsonl", [{"text": "Two marks."}])
    assert [main(["extract", "in.jsonl", "--key", keyfile, *output]) for output in ([], ["-o", "o.jsonl"])] == [0, 0]
    assert ", and marked with id 8 (" in capsys.readouterr().out
    assert read_rows("o.jsonl")[0]["other_marks"] == [
        {"id": 8, "message": None, "start": found.start, "end": found.end}
    ]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("embed in.csv -o in.csv --key k.json", "is the input"),
        ("embed in.csv -o k.json --key k.json", "is the key file"),
        ("embed in.csv -o out.docx --key k.json", "must end in"),
        ("embed in.csv -o no/out.csv --key k.json", "folder is missing"),
        ("embed in.csv -o out.csv", "needs --key"),
        ("embed in.csv -o out.csv --key k.json --id -1", "whole number"),
        ("embed in.csv -o out.csv --key k.json --id 1 --message-column text", "not both"),
        ("embed in.csv -o out.csv --key k.json --mark-id-column buyer", "no column 'buyer'"),
        ("extract in.csv --key k.json --text-column body", "its columns are 'text'"),
        ("extract in.csv --key k.json --split test", "no splits"),
        ("extract gone.csv --key k.json", "No such file"),
        ("extract header.csv --key k.json", "holds no rows"),
        ("extract k.json --key k.json", "is a paralsw key"),
        ("extract array.json --key k.json", "one JSON array"),
        ("substitute --input book.xlsx", "Excel workbook"),
        ("extract book.csv --key k.json", "Excel workbook"),
        ("extract bad.parquet --key k.json", "not a Parquet file"),
        ("extract cut.csv.gz --key k.json", "damaged"),
        ("extract . --key k.json", "holds no documents"),
        ("extract page --key k.json -o out.csv", "--output is for many texts"),
        ("substitute", "one of TEXT and --input"),
        ("substitute word -o out.csv", "TEXT names no file"),
        ("paraphrase in.csv --plot a.png", "one text"),
    ],
)
def test_mistakes_are_named_before_any_model_loads(keyfile, monkeypatch, capsys, command, message):
    monkeypatch.setattr("paralsw.cli.embed.load_pipeline", lambda *_, **__: pytest.fail("A model was loaded."))
    files = {"in.csv": b"text\nbig\n", "header.csv": b"text\n", "bad.parquet": b"text", "cut.csv.gz": b"\x1f\x8b"}
    files |= {"array.json": b'[{"text": "a"},\n{"text": "b"}\n]'}
    files |= dict.fromkeys(["book.xlsx", "book.csv"], b"PK\3\4 xl/workbook.xml")
    files |= {"page": b"Words.", "k.json": Path(keyfile).read_bytes()}
    for name, data in files.items():
        Path(name).write_bytes(data)
    assert main(command.split()) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1) and message in err
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == files


def test_a_job_with_no_good_row_fails(keyfile, write_rows, read_rows):
    write_rows("in.jsonl", [{"text": None}])
    assert main(["extract", "in.jsonl", "--key", keyfile, "-o", "out.jsonl"]) == 2
    assert "empty" in read_rows("out.jsonl")[0]["error"]


@pytest.mark.parametrize(("module", "output"), [("pyarrow.parquet", "out.parquet"), ("datasets", "out")])
def test_a_missing_extra_gives_its_install_line(keyfile, monkeypatch, capsys, module, output):
    monkeypatch.setitem(sys.modules, module, None)
    Path("in.csv").write_text("text\nbig\n")
    assert main(["extract", "in.csv", "--key", keyfile, "-o", output]) == 2
    assert 'pip install ".[corpus]"' in capsys.readouterr().err
