import io
import re
import struct
import zipfile

import docx as python_docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluation.sample_files import docx, paragraph, run, zipped
from paralsw.documents import open_document
from paralsw.text.quotations import quoted_spans
from tests.documents.samples import replaced, unzipped

STYLES = "".join(
    f'<w:style w:styleId="{id}"><w:name w:val="{name}"/>{rest}</w:style>'
    for id, name, rest in [
        ("berschrift1", "heading 1", ""),
        ("Mine", "Mine", '<w:basedOn w:val="berschrift1"/>'),
        ("Loop", "Loop", '<w:basedOn w:val="Loop"/>'),
        ("VerbatimChar", "Verbatim Char", ""),
        ("Zitat", "Quote", ""),
        ("Conduct", "Code of Conduct Body", ""),
        ("Quell", "Quellcode", '<w:rPr><w:rFonts w:ascii="Consolas"/></w:rPr>'),
        ("Aside", "Aside", "<w:rPr><w:vanish/></w:rPr>"),
        ("Shown", "Shown", '<w:basedOn w:val="Aside"/><w:rPr><w:vanish w:val="false"/></w:rPr>'),
    ]
)


def field(stage):
    return f'<w:r><w:fldChar w:fldCharType="{stage}"/></w:r>'


def text_box(text, fallback):
    first, second = (f"<w:txbxContent>{paragraph(words)}</w:txbxContent>" for words in (text, fallback))
    branches = f"<mc:Choice><w:drawing>{first}</w:drawing></mc:Choice><mc:Fallback>{second}</mc:Fallback>"
    return f"<w:r><mc:AlternateContent>{branches}</mc:AlternateContent></w:r>"


def alternatives(choice, fallback, needs="w"):
    branches = (
        f'<mc:Choice xmlns:x="urn:other" Requires="{needs}">{choice}</mc:Choice><mc:Fallback>{fallback}</mc:Fallback>'
    )
    return f"<mc:AlternateContent>{branches}</mc:AlternateContent>"


def markless(text, how="<w:del/>"):
    return f"<w:p><w:pPr><w:rPr>{how}</w:rPr></w:pPr>{run(text)}</w:p>"


def bookmark(text):
    return f'<w:bookmarkStart w:id="7" w:name="Term"/>{run(text)}<w:bookmarkEnd w:id="7"/>'


def reference(instruction, result):
    halves = (f"<w:r><w:instrText>{half}</w:instrText></w:r>" for half in (instruction[:6], instruction[6:]))
    return paragraph(field("begin"), *halves, field("separate"), result, field("end"))


def control(text, properties=""):
    return f"<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{run(text)}</w:sdtContent></w:sdt>"


