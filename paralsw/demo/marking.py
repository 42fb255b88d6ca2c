"""The tab that hides a mark, and reads it back while the text is edited."""

import re
from dataclasses import asdict
from pathlib import PurePath
from typing import NamedTuple

from markupsafe import Markup

from ..editing import DEFAULT_STRENGTH
from ..errors import TooShortError
from ..progress import Progress
from ..text.edits import Edit
from ..watermark.key import Key
from ..watermark.payload import Payload
from ..watermark.schemes import DEFAULT_SCHEME, newest
from ..workflows.checks import check_document
from ..workflows.marks import MarkedDocument, mark_document
from ..workflows.report import highlighted
from ..workflows.verdicts import MarkVerdict, explanation, has_payload, headline, tally
from . import keys
from .desk import Desk, Part, action, check_length, read_number
from .markup import button, copy_button, download, join, legend, note, prose, row, spliced, verdict, word
from .planning import Planning
from .refusals import Refusal
from .uploads import EXAMPLE, TextInput, Upload
from .wording import plain
from .work import Work

_TO_MARK = "Press “Mark the text” to hide the id in it. The changed words will be shown here."
_TO_CHECK = "The verdict follows as you type."
_TO_REVIEW = "Untick an edit that reads badly. The mark is then made again without it, which can change other edits."


class Marked(NamedTuple):
    document: MarkedDocument
    summary: Markup


class Marking(Part):
    def __init__(self, desk: Desk, planning: Planning):
        self.desk, self.planning, fields = desk, planning, desk.fields
        self.source = TextInput(desk, "mark-text", EXAMPLE, to_mark=True)
        fields.update({"payload": "42", "strength": DEFAULT_STRENGTH, "mark-quotations": ""})
        self.work: Work[Marked] = desk.work(
            lambda: {
                "The text": self.source.state,
                "The key": desk.key,
                "The id or message": fields["payload"].strip(),
                "The protected words": fields["protect"],
                "An option": (fields["strength"], fields["mark-quotations"]),
            }
        )
        self.reviewed: MarkedDocument | None = None  # stays on show while it is made again, for more to be unticked
        self.refused: dict[str, Edit] = {}
        self.refused_in = self.last_clicked = ""

    @action("mark-text-notice")
    def upload(self, upload: Upload) -> None:
        self.source.upload(upload)

    @action("mark-result")
    def start(self, _: str) -> None:
        self.source.forget_failure()
        if self.refused_in != self.source.text:
            self.refused, self.refused_in = {}, self.source.text
        self.reviewed = None
        self._start()

    @action("mark-result")
    def try_remedy(self, remedy: str) -> None:
        self.desk.fields.update(_fields_for(remedy, self.desk.fields["payload"].strip()))
        self.start("")

    @action("mark-result", reveals=False)
    def toggle(self, name: str) -> None:
        if self.work.is_current and (edit := self._edits().get(name)):
            if not self.refused.pop(name, None):
                self.refused[name] = edit
            self.last_clicked = name
            self._start()

    @action("mark-result")
    def allow_all(self, _: str) -> None:
        self.refused = {}
        self.start("")

    @action("plan-text-notice")
    def plan_instead(self, _: str) -> None:
        self.planning.source.fill(self.source.text, self.source.file)

    def _start(self) -> None:
        self.work.clear()
        desk, text, plan = self.desk, check_length(self.source.text), self.planning.plan
        document, payload, models = self.source.document(), read_payload(desk.fields["payload"]), desk.models
        # The original needs no care for the plan, and the two tabs start with the same example.
        may_be_copy = plan and plan.recipients and plan.text.split() != text.split()
        options = {
            **asdict(payload),
            "key": desk.key,
            "protect": desk.protected(),
            "refuse": list(self.refused.values()),
            "strength": desk.fields["strength"],
            "edit_quotations": bool(desk.fields["mark-quotations"]),
            "plan": plan if may_be_copy else None,
        }

        def mark(progress: Progress) -> Marked:
            pipe = models("text-watermarking", progress)
            try:
                marked = mark_document(pipe, document(), scheme=DEFAULT_SCHEME, progress=progress, **options)
            except TooShortError as error:
                raise _too_short(error, bool(options["refuse"])) from None
            return Marked(marked, _summary(marked, payload))

        self.work.start(mark)

    def settle(self) -> None:
        if self.work.result:
            self.reviewed = self.work.result.document
            self.desk.use_key()

    def panels(self) -> dict[str, Markup]:
        marked, is_reviewed = self.work.result, self.reviewed and self.work.is_current
        return {
            **self.source.panels(),
            "mark-result": marked.summary if marked else self.work.status(_TO_MARK),
            "mark-key": keys.reminder(self.desk, "read this mark") if is_reviewed else Markup(),
            "edits": self._review() if self.work.is_current else Markup(),
        }

    def _edits(self) -> dict[str, Edit]:
        made = self.reviewed.result["edits"] if self.reviewed else []
        return {**self.refused, **{f"{edit['start']} {edit['new']}": edit for edit in made}}

    def _review(self) -> Markup:
        if not self.reviewed:
            return Markup()
        edits = self._edits()
        made = [edit for name, edit in edits.items() if name not in self.refused]
        pieces = []
        for name, edit in edits.items():
            start, end, old, new = edit["start"], edit["end"], edit["old"], edit["new"]
            shared = {
                "role": "checkbox",
                "aria_label": f"“{new}” for “{old}”",
                "data_current": name == self.last_clicked,
            }
            if name not in self.refused:
                piece = word(new, "mark.toggle", name, class_="edit", aria_checked="true", data_old=old, **shared)
            elif any(other["start"] < end and start < other["end"] for other in made):
                continue
            else:
                piece = word(old, "mark.toggle", name, class_="off", aria_checked="false", **shared)
            pieces.append((start, end, piece))
        text, kind = spliced(self.reviewed.document.text, pieces), "" if self.work.result else "outdated"
        return legend(_TO_REVIEW) + prose(text, "The marked text", kind, has_words=True)


