"""Make the copies, and see to it that their plan and key are saved."""

import copy
import io
import tempfile
import zipfile
from contextlib import suppress
from typing import NamedTuple

from markupsafe import Markup

from ..progress import Progress
from ..workflows.copies import write_copies
from . import keys
from .desk import Desk, Part, action
from .markup import button, download, legend, note, row
from .planning import Planning, Version
from .refusals import refusal
from .work import Work

MAX_COPIES_MEGABYTES = 50
_NAMES_SHOWN = 8


class Copies(NamedTuple):
    version: Version  # it records them
    link: Markup


class Copying(Part):
    """Nobody goes on record until their copies are ready and still wanted."""

    def __init__(self, desk: Desk, planning: Planning):
        self.desk, self.planning = desk, planning
        self.work: Work[Copies] = desk.work(
            lambda: {
                "The text": planning.source.state,
                "The plan": planning.usable and planning.edition,
                "The key": desk.key,
                "The list": planning.recipients.state,
            },
            uses_models=False,
        )

    @action("copies")
    def start(self, _: str) -> None:
        self.work.clear()
        if not (version := self.planning.usable):
            raise ValueError("Make or upload a plan first.")
        names, key, source = self.planning.recipients.read().names, self.desk.key, self.planning.source.document()

        def write(progress: Progress) -> Copies:
            plan, document, archive = copy.deepcopy(version.plan), source(), io.BytesIO()
            if (most := MAX_COPIES_MEGABYTES * 1_000_000 // len(document.with_edits([]))) < len(names):
                raise ValueError(f"The copies would take over {MAX_COPIES_MEGABYTES} MB. List {most} at a time.")
            with (
                tempfile.TemporaryDirectory() as folder,
                zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as packed,
            ):
                for path in write_copies(plan, document, names, key, folder, progress=progress).values():
                    packed.write(path, path.name)
            draft = version.draft if version.plan.recipients else version
            link = download("Download the copies", "copies.zip", archive.getvalue())
            return Copies(
                Version(plan, version.choices, draft), row(note(f"Made for {_listed(names)}.", "good"), link)
            )

        self.work.start(write)

    def settle(self) -> None:
        if copies := self.work.result:
            self.planning.record(copies.version)
            self.desk.use_key()

    def panels(self) -> dict[str, Markup]:
        copies, version = self.work.result, self.planning.version
        hint = (
            "Press “Make the copies” when the plan reads well." if self.planning.usable else "The copies will be here."
        )
        return {
            "copies-start": self._offer(),
            "copies": copies.link if copies else self.work.status(hint),
            "copies-keep": self._reminders(version) if version and version.plan.recipients else Markup(),
        }

    def _offer(self) -> Markup:
        if not (version := self.planning.usable):
            return legend("Make or upload a plan first.")
        plan = version.plan
        try:
            plan.edits_for([], self.desk.key)
        except ValueError as error:
            return refusal(error) + row(button("Upload its key", "", data_upload="key.upload"))
        lines = [f"The plan records copies for {_listed(plan.recipients)}."] if plan.recipients else []
        with suppress(ValueError):  # the list says what is wrong with it
            if new := [name for name in self.planning.recipients.read().names if name not in plan.recipients]:
                lines.append(f"This will put {_listed(new)} on record.")
        if not self.planning.source.file:
            lines.append("The copies will be plain text. For another format, upload the original above.")
        return legend(" ".join(lines)) + button("Make the copies", "copies.start", primary=True)

    def _reminders(self, version: Version) -> Markup:
        saved = self.desk.saved
        if version.digest in saved:
            advice = note("You have this plan. To trace a leak later, upload it with its key. Keep both secret.")
        elif any(digest.startswith(version.plan.id) for digest in saved):
            advice = note("Download the plan again: the one that you have does not name all these copies.", "warning")
        else:
            advice = note("Download the plan, and keep it secret. Without it, no leak can be traced.", "warning")
        link = version.link(id="my-plan", data_unsaved=version.digest not in saved)
        return row(advice, link) + keys.reminder(self.desk, "trace these copies")


def _listed(names: list[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    *most, last = [*(f"“{name}”" for name in names[:_NAMES_SHOWN]), *[f"{more:,} more"] * (more > 0)]
    return f"{', '.join(most)} and {last}" if most else last
