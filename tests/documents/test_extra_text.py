"""Comments, metadata and the like: a leak is found in them, and they never hold a second wording of the text."""

import html
import json
import re
import shutil
from email.message import EmailMessage
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from evaluation.sample_files import docx, paragraph, pdf, relationships, run, zipped
from paralsw.cli import main
from paralsw.documents import open_document, read_document
from tests.documents.samples import open_matches, replaced, unzipped

VECTORS = Path(__file__).parents[1] / "vectors" / "documents-1"
KEY = ["--key", str(VECTORS.parent / "key-1.json")]
SENTENCE = "The council decided that the island's café required a big bridge very soon"


def paragraphs(text):
    return "".join(paragraph(html.escape(own)) for own in text.split("\n\n"))


def mail(body="See the file.\n", attachment=None, **options):
    message = EmailMessage()
    message["From"], message["Subject"] = "ann@example.org", "The café"
    message.set_content(body, **options)
    if attachment:
        message.add_attachment(attachment, "application", "octet-stream", filename="report")
    return message


def with_alternative(text):
    message = mail("Use a program that shows HTML.")
    message.add_alternative("".join(f"<p>{html.escape(own)}" for own in text.split("\n\n")), "html", cte="base64")
    return message


def forwarded(text):
    message = mail()
    message.add_attachment(mail(attachment=docx(paragraphs(text))))
    message.add_attachment(b"\x89PNG\r\n", "image", "png", filename="logo.png")
    return message


HIDING_PLACES = {
    "comment.docx": lambda text: docx(
        paragraph("See the note."), comments=f"<w:comment>{paragraphs(text)}</w:comment>"
    ),
    "header.docx": lambda text: docx("", header=paragraphs(text)),
    "footnote.docx": lambda text: docx("", footnotes=f"<w:footnote>{paragraphs(text)}</w:footnote>"),
    "box.docx": lambda text: docx(paragraph(f"<w:r><w:txbxContent>{paragraphs(text)}</w:txbxContent></w:r>")),
    "deleted.docx": lambda text: docx(
        paragraph(f"<w:del>{run(html.escape(text)).replace('w:t', 'w:delText')}</w:del>")
    ),
    "hidden.docx": lambda text: docx(paragraph(run(html.escape(text), "<w:vanish/>"))),
    "converted.docx": lambda text: zipped(
        {**unzipped(docx("<w:altChunk/>", aFChunk="")), "word/aFChunk.xml": f"<p>{text}"}
    ),
    "front.md": lambda text: f"---\n{yaml.safe_dump({'abstract': text})}---\nHello.".encode(),
    "comment.md": lambda text: f"Hello.\n\n<!-- {text} -->".encode(),
    "meta.html": lambda text: f'<meta content="{html.escape(text)}"><p>Hello.'.encode(),
    "data.html": lambda text: f'<script type="application/ld+json">{json.dumps([text])}</script>Hello.'.encode(),
    "base64.eml": lambda text: mail(text, cte="base64").as_bytes(),
    "quoted.txt": lambda text: mail(text, cte="quoted-printable", charset="cp1252").as_bytes(),
    "wide.eml": lambda text: mail(text, cte="base64", charset="utf-16").as_string().encode("utf-16"),
    "padded.eml": lambda text: with_alternative(text).as_bytes().replace(b"\n", b"  \n"),
    "cr.eml": lambda text: mail(" ".join(text.split()), cte="quoted-printable").as_bytes().replace(b"\n", b"\r"),
    "labelled.eml": lambda text: (
        mail(attachment=docx(paragraphs(text)))
        .as_bytes()
        .replace(b"application/octet-stream", b"application/octet-stream; charset=gb18030")
    ),
    "html.eml": lambda text: with_alternative(text).as_bytes(),
    "attached.eml": lambda text: mail(attachment=docx(paragraphs(text))).as_bytes().replace(b"\n", b"\r\n"),
    "forwarded.eml": lambda text: forwarded(text).as_bytes(),
    "box.mbox": lambda text: b"\n".join(own.as_bytes(True) for own in (mail(), mail(text, cte="base64"))),
}


