import codecs
import io
import json
import subprocess
import sys
from pathlib import Path

import pytest
from transformers import pipeline

from paralsw import undo
from paralsw.cli import main
from paralsw.editing import STRENGTHS
from paralsw.files.outputs import write_atomically

VECTORS = Path(__file__).with_name("vectors")


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout


def test_help_imports_no_slow_library():
    slow = {"torch", "transformers", "wordfreq", "lemminflect"}
    code = f"import sys, paralsw.cli as c; c.build_parser(); print({slow} & {{*sys.modules}})"
    assert python(code).endswith("set()\n")


@pytest.mark.parametrize(
    "imports",
    [
        "import paralsw; import transformers.pipelines",
        "import transformers.pipelines, paralsw",
        "import paralsw.pipelines.base",
    ],
)
def test_tasks_are_registered_in_any_import_order(imports):
    assert "lexical-substitution" in python(
        f"{imports}; import transformers.pipelines as p; print(p.get_supported_tasks())"
    )


@pytest.fixture(scope="module")
def saved(tiny, tiny_preset, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    pipeline("lexical-substitution", model=tiny("t5"), preset=tiny_preset("default")).save_pretrained(folder)
    return str(folder)


def test_substitute(saved, capsys, monkeypatch):
    assert main(["substitute", "A big dog.", "--target", "big", "--top-k", "3", "--model", saved, "--json"]) == 0
    assert [list(result) for result in json.loads(capsys.readouterr().out)] == [
        ["substitute", "lemma", "score", "edits", "sequence"]
    ] * 3
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"A big dog.")))
    assert main(["substitute", "-", "--protect", "dog", "--model", saved]) == 0
    assert [line.partition(":")[0] for line in capsys.readouterr().out.splitlines()] == ["big (2)"]


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [(b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_BE, "utf-16-be"), (b"", "cp1252")],
)
def test_a_file_is_marked_byte_for_byte(open_thresholds, tiny, passage, tmp_path, capsys, mark, encoding):
    source, marked, model = tmp_path / "in.txt", tmp_path / "out.txt", ["--model", tiny("t5"), "--scheme", "exchange"]
    text = ("“Café” \t\n" + passage * 2).replace("\n", "\r\n")
    source.write_bytes(mark + text.encode(encoding))
    assert main(["embed", str(source), "-o", str(marked), "--message", "A\x1b", "--json", *model]) == 0
    result = json.loads(capsys.readouterr().out)
    assert marked.read_bytes() == mark + result["text"].encode(encoding)
    assert undo(result["text"], result["edits"]) == text
    assert [main(["extract", str(path), *model]) for path in (marked, source)] == [0, 1]
    assert capsys.readouterr().out == "A\\x1b\nNo mark found.\n"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("substitute dog --target cat", "does not occur"),
        ("substitute dog --start 1 --end 9", "Bad offsets"),
        ("substitute dog --model ./no/such/model", "Cannot load the model"),
        ("substitute dog --model {roberta}", "not a Seq2Seq"),
        ("capacity missing.txt", "missing.txt: No such file"),
        ("extract binary.txt", "not plain text"),
        ("embed short.txt -o ./short.txt --key k", "is the input file"),
        ("embed short.txt -o nowhere/out.txt --key k", "folder is missing"),
        ("embed short.txt -o out.txt --id -1 --key k", "whole number"),
        ("embed short.txt -o out.txt --model {t5} --scheme exchange", "too short"),
        ("embed short.txt -o out.txt --model {t5} --key k", "too short"),
        ("embed short.txt -o out.txt", "needs --key"),
        ("embed short.txt -o k --key k", "is the key file"),
        ("extract short.txt --key short.txt", "not a paralsw key"),
        ("extract short.txt --key k --scheme exchange", "takes no --key"),
        ("extract short.txt --key k --alpha 0", "between 0 and 1"),
        ("keygen k", "exists already"),
    ],
)
def test_errors_are_one_line_and_write_nothing(open_thresholds, tiny, tmp_path, monkeypatch, capsys, command, message):
    arguments = command.format(roberta=tiny("roberta"), t5=tiny("t5")).split()
    monkeypatch.chdir(tmp_path)
    files = {
        "short.txt": b"It is 4 or 5.",
        "binary.txt": b"\x89PNG\x00\x00",
        "k": (VECTORS / "key-1.json").read_bytes(),
    }
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    capsys.readouterr()
    assert main(arguments) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert message in err
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == files


def test_keygen_embed_and_extract(tiny, passage, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("paralsw.pipelines.planning.GATE_MODEL", (tiny("roberta"), None))
    monkeypatch.setitem(STRENGTHS, "strong", 0.0)
    monkeypatch.chdir(tmp_path)
    Path("in.txt").write_text(passage, encoding="utf-8")
    assert main(["keygen", "new.key"]) == 0
    key, options = ["--key", str(VECTORS / "key-1.json")], ["--model", tiny("t5"), "--strength", "strong"]
    assert main(["capacity", "in.txt", *options]) == 0
    assert main(["embed", "in.txt", "-o", "out.txt", "--id", "7", *key, *options]) == 0
    assert [main(["extract", name, *key]) for name in ("out.txt", "in.txt")] == [0, 1]
    assert main(["extract", "out.txt", "--key", "new.key"]) == 1
    printed = capsys.readouterr().out
    assert "Room for an id" in printed and "Id: 7" in printed and printed.count("No mark found") == 2
    stored = json.loads(Path("new.key").read_text())
    assert stored["fingerprint"] in printed and stored["secret"] not in printed
    main(["extract", "out.txt", *key, "--json"])
    assert json.loads(capsys.readouterr().out).items() >= {"detected": True, "id": 7, "message": None}.items()


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "out.txt").write_bytes(b"old")
    with pytest.raises(TypeError):
        write_atomically(tmp_path / "out.txt", "not bytes")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]
