import contextlib
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluation.sample_files import docx, paragraph, pdf, relationships, zipped
from paralsw.documents import open_document
from paralsw.documents.formats import check_output_name
from tests.documents.samples import unzipped

DOCX, PDF = docx(paragraph("Some text."), styles=""), pdf([["Some text."]])
OLE = bytes.fromhex("d0cf11e0a1b11ae1")
LOCKED_PDF = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>"


def with_body(xml):
    return zipped({**unzipped(DOCX), "word/document.xml": xml})


def with_directory_field(member, offset, value):
    """The sample, with one field of a member's entry in the ZIP directory changed."""
    at = DOCX.rindex(member) - 46 + offset
    return DOCX[:at] + value + DOCX[at + len(value) :]


@pytest.mark.parametrize(
    ("data", "name", "suffix"),
    [
        (DOCX, "Standard input", ".docx"),
        (DOCX, "a.txt", ".docx"),
        (PDF, "leak", ".pdf"),
        (b"\n" + PDF, "A.PDF", ".PDF"),
        ("<!-- saved -->\n<!DOCTYPE html>".encode("utf-16"), "a.txt", ".html"),
        (b"<p>Some text.", "Standard input", ".html"),
        (b"# Title", "Standard input", ".md"),
        (b"# Title", "a.txt", ".txt"),
        (b"<html>", "a.markdown", ".markdown"),
        (b"PKs and %PDF- are signatures.", "a.log", ".txt"),
        (b"", "Standard input", ".txt"),
    ],
    ids=range(11),
)
def test_the_format_follows_the_content_and_then_the_name(data, name, suffix):
    assert open_document(data, name).suffix == suffix


BAD_FILES = [
    ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\r", "cannot be read as a picture"),
    ("a.heic", b"\0\0\0\x18ftypheic", "HEIC.*as PNG or JPEG"),
    ("a.txt", bytes(range(1, 100)), "binary"),
    ("a.txt", b"Some\ntext\0.", "line 2 holds a NUL"),
    ("a.md", b"x" * 20_000_001, "limit of 20 MB"),
    ("a.doc", OLE, "old Office file"),
    ("a.docx", OLE + "EncryptedPackage".encode("utf-16-le"), "is encrypted"),
    ("a.doc", b"{\\rtf1 Some text.}", "is RTF"),
    ("a.odt", zipped({"content.xml": ""}), "OpenDocument"),
    ("a.zip", zipped({"a.txt": ""}), "a ZIP archive.*unpack it"),
    (
        "a.xlsx",
        zipped({"_rels/.rels": relationships({"officeDocument": "xl/workbook.xml"}), "xl/workbook.xml": ""}),
        "an Excel workbook.*as CSV",
    ),
    ("a.docx", b"\xff\xd8\xff\xe1", "damaged or incomplete"),
    ("a.msg", OLE + "__substg1".encode("utf-16-le"), "Outlook message.*.eml"),
    ("a.xlsx", with_body("<workbook/>"), "not a Word document"),
    ("a.docx", b"", "damaged or misnamed"),
    ("a.docx", DOCX[:-30], "damaged or incomplete"),
    ("a.docx", docx("<w:p>"), "its XML cannot be read"),
    ("a.docx", with_body('<!DOCTYPE d [<!ENTITY a "b">]><document>&a;</document>'), "DTD"),
    ("a.docx", docx("<w:tbl>" * 1000), "limit of 1,000 levels"),
    ("a.docx", with_directory_field(b"word/document.xml", 8, b"\1"), "is encrypted"),
    ("a.docx", with_directory_field(b"word/document.xml", 24, struct.pack("<I", 10**8)), "100 MB of XML"),
    ("a.docx", with_directory_field(b"word/document.xml", 24, struct.pack("<I", 9)), "damaged or incomplete"),
    ("a.docx", with_directory_field(b"word/media/image1.png", 24, struct.pack("<I", 10**9)), "limit of 500 MB"),
    ("a.docx", with_directory_field(b"word/media/image1.png", 16, b"1234"), "damaged or incomplete"),
    ("a.docx", zipped(dict.fromkeys(map(str, range(10_001)), "")), "limit of 10,000 files"),
    ("a.md", b">" * 51 + b" deep", "limit of 50 levels"),
    ("a.pdf", PDF[:60], "damaged or incomplete"),
    ("a.pdf", pdf([["Some text."]], LOCKED_PDF), "is encrypted"),
]


@pytest.mark.parametrize(("name", "data", "message"), BAD_FILES, ids=[row[2] for row in BAD_FILES])
def test_a_bad_file_gets_one_line_with_its_name_and_the_cause(name, data, message):
    with pytest.raises(ValueError, match=message) as error:
        open_document(data, name).check_writable()
    assert str(error.value).startswith(name) and "\n" not in str(error.value)


def test_a_pdf_that_unpacks_past_the_limit(monkeypatch):
    monkeypatch.setattr("paralsw.documents.pdf.MAX_UNPACKED_BYTES", 1_000_000)
    with pytest.raises(ValueError, match="unpacks to more than the limit of 1 MB"):
        open_document(pdf([b" " * 600_000] * 2), "a.pdf")


def test_unclosed_paragraphs_and_rows_are_not_nesting():
    assert open_document(b"<p><font>a" * 2000 + b"<table>" + b"<tr><td>a" * 2000, "a.html").text.count("a") == 4000


@given(st.sampled_from([DOCX, PDF]), st.floats(0, 1), st.binary(min_size=1, max_size=4))
def test_damage_anywhere_is_a_value_error_or_harmless(data, where, noise):
    at = int(where * len(data))
    with contextlib.suppress(ValueError):
        document = open_document(data[:at] + noise + data[at + len(noise) :], "a.docx")
        assert open_document(document.with_edits([]), "a.docx").text == "Some text."


@pytest.mark.parametrize(
    ("data", "name", "allowed", "refused"),
    [(DOCX, "a.docx", ["b.DOCX", "b"], ["b.pdf", "b.txt", "b.doc"]), (b"", "a.md", ["b.txt", "b.out"], ["b.html"])],
    ids=["docx", "md"],
)
def test_an_output_name_cannot_promise_another_format(data, name, allowed, refused):
    document = open_document(data, name)
    for output in allowed:
        check_output_name(document, output)
    for output in refused:
        with pytest.raises(ValueError, match=f"ends in {document.suffix}"):
            check_output_name(document, output)