# "BIG" is prose and must change, and "big" must not.
BODIES = {
    "entities": paragraph("Café &amp; a BIG &lt;dog&gt; &#8212; BIG"),
    "styles": paragraph("big", style="Mine") + paragraph("BIG", style="Loop") + paragraph("big", style="Heading2"),
    "clause": paragraph("BIG" + " and so on" * 20, style="Mine"),
    "code": paragraph("A BIG ", run("big", '<w:rStyle w:val="VerbatimChar"/>'), " BIG"),
    "code font": paragraph("A BIG dog, ", run("big", '<w:rFonts w:ascii="Courier New"/>')),
    "typescript": paragraph(run("A BIG dog", '<w:rFonts w:ascii="Courier New"/>')),
    "table": f"<w:tbl><w:tr><w:tc>{paragraph('BIG')}</w:tc><w:tc>{paragraph('BIG')}</w:tc></w:tr></w:tbl>",
    "link": paragraph("BIG ", f"<w:hyperlink>{run('a big link')}</w:hyperlink>", " BIG"),
    "fields": paragraph("BIG ", field("begin"), "<w:r><w:instrText>REF big</w:instrText></w:r>", field("separate"))
    + paragraph("big", field("end"), " BIG ", f"<w:fldSimple>{run('big')}</w:fldSimple>"),
    "insertion": paragraph("BIG ", f"<w:ins>{run('big')}</w:ins>", " BIG"),
    "deletion": paragraph("BIG big", "<w:del><w:r><w:delText>big</w:delText></w:r></w:del>", " BIG"),
    "move": paragraph(f"<w:moveFrom>{run('big')}</w:moveFrom>", "A BIG ", f"<w:moveTo>{run('big')}</w:moveTo>"),
    "new format": paragraph(run("big", "<w:rPrChange><w:rPr><w:vanish/></w:rPr></w:rPrChange>"), " BIG"),
    "paragraph mark": markless("BIG") + f"<w:tbl><w:tr><w:tc>{paragraph('BIG')}</w:tc></w:tr></w:tbl>",
    "prose styles": "".join(paragraph("BIG", style=style) for style in ("Conduct", "Macroeconomics", "DressCode")),
    "names with code": "".join(paragraph("BIG", style=style) for style in ("Postcode", "TableofFees", "Unquoted")),
    "code styles": "".join(paragraph("big", style=style) for style in ("SourceCode", "MacroText", "Code2", "Quell")),
    "shown again": paragraph(run("BIG", '<w:rStyle w:val="Aside"/><w:vanish w:val="0"/>')),
    "shown by a style": paragraph("BIG", style="Shown") + paragraph("big", style="Aside"),
    "hidden twice": paragraph(run("BIG", '<w:rStyle w:val="Aside"/>'), style="Aside"),
    "alternate runs": paragraph("A ", alternatives(run("BIG"), run("BIG")), " dog"),
    "alternate texts": paragraph("A ", alternatives("<w:t>BIG</w:t>", "<w:t>BIG</w:t>").join(["<w:r>", "</w:r>"])),
    "unequal runs": paragraph("A ", alternatives(run("big"), run("big old")), " BIG"),
    "repeated bookmark": paragraph("BIG ", bookmark("big"), " BIG") + reference("REF Term \\h", "big"),
    "bookmark by name": paragraph(f'<w:fldSimple w:instr=" term ">{run("big")}</w:fldSimple>', " ", bookmark("big")),
    "numbered bookmark": paragraph(bookmark("BIG"))
    + reference("REF Term \\r \\h", "2")
    + reference("PAGEREF Term", "3"),
    "comment": paragraph('<w:commentRangeStart w:id="1"/>', "big", '<w:commentRangeEnd w:id="1"/>', " BIG"),
    "hidden": paragraph(run("big", "<w:vanish/>"), "A ", run("BIG", '<w:vanish w:val="0"/>')),
    "controls": paragraph(
        control("BIG "), control("big ", "<w:dataBinding/>"), f"<w:smartTag>{run('BIG')}</w:smartTag>"
    ),
    "text box": paragraph("A BIG dog ", text_box("BIG box", "BIG box"), "and BIG"),
    "unequal text box": paragraph(text_box("big box", "big old box")),
    "formula": paragraph("BIG ", "<m:oMath><m:r><m:t>big</m:t></m:r></m:oMath>"),
}


@pytest.mark.parametrize("body", BODIES.values(), ids=BODIES)
def test_only_prose_changes(body):
    def build(word):
        notes = f"<w:footnote>{paragraph(f'A {word} note')}</w:footnote>" * ("Courier" not in body)
        others = {"comments": paragraph("big"), "header": paragraph("big")}
        return docx(body.replace("BIG", word), styles=STYLES, footnotes=notes, **others)

    written = unzipped(replaced(build("big"), "a.docx", "big", "enormous"))
    assert list(written.items()) == list(unzipped(build("enormous")).items())


def test_the_text_is_the_final_view_with_boxes_and_notes_after_their_paragraphs():
    breaks = "<w:r><w:tab/><w:t>co</w:t><w:noBreakHyphen/><w:t>op</w:t><w:br/><w:t>end</w:t></w:r>"
    body = BODIES["text box"] + BODIES["move"] + paragraph("A", breaks) + paragraph("Said", style="Zitat")
    text = open_document(docx(body, styles=STYLES, endnotes=paragraph("Note")), "a.docx").text
    assert text == "A BIG dog and BIG\n\nBIG box\n\nA BIG big\n\nA\tco\u2011op\nend\n\n> Said\n\nNote"
    assert [text[start:end] for start, end in quoted_spans(text)] == ["> Said"]


@given(st.sets(st.integers(1, 24)), st.sampled_from(["to", "so as to", "R&D", "with a view to"]))
def test_words_split_across_runs_are_whole(cuts, new):
    sentence = "We ran in order to win it."
    edges = [0, *sorted(cuts), len(sentence)]
    runs = [run(sentence[start:end], "<w:b/>" * (start % 2)) for start, end in zip(edges, edges[1:], strict=False)]
    written = replaced(docx(paragraph(*runs)), "a.docx", "in order to", new)
    xml = unzipped(written)["word/document.xml"].decode()
    assert open_document(written, "a.docx").text == f"We ran {new} win it."
    assert xml.count("<w:r>") == len(re.findall("<w:t[^>]*>[^<]", xml)) <= len(runs), "an empty run shows the edit"
    assert not re.search('"preserve">[^ ]([^<]*[^ ])?<', xml), "so does an attribute that Word would not write"
    assert not re.search("<w:t>( |[^<]* <)", xml), "Word would drop this space"


