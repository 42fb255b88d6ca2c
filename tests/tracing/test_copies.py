import json
import subprocess
import sys
from pathlib import PureWindowsPath
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paralsw import Key, Plan, write_copies
from paralsw.cli import main
from paralsw.documents import open_document
from paralsw.workflows import copies
from paralsw.workflows.copies import file_names

NAMES = ["Smith, John", "Zoë O'Neil", 'The "Board"']
TRACE = "trace leak.txt --plan report.plan --key owner.key"
COPIES = "copies report.txt --plan report.plan --key owner.key --recipients names.txt -o out"

AWKWARD = ["../up", "/etc/x", "C:\\x", "..", "CON", "nul.x", "com1 ", "a", "A", "a (2)", "a.", "-rf", "é" * 200]


@given(st.lists(st.sampled_from(AWKWARD) | st.text(), unique=True))
def test_file_names_are_plain_and_distinct(names):
    files = list(file_names(names, ".txt").values())
    assert len({file.casefold() for file in files}) == len(names)
    for file in files:
        assert PureWindowsPath(file).name == file and file[0] not in ".-" and file.isprintable()
        assert file.split(".")[0].strip().upper() not in ("CON", "NUL", "COM1") and len(file.encode()) < 140


@pytest.fixture
def office(by_hand, key, tmp_path, monkeypatch, capsys):
    """A folder with a document, its plan, a key and a list, and a way to run commands there."""
    monkeypatch.chdir(tmp_path)
    plan = by_hand()
    plan.save("report.plan")
    key.save("owner.key")
    (tmp_path / "report.txt").write_text(plan.text)
    (tmp_path / "names.txt").write_text("Legal\nSales\n<b>R&D</b>\n", encoding="utf-16")

    def run(command):
        status = main(command.split())
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run


def test_copies_then_trace(office, tmp_path, key):
    written = json.loads(office(f"{COPIES} --json --report sites.html").out)
    assert written[2] == {"recipient": "<b>R&D</b>", "path": "out/_b_R&D__b_.txt"}
    (tmp_path / "leak.txt").write_bytes((tmp_path / written[2]["path"]).read_bytes())
    result = office(f"{TRACE} --json --report trace.html")
    found = json.loads(result.out)
    assert (result.status, found["detected"], found["matches"][0]["recipient"]) == (0, True, "<b>R&D</b>")
    assert found["matches"][0]["p_value"] < 1e-15
    page = (tmp_path / "trace.html").read_text()
    assert page.count('<mark class="for"') == (tmp_path / "sites.html").read_text().count("<mark") == 60
    assert "<b>" not in page and bytes(range(32)).hex() not in page
    assert "Sites that speak for <b>R&D</b>: 1 " in office(TRACE).out
    original = office(TRACE.replace("leak.txt", "report.txt"))
    assert original.status == 1 and "unmarked original" in original.out


def test_later_recipients_change_no_earlier_copy(office, tmp_path):
    office(COPIES)
    before = {path: path.read_bytes() for path in (tmp_path / "out").iterdir()}
    (tmp_path / "names.txt").write_text("LEGAL\nSales\n")
    assert office(COPIES).status == 0
    assert {path: path.read_bytes() for path in before} == before and (tmp_path / "out/LEGAL (2).txt").exists()
    assert Plan.load("report.plan").recipients == ["Legal", "Sales", "<b>R&D</b>", "LEGAL"]


def test_the_document_may_be_saved_another_way(office, tmp_path, key):
    plan = Plan.load("report.plan")
    (tmp_path / "report.txt").write_bytes(plan.text.replace("\n", "\r\n").encode("utf-16"))
    office(COPIES)
    expected = plan.copy_for("Legal", key).replace("\n", "\r\n").encode("utf-16")
    assert (tmp_path / "out/Legal.txt").read_bytes() == expected


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("report.txt", "Another text.", "made for another document"),
        ("names.txt", "Legal\nLegal\n", "duplicate"),
        ("out/Sales.txt", "Mine.", "exists and is not this copy"),
    ],
)
def test_a_refusal_writes_and_records_nothing(office, tmp_path, file, content, message):
    (tmp_path / "out").mkdir()
    (tmp_path / file).write_text(content)
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    result = office(COPIES)
    assert result.status == 2 and message in result.err and result.err.count("\n") == 1
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("plan report.txt -o report.plan", "is a plan file"),
        ("plan report.txt -o report.txt", "input file"),
        ("plan report.txt -o owner.key", "is a key file"),
        ("plan report.txt -o new.plan --report new.plan", "both the plan and the report"),
        (f"{TRACE} --report owner.key", "key file"),
        (f"{TRACE} --alpha 1", "alpha"),
        (TRACE.replace("owner", "other"), "Wrong key"),
        (COPIES.replace("owner", "other"), "Wrong key"),
    ],
)
def test_mistakes_get_one_line(office, tmp_path, command, message):
    office(COPIES)
    Key(bytes(32)).save("other.key")
    (tmp_path / "leak.txt").write_text("A leak.")
    result = office(command)
    assert result.status == 2 and message in result.err and result.err.count("\n") == 1


def test_an_interrupted_run_leaves_no_copy_off_the_record_and_can_be_repeated(office, tmp_path, monkeypatch):
    write = copies.write_atomically

    def interrupted(*arguments):
        write(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(copies, "write_atomically", interrupted)
        assert office(COPIES).status == 130
    assert len(list((tmp_path / "out").iterdir())) == 1 and len(Plan.load("report.plan").recipients) == 3
    assert office(COPIES).status == 0 and len(list((tmp_path / "out").iterdir())) == 3


def test_a_wording_that_cannot_be_written_is_refused_before_the_sites_are_fixed(by_hand, key, tmp_path):
    short = by_hand()
    plan = Plan.of(short.text + "café", short.sites)
    document = open_document(plan.text.encode("cp1252"), "report.txt")
    plan.set_substitutes(1, "Erdős")
    with pytest.raises(ValueError, match="ő"):
        write_copies(plan, document, ["Legal"], key, tmp_path)
    plan.strike(1)
    document.locked = plan.spans(plan.sites[1])
    with pytest.raises(ValueError, match="allows no edit"):
        write_copies(plan, document, ["Legal"], key, tmp_path)
    assert not plan.recipients


def test_copies_and_trace_load_no_model(office):
    commands = [COPIES.split(), TRACE.replace("leak.txt", "out/Legal.txt").split()]
    code = (
        f"import sys; from paralsw.cli import main; assert not any(map(main, {commands}));"
        "assert not {'torch', 'transformers'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
