"""Marks, plans and copies that the first release made from a DOCX, an HTML and a Markdown file. Never remake them."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

from paralsw import read_document
from paralsw.cli import main
from paralsw.workflows.checks import check_document

VECTORS = Path(__file__).parents[1] / "vectors" / "documents-1"
MARKS = json.loads((VECTORS / "marks.json").read_text())
KEY = ["--key", str(VECTORS.parent / "key-1.json")]
each_format = pytest.mark.parametrize("suffix", MARKS)


def result_of(capsys, *arguments):
    capsys.readouterr()
    assert main([*map(str, arguments), *KEY, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


@each_format
def test_a_keyed_mark_is_read(suffix, capsys):
    assert result_of(capsys, "extract", VECTORS / f"keyed.{suffix}")["id"] == MARKS[suffix]["id"]


@each_format
def test_the_exchange_scheme_is_given_the_text_that_it_marked(suffix):
    readings = read_document(VECTORS / f"exchange.{suffix}").exchange_readings
    assert MARKS[suffix]["exchange_text_sha256"] in [hashlib.sha256(text.encode()).hexdigest() for text in readings]


@pytest.mark.real_models
def test_an_exchange_mark_is_read(real):
    found = check_document(read_document(VECTORS / "exchange.html"), real("watermark-extraction"), "exchange")[0].found
    assert found["detected"] and found["bits"] == MARKS["html"]["bits"]


@each_format
def test_a_plan_takes_a_new_recipient_beside_its_old_copies(suffix, tmp_path, capsys):
    plan, folder = shutil.copy(VECTORS / f"{suffix}.plan", tmp_path), tmp_path / "copies"
    folder.mkdir()
    old = [Path(shutil.copy(VECTORS / f"{name}.{suffix}", folder)) for name in ("Legal", "Sales")]
    (names := tmp_path / "names.txt").write_text("Legal\nSales\nPress office\n")
    for _ in range(2):
        result_of(
            capsys, "copies", VECTORS / f"original.{suffix}", "--plan", plan, "--recipients", names, "-o", folder
        )
    assert all(copy.read_bytes() == (VECTORS / copy.name).read_bytes() for copy in old)
    for name in ("Legal", "Sales", "Press office"):
        found = result_of(capsys, "trace", folder / f"{name}.{suffix}", "--plan", plan)
        assert [match["recipient"] for match in found["matches"]] == [name]
