"""The editor's places, reworded sentences and spares."""

import io
import random
import re
import textwrap

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluation.watermark.damage import misread
from paralsw import Plan, write_copies
from paralsw.cli import main
from paralsw.documents import open_document
from paralsw.editing.branches import Rewrite
from paralsw.editing.changes import Odds
from paralsw.editing.editor import Editor
from paralsw.text.edits import apply_edits
from paralsw.tracing.marked_copies import sparing_sites
from paralsw.tracing.rewriting import rewriting_edits
from paralsw.tracing.sites import PlanSite

NAMES = [f"r{number}" for number in range(40)]


@pytest.fixture
def editor(monkeypatch):
    """The real editor, with a paraphraser that knows one word and a gate that passes whatever the rules do."""

    class Brancher:
        seen = []

        def read(self, sentences, given, propose):
            self.seen += sentences
            found = (re.finditer(r"\bpricey\b", sentence) for sentence in sentences)
            wordings = ("costly", "expensive", "rather dear")
            return [{Rewrite(*at.span(), new): Odds(0, 0, 0, 0) for at in own for new in wordings} for own in found]

    Brancher.seen = []
    monkeypatch.setattr("paralsw.editing.editor.screen", lambda question: 1.0)
    return Editor(Brancher(), lambda questions: [1.0] * len(questions))


def search(item, **_):
    """Moves a sentence's last clause to its front, with and without a comma and a word more."""
    first, _, second = item["text"].rstrip(".").partition(", ")
    moved = (f"{second.capitalize()}{joint}{first.lower()}." for joint in (", ", " and ", ", and so "))
    return [{"paraphrase": text, "confidence": 0.95} for text in moved]


@pytest.fixture(scope="module")
def poor(prose):
    """Prose with no vetted swaps."""
    return lambda sentences, word="zorba": re.sub(r"\w+(?= \w+ \w+, )", word, prose(sentences, 1))


def test_the_editor_reads_only_what_the_swaps_leave_lacking(planned, prose, poor, editor, key):
    planned(prose(200), editor=editor)
    assert not editor.brancher.seen
    plan = planned(poor(200, "with a pricey"), editor=editor)
    assert len(editor.brancher.seen) < 90 and not plan.shortfalls() and not plan.limits().doubtful
    assert {(site.old, *sorted(site.substitutes)) for site in plan.sites} == {
        ("pricey", "costly", "expensive", "rather dear")
    }
    copy = plan.copy_for("Legal", key)
    assert "an expensive" in copy and "a expensive" not in copy and plan.trace(copy, key).detected


def test_sentences_are_reworded_only_where_words_cannot_meet_an_excerpt(planned, prose, poor):
    text = prose(60) + "\n" + poor(40)
    assert not planned(text, search=search, copies=40).limits().reworded
    plan = planned(text, search=search, copies=40, excerpt=300)
    reworded = [site for site in plan.sites if site.reworded]
    assert reworded and all(site.flag == "reworded" and site.doubtful and site.places[0] > 590 for site in reworded)
    assert plan.limits().lead_excerpt <= 300 and "reworded" in plan.limits().summary()[-1]


def test_a_reworded_sentence_is_read_through_misread_letters(planned, poor, key):
    plan = planned(poor(40), search=search, copies=40, excerpt=60)
    plan.record(NAMES, key)
    for name in NAMES[:4]:
        (match,) = plan.trace(misread(plan.copy_for(name, key), random.Random(0), 0.03), key).matches
        assert match.recipient == name and len(match.sites) == len(match.readings) >= 0.85 * len(plan.sites)


def as_docx(paragraphs):
    document, data = docx.Document(), io.BytesIO()
    for paragraph in paragraphs:
        own = document.add_paragraph()
        for number, piece in enumerate(paragraph.split("**")):
            own.add_run(piece).bold = bool(number % 2)
    document.save(data)
    return data.getvalue()


def as_html(paragraphs):
    body = "".join(f"<p>{textwrap.fill(own, 70)}</p>\n" for own in paragraphs)
    description = f'<meta name="description" content="{paragraphs[1].partition("**")[0]}">'
    return re.sub(r"\*\*(\w+)\*\*", r"<b>\1</b>", f"<html><head>{description}</head><body>{body}</body>").encode()


def as_text(paragraphs):
    return "\n\n".join(textwrap.fill(own, 66) for own in paragraphs).encode()


@pytest.mark.parametrize(
    ("suffix", "write"), [("docx", as_docx), ("html", as_html), ("md", as_text), ("txt", as_text)]
)
def test_copies_with_rewordings_keep_their_formatting_and_wrapping(planned, poor, key, tmp_path, suffix, write):
    text = poor(60) if suffix == "txt" else re.sub(r"(\w+)\.\n", r"**\1**.\n", poor(60))
    document = open_document(write(text.strip().split("\n\n")), f"memo.{suffix}")
    options = {"protect": document.locked, "seams": document.seams, "search": search, "copies": 4, "excerpt": 60}
    plan = planned(document.text, **options)
    assert plan.limits().reworded >= 12
    for name, path in write_copies(plan, document, NAMES[:4], key, tmp_path).items():
        copy, expected = open_document(path.read_bytes(), path.name), plan.copy_for(name, key)
        assert copy.text.split() == expected.split() and plan.trace(copy.text, key).matches[0].recipient == name
        if suffix == "docx":
            bold = [run.text for own in docx.Document(str(path)).paragraphs for run in own.runs if run.bold]
        else:
            bold = re.findall(r"(?:<b>|\*\*)(\w+)(?:</b>|\*\*)", path.read_text())
            assert max(map(len, path.read_text().splitlines()[1:])) <= 85
        assert bold == re.findall(r"\*\*(\w+)", text)
        if suffix == "html":
            assert copy.extra_texts[0].text.strip() in " ".join(copy.text.split())


