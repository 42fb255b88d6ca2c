import io
import json
import shutil
import subprocess
import sys
from pathlib import Path

import docx as python_docx
import pytest
from markdown_it import MarkdownIt

import paralsw
from evaluation.sample_files import pdf
from paralsw.cli import main
from paralsw.documents import open_document
from paralsw.watermark.keyed.draft import Draft
from paralsw.watermark.keyed.embedding import embed
from paralsw.watermark.payload import Payload
from paralsw.watermark.schemes import newest

KEY_FILE = str(Path(__file__).parents[1] / "vectors" / "key-1.json")
KEY = ["--key", KEY_FILE]
KEPT = "It was very large and began almost at once"
FRENCH = "Le plan est important pour la ville, mais il ne change pas la place."


def word_file(paragraphs):
    """With a header and page numbers, and every paragraph cut into runs of seven letters."""
    document, buffer = python_docx.Document(), io.BytesIO()
    document.sections[0].header.paragraphs[0].text = "Confidential draft"
    number = python_docx.oxml.OxmlElement("w:fldSimple", {python_docx.oxml.ns.qn("w:instr"): "PAGE"})
    document.sections[0].footer.paragraphs[0]._p.append(number)
    document.add_heading(KEPT)
    for text in paragraphs:
        paragraph = document.add_paragraph()
        for start in range(0, len(text), 7):
            paragraph.add_run(text[start : start + 7])
    document.save(buffer)
    return buffer.getvalue()


@pytest.fixture
def files(passage, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    paragraphs = [FRENCH, *(" ".join(paragraph.split()) for paragraph in passage.split("\n\n"))]
    markdown = f"# {KEPT}\n\n[{KEPT}](a/very/large.html)\n\n    {KEPT}\n\n" + "\n\n".join(paragraphs)
    Path("in.md").write_text(markdown, encoding="utf-8")
    Path("in.html").write_text(MarkdownIt().render(markdown), encoding="utf-8")
    Path("in.docx").write_bytes(word_file(paragraphs))


@pytest.fixture
def open_gate(monkeypatch):
    """The keyed scheme with a gate that allows whatever the rules do, and so with no model."""

    def pipe(item, key, message, id, edit_quotations=False, **_):
        draft = Draft(item["text"], item["protect"], edit_quotations)
        return embed(draft, key, Payload(message, id), lambda questions: [1.0] * len(questions), 0.5)

    pipe.scheme, pipe.scheme_named = "keyed", newest
    monkeypatch.setattr("paralsw.cli.embed.load_pipeline", lambda *_, **__: pipe)


def result_of(capsys, *arguments):
    capsys.readouterr()
    status = main([*arguments, "--json"])
    return status, json.loads(capsys.readouterr().out)


def assert_marked_in_place(result, name, suffix):
    paths = [Path(f"{stem}{suffix}") for stem in ("in", name)]
    before, after = (paralsw.read_document(p).text if suffix == ".docx" else p.read_text("utf-8") for p in paths)
    assert after == result["text"] != before == paralsw.undo(after, result["edits"])
    assert after.count(KEPT) == before.count(KEPT) and FRENCH in after


@pytest.mark.parametrize("suffix", [".md", ".html", ".docx"])
def test_a_keyed_mark(files, open_gate, capsys, monkeypatch, suffix):
    _, result = result_of(capsys, "embed", f"in{suffix}", "-o", f"out{suffix}", "--id", "42", *KEY)
    assert_marked_in_place(result, "out", suffix)
    assert main(["extract", f"in{suffix}", *KEY]) == 1
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(Path(f"out{suffix}").read_bytes())))
    assert main(["extract", "-", *KEY]) == 0
    out, err = capsys.readouterr()
    assert "Id: 42" in out and "1 passage is not in English" in err


def test_marked_markdown_is_read_as_source_and_as_rendered(files, open_gate):
    assert main(["embed", "in.md", "-o", "out.txt", "--id", "42", *KEY]) == 0
    source = Path("out.txt").read_text(encoding="utf-8")
    rendered = open_document(MarkdownIt().render(source).encode(), "a.html").text
    assert [paralsw.detect(text, paralsw.Key.load(KEY_FILE)).id for text in (source, rendered)] == [42, 42]


