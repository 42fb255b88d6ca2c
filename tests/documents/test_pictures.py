"""Pictures and scans, read by the real OCR engine."""

import contextlib
import json
import os
import random
import struct
import subprocess
import sys
import zlib
from email.message import EmailMessage
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from evaluation.sample_files import pdf
from evaluation.sample_pictures import as_pdf_page, drawn, photo, saved, scanned
from paralsw import Key
from paralsw.cli import main
from paralsw.documents import open_document
from paralsw.documents.reading_order import Box, reading_order
from paralsw.tracing.plan import Plan
from paralsw.workflows.checks import check_document

VECTORS = Path(__file__).parents[1] / "vectors"
KEY_FILE = VECTORS / "key-1.json"
FIRST, SECOND = "The council met at seven, and decided nothing.", "Nobody was sure who owned the small ferry."
TYPED = "A page that has some text."
NOTE = drawn(FIRST, width=26)
PNG = saved(NOTE)


def words_of(data, name="a.png"):
    return " ".join(open_document(data, name).text.split())


def with_attachments(body, *files):
    message = EmailMessage()
    message.set_content(body)
    for number, data in enumerate(files):
        message.add_attachment(data, "application", "octet-stream", filename=f"file{number}")
    return message.as_bytes()


def sized(width, height):
    """A PNG whose header claims this size."""
    header = b"IHDR" + struct.pack(">II", width, height) + PNG[24:29]
    return PNG[:12] + header + struct.pack(">I", zlib.crc32(header)) + PNG[33:]


@pytest.fixture
def small_pages(monkeypatch):
    monkeypatch.setattr("paralsw.documents.pdf._RENDERED_PIXELS", 200_000)


@pytest.fixture
def no_recognition(monkeypatch):
    for module in ("picture", "pdf"):
        monkeypatch.setattr(f"paralsw.documents.{module}.recognise", lambda picture: pytest.fail("OCR ran"))


@pytest.mark.parametrize(
    ("recipient", "as_picture"),
    [
        ("Legal", lambda text: saved(drawn(text, 13, 110, ink="#ddd", paper="#111"))),
        ("Zoë O'Neil", lambda text: saved(scanned(drawn(text, 22, 90)), "PDF")),
    ],
    ids=["dark screenshot", "skewed and noisy scan"],
)
def test_a_picture_of_a_copy_names_its_recipient(recipient, as_picture, tmp_path, capsys, small_pages):
    plan, key = Plan.load(VECTORS / "plan-1.txt"), Key.load(KEY_FILE)
    copy = plan.copy_for(recipient, key)
    # The words around each site, since the time goes with the words.
    quoted = " ".join(
        " ".join(copy[max(0, own.start - 25) : own.end + 25].split()[1:-1]) for own in plan.readings(copy)
    )
    (leak := tmp_path / "leak").write_bytes(as_picture(quoted))
    assert main(["trace", str(leak), "--plan", str(VECTORS / "plan-1.txt"), "--key", str(KEY_FILE), "--json"]) == 0
    printed = capsys.readouterr()
    assert [match["recipient"] for match in json.loads(printed.out)["matches"]] == [recipient]
    assert "was read by OCR" in printed.err


PICTURES = {
    "small type": lambda: saved(drawn(FIRST, 11)),
    "dark on transparent": lambda: saved(drawn(FIRST, paper=(0, 0, 0, 0))),
    "light on transparent": lambda: saved(drawn(FIRST, ink="white", paper=(255, 255, 255, 0))),
    "16 bits": lambda: saved(Image.fromarray(np.asarray(NOTE.convert("L")).astype(np.uint16) * 200 + 9000)),
    "photo": lambda: photo(drawn(FIRST, 30, 26)),
    **{f"turned by {turn}": lambda turn=turn: saved(NOTE.rotate(turn, expand=True)) for turn in (90, 180)},
}


@pytest.mark.parametrize("kind", PICTURES)
def test_every_word_is_read(kind):
    assert words_of(PICTURES[kind]()) == FIRST


def test_a_long_screenshot_keeps_each_line_once(monkeypatch):
    monkeypatch.setattr("paralsw.documents.ocr._SEARCHED_PIXELS", 5000)
    monkeypatch.setattr("paralsw.documents.ocr._OVERLAP", 40)
    assert words_of(saved(drawn(f"{FIRST} {SECOND}", width=16))) == f"{FIRST} {SECOND}"


def test_skewed_columns_are_read_one_after_the_other():
    page = Image.new("RGBA", (480, 110), "white")
    page.paste(drawn(FIRST, width=20), (0, 0))
    page.paste(drawn(SECOND, width=20), (220, 0))
    assert words_of(saved(page.rotate(6, Image.Resampling.BICUBIC, True, fillcolor="white"))) == f"{FIRST} {SECOND}"