def result_of(capsys, *arguments):
    assert main([*map(str, arguments), *KEY, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize("name", HIDING_PLACES)
def test_a_leak_is_found_wherever_the_file_holds_it(name, tmp_path, capsys):
    leak = tmp_path / name
    leak.write_bytes(HIDING_PLACES[name](read_document(VECTORS / "keyed.md").text))
    assert result_of(capsys, "extract", leak)["id"] == 42
    leak.write_bytes(HIDING_PLACES[name](read_document(VECTORS / "Sales.md").text))
    found = result_of(capsys, "trace", leak, "--plan", VECTORS / "md.plan")
    assert [match["recipient"] for match in found["matches"]] == ["Sales"]


def test_the_verdict_names_the_part_and_each_mark(tmp_path, capsys):
    message = mail((VECTORS.parent / "keyed-1-salted.txt").read_text("utf-8"), (VECTORS / "keyed.docx").read_bytes())
    (leak := tmp_path / "a.eml").write_bytes(message.as_bytes())
    assert main(["extract", str(leak), *KEY]) == 0
    assert re.search(
        r"In the body of .*a.eml:\nMarked.*\n.*\nIn .*a.eml: report:\nMarked.*\nId: 42", capsys.readouterr().out
    )


def test_an_attached_file_is_given_to_the_exchange_scheme_as_it_was_marked():
    marked = VECTORS / "exchange.docx"
    readings = open_document(mail(attachment=marked.read_bytes()).as_bytes(), "a.eml").exchange_readings
    assert set(read_document(marked).exchange_readings) <= set(readings)


def test_a_message_says_what_it_could_not_read_and_cannot_be_marked():
    document = open_document(forwarded("Some text.").as_bytes(), "a.eml")
    assert document.text == "See the file.\n\n\nSome text."
    assert re.fullmatch("Not read: a.eml: logo.png is damaged.*picture.", *document.warnings)
    with pytest.raises(ValueError, match="mark its text or attachment"):
        document.check_writable()


@given(st.floats(0, 1), st.binary(max_size=4))
def test_a_damaged_message_is_read_or_refused(where, noise):
    message = with_alternative("Some text.")
    message.set_boundary("next")
    data = message.as_bytes()
    at = int(where * len(data))
    try:
        open_document(data[:at] + noise + data[at + 4 :], "a.eml")
    except ValueError as error:
        assert str(error).startswith("a.eml")


def test_a_comment_in_a_pdf_is_read():
    data = pdf([["Some text."]]).replace(b"/MediaBox", b"/Annots[<</Subtype/Text/Contents(A note)>>]/MediaBox")
    assert open_document(data, "a.pdf").whole_text == "Some text.\n\nA note"


def test_a_comment_that_quotes_a_pdf_locks_nothing():
    line = "we left the small ferry at the bank"
    note = f"/Annots[<</Subtype/Highlight/Contents({line})>>]/MediaBox"
    document = open_document(pdf([[line]]).replace(b"/MediaBox", note.encode()), "a.pdf")
    assert document.extra_texts and document.exchange_text == line and not document.warnings


@pytest.mark.parametrize(
    ("name", "template", "spell"),
    [
        ("a.html", '<meta name="description" content="{}"><p>{}', html.escape),
        ("a.html", "<meta property='og:description' content='News: {}.'><p>{}", html.escape),
        (
            "a.html",
            '<script type="application/ld+json">{{"text": "<p>{}\\n"}}</script>{}',
            lambda s: json.dumps(s)[1:-1],
        ),
        ("a.html", "<title>{}</title><p>{}", html.escape),
        ("a.html", "<!-- {} --><p>{}", str),
        ("a.md", "---\ndescription: {}\n---\n{}", str),
    ],
)
@pytest.mark.parametrize(
    ("old", "new"), [("a big", "an enormous"), ("decided that", "decided"), ("The", "Our"), ("soon", "o'clock")]
)
def test_what_repeats_the_text_follows_its_edits(name, template, spell, old, new):
    before, after = (template.format(spell(own), own).encode() for own in (SENTENCE, SENTENCE.replace(old, new)))
    assert replaced(before, name, old, new) == after
    assert "Marking changes both places" in open_document(before, name).warnings[0]


def test_a_description_that_is_cut_in_mid_word_and_an_address_made_of_the_text():
    slug = "-".join(SENTENCE.split()[:5] + ["s"])
    source = f"---\nlead: 'The council decided that the island’s café req...'\nslug: {slug}\n---\n{SENTENCE}"
    assert replaced(source.encode(), "a.md", "required", "didn't need").decode() == (
        source.replace("req...", "didn’t need...").replace("required", "didn't need")
    )
    assert slug in replaced(source.encode(), "a.md", "decided", "agreed").decode()


def with_description(body, text):
    rels = relationships({"officeDocument": "word/document.xml", "core-properties": "core.xml"})
    return zipped(
        {**unzipped(docx(body)), "_rels/.rels": rels, "core.xml": f"<p><description>{text}</description></p>"}
    )


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.html", f'<script>show("{SENTENCE}")</script><p>{SENTENCE}.<p>A big dog'.encode()),
        ("a.docx", docx(paragraph(SENTENCE) + paragraph("A big dog"), footer=paragraph(SENTENCE))),
        ("a.docx", with_description(paragraph(SENTENCE) + paragraph("A big dog"), SENTENCE)),
    ],
    ids=["script", "footer", "properties"],
)
def test_the_text_stays_where_what_repeats_it_cannot_change(name, data):
    document = open_document(data, name)
    assert [match.start() for match in open_matches(document, "big")] == [document.text.rindex("big")]
    assert "Marking leaves them alone" in document.warnings[0]
    assert len(open_matches(document.first_reading, "big")) == 2


def test_a_title_that_the_properties_repeat_needs_no_care():
    title = "Rules and Charges for the Island Ferry"
    document = open_document(with_description(paragraph(title), title), "a.docx")
    assert (document.locked, document.warnings) == ([], [])


def test_a_new_copy_from_a_first_plan_holds_one_wording(tmp_path, capsys):
    (names := tmp_path / "names.txt").write_text("Press office\n")
    plan = shutil.copy(VECTORS / "html.plan", tmp_path)
    result_of(capsys, "copies", VECTORS / "original.html", "--plan", plan, "--recipients", names, "-o", tmp_path)
    copy, original = read_document(tmp_path / "Press office.html"), read_document(VECTORS / "original.html")
    body, before = (json.loads(re.search("json.>(.*?)</", own.source)[1])["articleBody"] for own in (copy, original))
    assert body != before and " ".join(body.split()) in " ".join(copy.text.split())