WORDS = st.lists(st.sampled_from(["a", "b", "c,", "d"]), min_size=1, max_size=9)


@given(WORDS, WORDS, st.randoms(use_true_random=False))
def test_a_rewording_keeps_line_breaks_and_changes_whole_words(old, new, chooser):
    text = "".join(word + chooser.choice([" ", " ", "\r\n  "]) for word in old).rstrip()
    edits = rewriting_edits(text, 0, len(text), " ".join(new))
    assert apply_edits(text, edits).split() == new and all(edit["old"] and edit["new"] for edit in edits)
    assert len(new) <= text.count("\n") or not any("\n" in edit["old"] for edit in edits)


def test_a_rewording_with_any_marks_survives_the_file(by_hand, tmp_path):
    usual, odd = by_hand(), 'Zu -> "so", #1 \\ it’s'
    first = PlanSite(1, (0,), usual.text.partition(".")[0], ("Zu",), True, True)
    plan = Plan.of(usual.text, [first, *usual.sites[1:]])
    plan.set_substitutes(1, [odd, "zu, too"])
    plan.save(tmp_path / "plan")
    assert Plan.load(tmp_path / "plan").sites[0].substitutes == (odd, "zu, too")
    (tmp_path / "plan").write_text((tmp_path / "plan").read_text().replace('"zu, too"', "zu, too"))
    with pytest.raises(ValueError, match=r"line \d+: Each rewording stands in double quotes"):
        Plan.load(tmp_path / "plan")


def test_a_mark_leaves_reworded_sentences_alone(planned, poor, key):
    plan = planned(poor(40), search=search, copies=40, excerpt=200)
    copy = plan.copy_for("Legal", key)

    def mark(request):
        free = (at for at in re.finditer("zorba", copy) if not any(a <= at.start() < b for a, b in request["protect"]))
        return {
            "text": apply_edits(
                copy, ({"start": at.start(), "end": at.end(), "old": at[0], "new": "x"} for at in free)
            )
        }

    marked = sparing_sites({"text": copy, "plan": plan}, mark)["text"]
    assert marked != copy and plan.trace(marked, key).matches == plan.trace(copy, key).matches != []


def test_a_mark_that_would_hide_a_site_is_made_again_further_off():
    text = "The chair of the whole committee then said the minister had been quite wrong about the new bridge."
    plan = Plan.of(text, [PlanSite(1, (7,), "said", ("said that",))])

    def mark(request):
        swaps = [("the minister", "our envoy"), ("bridge", "span")]
        old, new = next(own for own in swaps if all(text.index(own[0]) >= end for _, end in request["protect"]))
        return {"text": text.replace(old, new)}

    assert sparing_sites({"text": text, "plan": plan}, mark)["text"] == text.replace("bridge", "span")


def test_a_struck_site_is_replaced_and_can_be_restored(planned, prose, tmp_path):
    plan = planned(prose(200))
    plan.save(tmp_path / "plan")
    assert Plan.load(tmp_path / "plan").replacements == []
    bits, struck = plan.limits().bits, plan.sites[:5]
    new = [spare for site in struck for spare in plan.strike(site.number)]
    assert new and set(new) <= set(plan.sites) - set(plan.spares) and plan.limits().bits >= bits - 2
    plan.save(tmp_path / "plan")
    loaded = Plan.load(tmp_path / "plan")
    assert (loaded.sites, loaded.spares, loaded.replacements) == (plan.sites, plan.spares, [])
    assert loaded.restore(struck[0].number) == [] and struck[0] in loaded.sites


def test_sites_that_are_struck_in_the_file_are_replaced_aloud(planned, prose, key, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    plan, path = planned(prose(200)), tmp_path / "plan"
    plan.save(path), key.save("key")
    (tmp_path / "a.txt").write_text(plan.text), (tmp_path / "names").write_text("Legal\nSales\n")
    path.write_text(re.sub(r"(?m)^[1-5]\. ", r"# mine \g<0>", path.read_text()))
    assert main("copies a.txt --plan plan --key key --recipients names -o out".split()) == 0
    loaded = Plan.load(path)
    new = [site.number for site in loaded.sites if site not in plan.sites]
    assert new and f"are sites now: {', '.join(map(str, new))}." in capsys.readouterr().err
    assert "# mine 1. " in path.read_text() and loaded.trace((tmp_path / "out/Sales.txt").read_text(), key).detected


def test_a_spare_comes_into_use_only_where_no_site_is(by_hand):
    usual = by_hand()
    sentence = PlanSite(61, (0,), usual.text.partition(".")[0], (), True, True, (("Zu, then", 0.9),)).with_safest(1)
    plan = Plan.of(usual.text, usual.sites[:40], spares=[sentence])
    with pytest.raises(ValueError, match="shares words with site 1"):
        plan.restore(61)
    assert plan.strike(2) == [] and plan.strike(1) == [sentence]