def test_columns_between_a_title_and_a_footer():
    left, right = ([Box(x, y, x + 40, y + 4) for y in range(top, 60, 10)] for x, top in ((0, 30), (50, 10)))
    boxes = [Box(20, 0, 70, 4), *left, *right, Box(0, 71, 52, 75), Box(50, 70, 90, 74)]
    shuffled = random.Random(0).sample(boxes, len(boxes))
    assert [shuffled[at] for at in reading_order(shuffled)] == boxes


def test_lines_that_are_not_side_by_side_are_no_columns():
    address, date, greeting, body = Box(60, 0, 90, 4), Box(70, 10, 90, 14), Box(0, 20, 20, 24), Box(0, 30, 90, 34)
    assert reading_order([address, date, greeting, body]) == [0, 1, 2, 3]


@settings(max_examples=30)
@given(st.lists(st.tuples(*[st.integers(0, 30)] * 4), max_size=12))
def test_reading_order_keeps_every_line(corners):
    assert sorted(reading_order([Box(x, y, x + w, y + h) for x, y, w, h in corners])) == list(range(len(corners)))


@pytest.mark.parametrize("kind", ["TIFF", "PDF"])
def test_every_page_of_a_scan_is_read(kind, small_pages):
    first, second = NOTE.convert("L"), drawn(SECOND, width=26).convert("L")
    assert words_of(saved(first, kind, save_all=True, append_images=[second])) == f"{FIRST} {SECOND}"


def test_scans_among_typed_pages_are_extra_text(small_pages):
    stamped = as_pdf_page(drawn(SECOND, 48, 26)) + b"BT /F 20 Tf 60 780 Td (Scanned with a telephone app) Tj ET"
    document = open_document(pdf([as_pdf_page(NOTE), [TYPED], stamped]), "a.pdf")
    assert document.text == f"{TYPED}\nScanned with a telephone app"
    assert all(text in " ".join(document.whole_text.split()) for text in (FIRST, SECOND))
    assert " ".join(document.parts[-1].text.split()).startswith(f"{FIRST} {TYPED}")
    assert document.by_ocr and "2 of 3 pages was read by OCR" in document.warnings[0]


@pytest.mark.parametrize(
    ("page", "needs_ocr"),
    [
        (b"9 9 5 5 re f " * 11, True),
        (b"9 9 5 5 re f " * 11 + b"BT /F 9 Tf 60 30 Td (Page 1) Tj ET", True),
        (["\3\4\5\6" * 60], True),
        (b"9 9 500 1 re f", False),
        ([], False),
    ],
    ids=["letters as shapes", "shapes and a page number", "letters with no meaning", "a rule", "blank"],
)
def test_other_pages_without_usable_text(page, needs_ocr, monkeypatch, small_pages):
    monkeypatch.setattr("paralsw.documents.pdf.recognise", lambda picture: FIRST)
    assert (FIRST in open_document(pdf([page, [TYPED]]), "a.pdf").whole_text) == needs_ocr


def test_a_mark_is_read_across_typed_and_scanned_pages(monkeypatch, small_pages):
    words = (VECTORS / "keyed-1-marked.txt").read_text().split()
    monkeypatch.setattr("paralsw.documents.pdf.recognise", lambda picture: " ".join(words[40:]))
    document = open_document(pdf([[" ".join(words[at : at + 10]) for at in range(0, 40, 10)], as_pdf_page(NOTE)]), "a")
    [verdict] = check_document(document, key=Key.load(KEY_FILE))
    assert verdict.found["detected"] and verdict.origin == ["In a with its scanned pages:"]
    assert b"was read by OCR" in verdict.page()


def test_pictures_in_an_email():
    document = open_document(with_attachments("See the file.", PNG), "a.eml")
    assert document.text == "See the file.\n" and FIRST in " ".join(document.whole_text.split())
    assert document.by_ocr and [part.by_ocr for part in document.parts] == [False, True]
    assert words_of(with_attachments("", PNG), "a.eml") == FIRST


def test_an_email_has_a_limit_on_pictures(monkeypatch):
    monkeypatch.setattr("paralsw.documents.mail.MAX_SCANS", 1)
    assert "file1 is past the limit" in open_document(with_attachments("", PNG, PNG), "a.eml").warnings[-1]