def test_another_library_reads_what_is_written():
    original, buffer = python_docx.Document(), io.BytesIO()
    original.add_heading("A big title")
    line = original.add_paragraph("It is a ")
    line.add_run("b").italic = True
    line.add_run("ig").bold = True
    original.save(buffer)
    heading, line = python_docx.Document(io.BytesIO(replaced(buffer.getvalue(), "a", "a big", "an old"))).paragraphs
    assert heading.text == "A big title"
    assert [(r.text, r.italic, r.bold) for r in line.runs] == [
        ("It is an ", None, None),
        ("o", True, None),
        ("ld", None, True),
    ]


@pytest.mark.parametrize(
    "change",
    [
        lambda xml: xml.replace("w:", "ns0:").replace("xmlns:w=", "xmlns:ns0=").encode(),
        lambda xml: xml.replace(
            "schemas.openxmlformats.org/wordprocessingml/2006", "purl.oclc.org/ooxml/wordprocessingml"
        ).encode(),
        lambda xml: xml.replace('"1.0"', '"1.0" encoding="UTF-16"').encode("utf-16"),
        lambda xml: xml.encode("utf-8-sig"),
    ],
    ids=["prefix", "strict", "utf-16", "bom"],
)
def test_other_ways_to_spell_the_xml(change):
    members = unzipped(docx(paragraph("Café: a big dog")))
    xml = members["word/document.xml"].decode()
    written = replaced(zipped({**members, "word/document.xml": change(xml)}), "a.docx", "big", "old")
    assert unzipped(written)["word/document.xml"] == change(xml.replace("big", "old"))


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (BODIES["alternate runs"], "A BIG dog"),
        (BODIES["unequal runs"], "A big BIG"),
        (paragraph(alternatives(run("new"), run("old"), needs="x")), "old"),
        (paragraph("Hi ", alternatives("<w:r/>", run("😊"))), "Hi 😊"),
        (
            markless("One sen") + markless("tence ", "<w:moveFrom/>") + paragraph("here.") + paragraph("B"),
            "One sentence here.\n\nB",
        ),
        (markless("Term. ", "<w:vanish/>") + paragraph("It runs on."), "Term. It runs on."),
        (markless("A", "<w:ins/>") + paragraph("B"), "A\n\nB"),
        (BODIES["paragraph mark"], "BIG\n\nBIG"),
    ],
    ids=range(8),
)
def test_the_text_is_as_word_shows_it(body, text):
    assert open_document(docx(body), "a.docx").text == text


def test_a_repeated_bookmark_is_reported_wherever_its_field_is():
    data = docx(paragraph("A ", bookmark("big dog")), header=reference("REF Term", "big dog"))
    document = open_document(data, "a.docx")
    assert document.locked == [(2, 9)] and "repeats 2 words of its text in cross-reference" in document.warnings[0]


def test_members_keep_their_order_and_lose_their_old_zip64_fields():
    kept, buffer = struct.pack("<HH2s", 0xCAFE, 2, b"ok"), io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in unzipped(docx(paragraph("A big dog"), styles="")).items():
            member = zipfile.ZipInfo(name, (2001, 2, 3, 4, 5, 6))
            member.extra = struct.pack("<HHQQ", 1, 16, len(data), len(data)) + kept
            archive.writestr(member, data)
            member.external_attr = 0
    written = zipfile.ZipFile(io.BytesIO(replaced(buffer.getvalue(), "a.docx", "big", "enormous")))
    members = sorted(written.infolist(), key=lambda member: member.header_offset)
    assert [member.filename for member in members] == written.namelist() == archive.namelist()
    assert {(own.extra, own.date_time, own.external_attr) for own in members} == {(kept, (2001, 2, 3, 4, 5, 6), 0)}


def test_writing_leaves_the_document_as_it_was():
    document = open_document(docx(paragraph("big")), "a.docx")
    before = document.with_edits([])
    assert document.with_edits([{"start": 0, "end": 3, "old": "big", "new": "old"}]) != before
    assert document.with_edits([]) == before
