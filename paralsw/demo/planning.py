"""Make or upload the plan for a document's copies."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from markupsafe import Markup

from ..documents import Document
from ..progress import Progress
from ..text.words import Span
from ..tracing.limits import Limits
from ..tracing.plan import Plan
from ..tracing.planner import NoPlanError
from ..workflows.plans import plan_document
from .desk import Desk, Part, Question, action, check_length, read_number, saved_bytes
from .markup import button, download, legend, note, row, warnings
from .recipients import RecipientList
from .refusals import refusal
from .uploads import EXAMPLE, TextInput, Upload
from .wording import plain
from .work import Work

_HINT = "Press “Make a plan” to choose the words by which the copies will differ."
_SHORT = "You can use the plan as it is, add wordings of your own, or protect fewer words and plan again."


@dataclass(frozen=True, eq=False)
class Version:
    """A plan that is no longer changed in place, so that other threads can read it.

    `choices` are the substitutes that the user chose at each span. `draft` is the version from before any copies.
    """

    plan: Plan
    choices: Mapping[Span, tuple[str, ...]] = field(default_factory=dict)
    draft: "Version | None" = None

    @cached_property
    def limits(self) -> Limits:
        return self.plan.limits()

    @cached_property
    def shortfalls(self) -> list[str]:
        return self.plan.shortfalls()

    @cached_property
    def file(self) -> bytes:
        return saved_bytes(self.plan.save)

    @cached_property
    def digest(self) -> str:
        return f"{self.plan.id} {hashlib.sha256(self.file).hexdigest()}"

    def link(self, **attributes: object) -> Markup:
        saving = {"data_action": "saved", "data_value": self.digest}
        return download("Download the plan", "copies.plan", self.file, **saving, **attributes)


class Planning(Part):
    """The plan is replaced only when another is ready, and only after a question if that would lose anything."""

    def __init__(self, desk: Desk, recipients: RecipientList):
        self.desk, self.recipients = desk, recipients
        self.source = TextInput(desk, "plan-text", EXAMPLE, to_mark=True)
        desk.fields.update({"excerpt": "", "plan-quotations": ""})
        self.work: Work[Version | NoPlanError] = desk.work(lambda: {"The text": self.source.state, **self._options()})
        self.version: Version | None = None
        self.edition = 0  # counts the changes to the sites
        self.file: Document | None = None
        self.made_with: dict[str, object] = {}
        self.failure = Markup()  # of the last upload

    def _options(self) -> dict[str, object]:
        fields = self.desk.fields
        return {
            "The protected words": fields["protect"].strip(),
            "The shortest excerpt": fields["excerpt"].strip(),
            "An option": fields["plan-quotations"],
        }

    @property
    def plan(self) -> Plan | None:
        return self.version.plan if self.version else None

    @property
    def shown(self) -> Version | None:
        """The plan, unless another was asked for."""
        return None if self.work.is_current or self.failure else self.version

    @property
    def usable(self) -> Version | None:
        """The plan, if the boxes still ask for it."""
        return None if self._changed() else self.shown

    def _changed(self) -> str | None:
        if not self.plan:
            return None
        file, words = self.source.file, self.plan.text.split()
        is_its_text = self.source.text.split() == words or (file and file.first_reading.text.split() == words)
        if self.source.failure or not is_its_text:
            return "The text"
        options = {} if self.plan.recipients else self._options()
        return next((name for name, now in options.items() if self.made_with.get(name, now) != now), None)

    def set_version(self, version: Version) -> None:
        self.record(version)
        self.edition += 1
        self.desk.has_much_to_lose = True

    def record(self, version: Version) -> None:
        """Take a version that differs only in its recipients."""
        self.version, self.recipients.recorded = version, version.plan.recipients

    def _adopt(self, version: Version, made_with: dict[str, object]) -> None:
        self.set_version(version)
        self.keep("")
        self.file, self.made_with = self.source.file, made_with

    def _ask_to_replace(self) -> None:
        version = None if self.work.is_current else self.version  # for that work, the user has agreed already
        if version and (version.plan.recipients or version.choices):
            if version.plan.recipients:
                detail = "The copies that were made from it can be traced only with that plan. Download it first."
            else:
                detail = "The wordings that you chose will be lost."
            self.desk.ask(Question("Replace your plan?", detail, "Replace it", "Keep it", row(version.link())))

    @action("plan-text-notice")
    def upload_original(self, upload: Upload) -> None:
        self.source.upload(upload)

    @action("plan")
    def upload(self, upload: Upload) -> None:
        try:
            plan = upload.load(Plan.load)
            check_length(plan.text)
        except ValueError as error:
            self.failure = refusal(error)
            return
        self._ask_to_replace()
        if self.source.text.split() != plan.text.split():
            self.source.fill(plan.text)
        self.source.forget_failure()
        self.recipients.fill(plan.recipients)
        self._adopt(version := Version(plan), {})
        self.desk.saved.add(version.digest)

    @action("plan")
    def keep(self, _: str) -> None:
        self.work.clear()
        self.failure = Markup()

    @action("plan")
    def put_back(self, _: str) -> None:
        if self.plan:
            self.source.fill(self.plan.text, self.file)

    @action("plan")
    def start(self, _: str) -> None:
        self._start({})

    @action("plan")
    def find_replacements(self, _: str) -> None:
        if self.usable and not self.usable.plan.recipients:
            self._start(self.usable.choices, alpha=self.usable.limits.alpha)

    @action("plan")
    def take_offer(self, label: str) -> None:
        error = self.work.result
        for offer in error.offers if isinstance(error, NoPlanError) else []:
            if offer.label == label:
                if offer.options.get("edit_quotations"):
                    self.desk.fields["plan-quotations"] = "on"
                if offer.plan:
                    self._adopt(Version(offer.plan), self._options())
                else:
                    self._start({}, **offer.options)

    def _start(self, choices: Mapping[Span, tuple[str, ...]], **offered: Any) -> None:
        """The new plan keeps the user's `choices` where it can, and never uses a span that they struck out."""
        desk, fields = self.desk, self.desk.fields
        check_length(self.source.text)
        options = {
            "copies": len(self.recipients.read().names),
            "excerpt": _read_excerpt(fields["excerpt"]),
            "edit_quotations": bool(fields["plan-quotations"]),
            "protect": [*desk.protected(), *(span for span, substitutes in choices.items() if not substitutes)],
            **offered,
        }
        if not choices:
            self._ask_to_replace()
        self.source.forget_failure()
        self.keep("")
        document, models = self.source.document(), desk.models

        def make(progress: Progress) -> Version | NoPlanError:
            try:
                plan = plan_document(models("text-watermarking", progress), document(), progress=progress, **options)
            except NoPlanError as error:
                return error
            for site in plan.sites:
                if substitutes := choices.get(plan.spans(site)[0]):
                    with suppress(ValueError):  # a spare has come into use over it
                        plan.set_substitutes(site.number, substitutes)
            return Version(plan, choices)

        self.work.start(make)

    def settle(self) -> None:
        if isinstance(self.work.result, Version):
            self._adopt(self.work.result, self._options())
        elif self.version and not self.work.is_current:
            self.work.clear()

    def panels(self) -> dict[str, Markup]:
        return {**self.source.panels(), "plan": self._summary()}

    def _summary(self) -> Markup:
        if not (version := self.shown):
            error = self.work.result
            offers = error.offers if isinstance(error, NoPlanError) else []
            status = self.failure or (refusal(error) if isinstance(error, NoPlanError) else self.work.status(_HINT))
            ways = [
                button(f"Take {own.label}" if own.plan else f"Try {own.label}", "plan.take_offer", own.label)
                for own in offers
            ]
            if self.version and not self.work.pending:
                ways.append(button("Keep the earlier plan", "plan.keep"))
            return status + row(*ways)
        if changed := self._changed():
            ways = [button("Make a new plan", "plan.start")]
            ways += [button("Put the plan’s text back", "plan.put_back")] * (changed == "The text")
            return note(f"{changed} changed after the plan was made. The plan is kept.", "warning") + row(*ways)
        lines, shortfalls = version.limits.summary(), list(version.shortfalls)
        summary = Markup() if shortfalls == lines else note(plain("\n".join(lines)))
        could_gain = bool(version.choices)  # otherwise planning again would give the same sites
        with suppress(ValueError):
            if (count := len(self.recipients.read().names)) > version.limits.copies:
                shortfalls.append(f"The plan is for {version.limits.copies} recipients, and the list has {count}.")
                could_gain = True
        way_on = row(button("Look for more sites", "plan.find_replacements")) if could_gain else legend(_SHORT)
        return (
            summary + warnings(map(plain, shortfalls)) + (way_on if shortfalls and not version.plan.recipients else "")
        )


def _read_excerpt(typed: str) -> int | None:
    words = read_number(typed.strip().removesuffix("words"))
    if typed.strip() and not words:
        raise ValueError("The shortest excerpt is a number of words, such as 200. Leave it empty for the whole text.")
    return words
