"""The Mark tab, without a browser. tests/acceptance has the same flows in one."""

import re

import pytest

from paralsw import Key, detect
from paralsw.demo import marking
from paralsw.demo.desk import saved_bytes
from paralsw.demo.uploads import EXAMPLE, Upload
from paralsw.demo.visits import Step
from paralsw.watermark.payload import Payload
from tests.demo.stand_ins import MARKUP, MEMO, held
from tests.demo.visitor import Visitor

OTHER_KEY = Key(bytes(32))


@pytest.mark.parametrize(
    ("typed", "payload"),
    [
        (" 42 ", Payload(id=42)),
        ("1,000", Payload(id=1000)),
        ("12 000", Payload(id=12000)),
        ("1,5", Payload("1,5")),
        ("²", Payload("²")),
        ("", Payload()),
    ],
)
def test_a_number_is_an_id(typed, payload):
    assert marking.read_payload(typed) == payload


def test_an_upload_is_marked_in_its_own_encoding(user, key):
    user.upload("mark.upload", "a&b.txt", MEMO.replace("\n", "\r\n").encode("utf-16")).type("payload", "7")
    marked = user.do("mark.start").files()["a&b-marked.txt"].decode("utf-16")
    assert detect(marked, key).id == 7 and marked.count("\r\n") == marked.count("\n") > 10
    assert "text-marked.txt" in user.type("mark-text", f"{MEMO} More.").do("mark.start").files()


def test_the_text_on_show_is_the_marked_text_and_the_verdict_follows(user):
    user.type("mark-text", f"{MARKUP}\n\n{MEMO}").do("mark.start")
    marked = user.files()["text-marked.txt"].decode()
    assert user.text("edits").endswith(marked) and user.fields["check-text"] == marked
    assert user.text("check-result").startswith("Marked with your key: id 42")
    assert user.text("check-evidence").endswith(marked)
    user.type("check-text", marked[:400])
    assert user.text("check-result").startswith("No mark found")
    assert "id 42" in user.click("follow").text("check-result")


def test_a_mark_says_what_it_withstands(user):
    marked = user.do("mark.start").fields["check-text"]
    assert (
        "Do not count on it if a word is changed" in user.text("mark-result")
        and "warning" in user.panels["mark-result"]
    )
    assert user.type("check-text", marked[400:]).text("check-result").startswith("No mark found")
    marked = user.type("mark-text", EXAMPLE).type("payload", "").do("mark.start").click("follow").fields["check-text"]
    assert "% of the words changed" in user.text("mark-result") and "warning" not in user.panels["mark-result"]
    assert "the mark that you last made" in user.type("check-text", marked[:400]).text("check-evidence")


def test_every_mark_is_shown_wherever_the_file_holds_it(user):
    user.type("mark-text", EXAMPLE)
    seven, eight = (user.type("payload", id).do("mark.start").fields["check-text"] for id in "78")
    for name, text in [("a.txt", f"{seven}\n\n{eight}"), ("a.html", f"<p>{seven}</p><!-- {eight} -->")]:
        verdict = user.upload("check.upload", name, text.encode()).text("check-result")
        assert "key: id 7" in verdict and "key: id 8" in verdict


def test_an_uploaded_file_stays_when_the_mark_that_it_holds_goes(user):
    marked = user.do("mark.start").files()["text-marked.txt"]
    user.upload("check.upload", "a.txt", marked).type("payload", "7")
    assert "id 42" in user.text("check-result")


def test_a_new_key_is_asked_for_beside_the_download_until_it_is_saved(visits):
    user = Visitor(visits).type("mark-text", MEMO).do("mark.start")
    assert "Save your key" in user.text("mark-key") and "data-unsaved" in user.panels["key"]
    assert not user.click("mark-key", "Save the key").text("mark-key") and "data-unsaved" not in user.panels["key"]


def test_a_result_goes_when_an_input_changes_or_is_refused(user):
    def is_shown():
        parts = ["text-marked.txt" in user.files(), user.text("edits"), user.fields["check-text"]]
        assert all(parts) or not any(parts)
        return all(parts)

    user.do("mark.start")
    for name, value in [("payload", "7"), ("strength", "light"), ("protect", "ferry"), ("mark-text", "Hm.")]:
        old = user.fields[name]
        assert "changed" in user.type(name, value).text("mark-result") and not is_shown()
        assert user.type(name, old) and is_shown()
    user.send(Step("mark.upload", file=Upload("big.txt", 12_000_000)))
    assert "larger than the 10 MB" in user.text("mark-text-notice") and not is_shown()
    assert "Shorten it" in user.type("payload", "word " * 200).do("mark.start").text("mark-result") and not is_shown()


def test_a_key_that_is_uploaded_during_marking_wins(user):
    with held(marking, "mark_document"):
        user.patient = False
        user.do("mark.start").upload("key.upload", "other.key", saved_bytes(OTHER_KEY.save))
    assert "The key changed" in user.wait().text("mark-result") and "text-marked.txt" not in user.files()
    assert detect(user.do("mark.start").fields["check-text"], OTHER_KEY).id == 42


def test_protected_words_and_unticked_edits_stay_as_they_are(user, key):
    def edits(ticked):
        return re.findall(rf'data-value="([^"]+)"[^>]*aria-checked="{ticked}"', user.panels["edits"])

    protected = re.findall(r'data-old="(\w+)"', user.do("mark.start").panels["edits"])[:2]
    user.type("protect", ", ".join(protected)).do("mark.start")
    assert not set(protected) & set(re.findall(r'data-old="(\w+)"', user.panels["edits"]))
    first = edits("true")[0]
    marked = user.do("mark.toggle", first).files()["text-marked.txt"].decode()
    assert first not in edits("true") and edits("false") == [first]
    assert detect(marked, key).id == 42 and user.text("edits").endswith(marked) and user.fields["check-text"] == marked
    assert user.do("mark.toggle", first) and first in edits("true")


def test_a_text_that_is_too_short_is_offered_what_works(user, key):
    user.type("mark-text", " ".join(MEMO.split()[:400])).type("payload", "A message of some length").do("mark.start")
    assert "too short" in user.text("mark-result")
    assert detect(user.click("mark-result", "Mark it with").fields["check-text"], key).detected
    user.type("mark-text", "The road was very large.").do("mark.start")
    assert re.search(r"its 5 words.* Add text, to about \d", user.text("mark-result"))
    assert user.click("mark-result", "Plan copies").fields["plan-text"] == "The road was very large."


def test_a_copy_that_is_marked_stays_traceable(user):
    copy = user.do("plan.start").do("copies.start").copies()["Legal.txt"]
    marked = user.type("mark-text", copy).type("payload", "").do("mark.start").fields["check-text"]
    assert user.text("check-result").startswith("Marked with your key")
    assert user.type("leak", marked).text("trace-result").startswith("From the copy for Legal")
