import threading

import pypdfium2
import pytest

from evaluation.sample_files import pdf
from paralsw.documents import open_document
from paralsw.documents.typeset import running_text


def test_heads_numbers_hyphens_and_ligatures():
    pages = [
        ["Annual Report 2020", "The ﬁrst ﬂoor is well-", "known, and has no sub-", "Page 1 of 3"],
        ["Annual Report 2020", "stitute in the town that", "Page 2 of 3"],
        ["Annual Report 2020", "we could name for you.", "Page 3 of 3"],
    ]
    words = open_document(pdf(pages), "-").text.split()
    assert (
        " ".join(words)
        == "The first floor is well-known, and has no substitute in the town that we could name for you."
    )


def test_heads_that_alternate_and_are_drawn_last():
    heads = ["ii  A. Author", "The Title", "4  A. Author", "The Title", "6  A. Author"]
    pages = [f"the {word} line\n{head}\n- {n} -" for n, (word, head) in enumerate(zip("abcde", heads, strict=True))]
    assert running_text(pages[1:]) == "the b line\nthe c line\nthe d line\nthe e line"


@pytest.mark.parametrize(
    "word", ["well-known", "long-term", "non-British", "sub|stitute", "under|stand", "in|to", "Wuther|ing", "pre|sent"]
)
def test_a_hyphen_at_a_line_end(word):
    assert running_text([word.replace("|", "-").replace("-", "-\n")]) == word.replace("|", "")


def test_the_documents_own_spelling_decides():
    assert (
        running_text(["to-day or to-\nday, an ice-\ncream or icecream"]) == "to-day or to-day, an icecream or icecream"
    )


def test_a_pdf_is_never_written():
    with pytest.raises(ValueError, match="mark its source"):
        open_document(pdf([["Some text."]]), "a.pdf").with_edits([])


def test_two_threads_never_call_pdfium_at_once(monkeypatch):
    second_began, second_ended, load = threading.Event(), threading.Event(), pypdfium2.PdfDocument
    data, overlapped = pdf([["Some text."]]), []

    def read_second():
        second_began.set()
        open_document(data, "b.pdf")
        second_ended.set()

    def load_while_another_tries(data):
        if not second_began.is_set():
            second.start()
            second_began.wait()
            overlapped.append(second_ended.wait(0.3))
        return load(data)

    second = threading.Thread(target=read_second)
    monkeypatch.setattr(pypdfium2, "PdfDocument", load_while_another_tries)
    open_document(data, "a.pdf")
    second.join()
    assert overlapped == [False] and second_ended.is_set()