def test_a_picture_with_no_text(small_pages):
    grain = scanned(Image.new("L", (200, 200), 255))
    for data in saved(grain), saved(Image.new("1", (1, 1))), saved(Image.new("RGBA", (900, 2))), saved(grain, "PDF"):
        with pytest.raises(ValueError, match="OCR finds no"):
            open_document(data, "a")
    document = open_document(pdf([as_pdf_page(grain), [TYPED]]), "a.pdf")
    assert not document.by_ocr and document.warnings == ["a.pdf: 1 of 2 pages are pictures with no text to read."]


DOT = Image.new("L", (1, 1))
REFUSED = [
    (PNG[:-200], "damaged or incomplete"),
    (sized(9000, 9000), "80 million pixels"),
    (sized(10_000, 10_000), "80 million pixels"),
    (sized(60_000, 60_000), "80 million pixels"),
    (sized(1, 70_000), "65,000 on a side"),
    (saved(DOT, "PDF").replace(b"/Width 1\n/Height 1", b"/Width 9000/Height 9000"), "80 million pixels"),
    (saved(DOT, "TIFF", save_all=True, append_images=[DOT] * 100), "limit of 100 pages"),
    (pdf([as_pdf_page(DOT)] * 101), "limit of 100 pages"),
]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("data", "message"), REFUSED, ids=[row[1] for row in REFUSED])
def test_a_damaged_or_huge_picture_is_refused_before_ocr(data, message, no_recognition):
    with pytest.raises(ValueError, match=f"^leak .*{message}"):
        open_document(data, "leak")


SMALL_FILES = [saved(NOTE.convert("RGB").resize((12, 8)), kind) for kind in ("PNG", "JPEG", "TIFF", "WEBP")]


@given(st.sampled_from(SMALL_FILES), st.floats(0, 1), st.binary(min_size=1, max_size=4))
def test_damage_anywhere_is_a_value_error_or_harmless(data, where, noise):
    at = 12 + int(where * (len(data) - 12))
    with pytest.MonkeyPatch.context() as patch, contextlib.suppress(ValueError):
        patch.setattr("paralsw.documents.picture.recognise", lambda picture: picture.mode)
        assert open_document(data[:at] + noise + data[at + len(noise) :], "a.png").text == "RGB"


@pytest.mark.parametrize("command", ["embed", "plan", "copies"])
def test_a_picture_is_never_marked(command, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.png").write_bytes(PNG)
    Path("a.plan").write_bytes((VECTORS / "plan-1.txt").read_bytes())
    Path("names.txt").write_text("Legal\n")
    options = {
        "embed": ["--key", str(KEY_FILE), "--id", "1"],
        "plan": ["--copies", "3"],
        "copies": ["--key", str(KEY_FILE), "--plan", "a.plan", "--recipients", "names.txt"],
    }
    assert main([command, "a.png", "-o", "out", *options[command]]) == 2
    assert "a.png is a picture, which cannot be marked or copied" in capsys.readouterr().err
    assert not Path("out").exists()


def test_a_file_to_mark_is_refused_before_ocr(no_recognition):
    for data in PNG, saved(NOTE.convert("L"), "PDF"), with_attachments("", PNG):
        with pytest.raises(ValueError, match="cannot be marked"):
            open_document(data, "a", to_mark=True)


def test_without_the_extra_the_rest_of_a_file_is_read(monkeypatch):
    monkeypatch.setitem(sys.modules, "rapidocr", None)
    install_line = 'pip install ".[ocr]"'
    for data in PNG, pdf([as_pdf_page(NOTE)]):
        with pytest.raises(ValueError, match="only OCR can read") as error:
            open_document(data, "a")
        assert install_line in str(error.value)
    for data in pdf([as_pdf_page(NOTE), [TYPED]]), with_attachments(TYPED, PNG):
        document = open_document(data, "a")
        assert document.text.strip() == TYPED and install_line in document.warnings[0]


def test_only_a_picture_imports_the_engine_and_it_stays_off_the_network(tmp_path):
    code = """
import os, sys, paralsw
def watch(event, arguments):
    assert event not in ("socket.connect", "socket.getaddrinfo")
    if event == "import" and arguments[0].startswith("onnxruntime"):
        assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
sys.addaudithook(watch)
for name in sys.argv[1:]:
    paralsw.read_document(name)
    print(sorted({"rapidocr", "onnxruntime", "cv2", "torch"} & set(sys.modules)))
"""
    (tmp_path / "a.pdf").write_bytes(pdf([[TYPED]]))
    (tmp_path / "a.png").write_bytes(PNG)
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    command = [sys.executable, "-c", code, tmp_path / "a.pdf", tmp_path / "a.png"]
    ran = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert (ran.stdout, ran.stderr) == ("[]\n['cv2', 'onnxruntime', 'rapidocr']\n", "")