@pytest.mark.parametrize("suffix", [".md", ".docx"])
def test_an_exchange_mark(files, open_thresholds, tiny, capsys, suffix):
    options = ["--scheme", "exchange", "--model", tiny("t5")]
    _, result = result_of(capsys, "embed", f"in{suffix}", "-o", f"out{suffix}", "--id", "5", *options)
    assert_marked_in_place(result, "out", suffix)
    assert result_of(capsys, "extract", f"out{suffix}", "--report", "r.html", *options)[1]["id"] == 5
    assert Path("r.html").read_text(encoding="utf-8").count("<mark") == len(result["bits"])


def test_an_exchange_mark_made_on_markdowns_source_is_still_read(files, open_thresholds, tiny, capsys):
    options = ["--scheme", "exchange", "--model", tiny("t5")]
    Path("in.txt").write_bytes(Path("in.md").read_bytes().replace(FRENCH.encode(), b""))
    assert main(["embed", "in.txt", "-o", "out.md", "--id", "5", *options]) == 0
    assert result_of(capsys, "extract", "out.md", *options)[1]["id"] == 5


def test_reports_escape_the_text_and_hold_no_key(files, open_gate, capsys):
    with Path("in.md").open("a") as file:
        file.write("\n\nThe `<script>` tag.")
    _, result = result_of(capsys, "embed", "in.md", "-o", "out.md", "--message", "<", "--report", "edits.html", *KEY)
    assert main(["extract", "out.md", "--report", "evidence.html", *KEY]) == 0
    edits, evidence = (Path(name).read_text(encoding="utf-8") for name in ("edits.html", "evidence.html"))
    assert edits.count("<del>") == len(result["edits"])
    assert "Message: &lt;" in evidence and evidence.count('class="for"') > 2 * evidence.count('class="against"')
    for page in (edits, evidence):
        assert "<script" not in page and json.loads(Path(KEY_FILE).read_text())["secret"] not in page


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("embed in.pdf -o out.pdf", "mark its source"),
        ("embed in.docx -o out.txt", "ends in .docx"),
        ("embed in.docx -o - --json", "name a file with -o"),
        ("embed in.html -o out.html --report out.html", "both the marked file and the report"),
        ("extract in.html --report in.html", "is the input file"),
        ("extract in.html --report -", "needs the name of a file"),
    ],
)
def test_mistakes_are_reported_before_any_model_is_loaded(files, monkeypatch, capsys, command, message):
    monkeypatch.delattr("paralsw.cli.embed.load_pipeline")
    Path("in.pdf").write_bytes(pdf([["Some text."]]))
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert main([*command.split(), *KEY]) == 2
    assert message in capsys.readouterr().err.splitlines()[-1]
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_files_name_does_not_drive_the_terminal(files, capsys):
    Path("in.md").rename("a\x1b.md")
    assert [main(["extract", name, *KEY]) for name in ("a\x1b.md", "b\x1b.md")] == [1, 2]
    warning, error = capsys.readouterr().err.splitlines()
    assert warning.startswith("paralsw: warning: a\\x1b.md") and error.startswith("paralsw: error: b\\x1b.md")


def test_nothing_is_written_if_the_file_would_not_hold_the_mark(files, open_gate, monkeypatch, capsys):
    monkeypatch.setattr("paralsw.documents.docx.Docx.with_edits", lambda *_: Path("in.docx").read_bytes())
    assert main(["embed", "in.docx", "-o", "out.docx", *KEY]) == 2
    assert "could not be read back" in capsys.readouterr().err and not Path("out.docx").exists()


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_a_mark_survives_export_to_pdf(files, open_gate, tmp_path, capsys):
    assert main(["embed", "in.docx", "-o", "out.docx", "--id", "42", *KEY]) == 0
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", "pdf", "out.docx"], check=True, timeout=300)
    assert paralsw.read_document("out.pdf").text.split() == paralsw.read_document("out.docx").text.split()
    assert result_of(capsys, "extract", "out.pdf", *KEY)[1]["id"] == 42