def _summary(marked: MarkedDocument, payload: Payload) -> Markup:
    what = f"the id {payload.id}" if payload.message is None else f"the message “{payload.message}”"
    hidden = "Marked with your key, and no id." if payload == Payload() else f"Marked with {what}."
    name = f"{PurePath(marked.document.name).stem}-marked{marked.document.suffix}"
    links = row(download(f"Download {name}", name, marked.file()), copy_button("Copy the text", "#edits .prose-view"))
    is_sturdy = marked.result["withstands"]["changed_share"]
    return note(f"{hidden}\n{plain(marked.summary)}", "good" if is_sturdy else "warning") + links


def _too_short(error: TooShortError, has_refused: bool) -> Refusal:
    ways = [button(f"Mark it with {plain(remedy)}", "mark.try_remedy", remedy) for remedy in error.remedies]
    if has_refused:
        ways.append(button("Allow the unticked edits again", "mark.allow_all"))
    if error.remedies:
        advice = "This will work:" if len(error.remedies) == 1 else "Any of these will work:"
    elif error.words < error.words_needed:
        advice = f"Add text, to about {error.words_needed:,} words."
    else:
        advice = "Add text, or protect fewer words."
    if not error.remedies:
        advice += " Or make a different copy for each recipient, which usually takes fewer words."
        ways.append(button("Plan copies of this text", "mark.plan_instead", data_tab="trace"))
    cause = f"The text is too short for this mark: too few of its {error.words:,} words can change safely."
    return Refusal(f"{cause} {advice}", row(*ways))


def _fields_for(remedy: str, message: str) -> dict[str, str]:
    """What the boxes must hold for one of `TooShortError.remedies`."""
    fields = {"mark-quotations": "on"} if "edit_quotations" in remedy else {}
    if found := re.search(r'strength "(\w+)"', remedy):
        fields["strength"] = found[1]
    if found := re.search(r"such as (\d+)", remedy):
        fields["payload"] = found[1]
    if found := re.search(r"its first (\d+) character", remedy):
        fields["payload"] = message[: int(found[1])]
    return fields | ({"payload": ""} if "presence alone" in remedy else {})


def read_payload(typed: str) -> Payload:
    """A number is an id, and anything else is a message."""
    number = read_number(typed)
    payload = Payload(typed.strip() or None) if number is None else Payload(id=number)
    newest(DEFAULT_SCHEME).check_payload(payload)  # refuses a long message before the models load
    return payload


class Checking(Part):
    """Its box follows the marked text, until the user puts something else there."""

    def __init__(self, desk: Desk, marking: Marking):
        self.desk, self.marking = desk, marking
        self.suspect = TextInput(desk, "check-text")
        self.followed = ""
        self.work: Work[tuple[Markup, Markup]] = desk.work(
            lambda: {"The text": self.suspect.state, "The key": desk.key, "The mark": self._last}, uses_models=False
        )

    @property
    def _last(self) -> MarkedDocument | None:
        return self.marking.work.result.document if self.marking.work.result else None

    @action("check-text-notice")
    def upload(self, upload: Upload) -> None:
        self.suspect.upload(upload)

    @action("check-result")
    def follow(self, _: str) -> None:
        self.suspect.fill(self.followed)

    def settle(self) -> None:
        last, key = self._last, self.desk.key
        if self.followed != (text := last.result["text"] if last else ""):
            if self.suspect.text in (self.followed, "") and not self.suspect.file:
                self.suspect.fill(text)
            self.followed = text
        if not self.suspect.text.strip() or self.suspect.failure:
            self.work.clear()
        elif not self.work.is_current:
            document = self.suspect.document()
            self.work.start(lambda _: _verdicts(check_document(document(), key=key), last, key))

    def panels(self) -> dict[str, Markup]:
        result, evidence = self.work.result or (self.work.status(_TO_CHECK), Markup())
        is_apart = self.followed and self.followed != self.suspect.text
        back = button("Put the marked text here", "check.follow") if is_apart else Markup()
        return {**self.suspect.panels(), "follow": back, "check-result": result, "check-evidence": evidence}


def _verdicts(verdicts: list[MarkVerdict], last: MarkedDocument | None, key: Key) -> tuple[Markup, Markup]:
    """Where no payload is verified, the words are compared with the `last` mark, to show it as it fades."""
    said, shown = list[Markup](), list[Markup]()
    for own in verdicts:
        text = own.part.text
        fading = last.evidence_in(text, key) if last and not has_payload(own.found) else []
        lines, highlights = tally(fading, "the mark that you last made") if fading else own.evidence()
        said += map(note, own.origin)
        said += (
            verdict(headline(mark), plain(explanation(mark)), "good" if mark["detected"] else "hint")
            for mark in own.marks
        )
        if lines:
            shown += [
                *map(legend, map(plain, lines)),
                prose(Markup(highlighted(text, highlights)), "The evidence", "evidence"),
            ]
    return join(said), join(shown)
