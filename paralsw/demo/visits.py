"""What the server keeps for each browser tab, and how it answers that tab's messages.

A tab sends what its user did as steps, in order. Each step changes the visit at once, and whatever takes time is a
`Work`. The answer is drawn from the visit as it then is, so it shows the same after a reload.
"""

import secrets
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import Any

from markupsafe import Markup

from .copying import Copying
from .desk import Desk, Part, Question
from .keys import Keys
from .marking import Checking, Marking
from .markup import button, note, row, tag
from .models import Models
from .paraphrasing import Paraphrasing
from .planning import Planning
from .recipients import RecipientList
from .refusals import refusal
from .reviewing import Reviewing
from .substituting import Substituting
from .tracing import Tracing
from .uploads import Upload

MAX_VISITS = 200
_QUICK_WORKERS = 4
_SECONDS_TO_WAIT = 0.3  # for work to end, before the answer shows its progress instead


@dataclass
class Step:
    """Sets the box `name` to `value`, or does the action `name` with `value` or the `file`."""

    name: str
    value: str = ""
    file: Upload | None = None


@dataclass
class Message:
    """`shown` has the version of each box and panel that the tab shows. A message that is repeated keeps its `id`."""

    visit: str
    id: str
    steps: list[Step] = field(default_factory=list)
    shown: dict[str, str] = field(default_factory=dict)


class Visit:
    def __init__(self, desk: Desk):
        self.desk, self.lock = desk, threading.Lock()
        recipients = RecipientList(desk)
        planning = Planning(desk, recipients)
        marking = Marking(desk, planning)
        self.parts: dict[str, Part] = {
            "substitute": Substituting(desk),
            "list": recipients,
            "plan": planning,
            "site": Reviewing(desk, planning),
            "copies": Copying(desk, planning),
            "trace": Tracing(desk, planning),
            "mark": marking,
            "check": Checking(desk, marking),
            "paraphrase": Paraphrasing(desk),
            "key": Keys(desk),
        }
        self._last_id = self._reveal = ""
        self._problem: dict[str, Markup] = {}
        self._asked: tuple[Question, Step] | None = None

    def take(self, message: Message) -> None:
        if message.id != self._last_id:
            self._last_id, self._reveal = message.id, ""
            for step in message.steps:
                self._take(step)
        self._settle()

    def _take(self, step: Step) -> None:
        asked, self._asked, self._problem = self._asked, None, {}
        self.desk.is_confirmed = step.name == "confirm"
        if step.name in self.desk.fields:
            self.desk.fields[step.name] = step.value
        elif step.name == "confirm" and asked:
            self._act(asked[1])
        elif step.name == "saved":  # a download may be in the question itself
            self.desk.saved.add(step.value)
            self._asked = asked
        else:
            self._act(step)

    def _act(self, step: Step) -> None:
        part, _, name = step.name.partition(".")
        method: Any = getattr(self.parts.get(part), name, None)
        if hasattr(method, "panel"):
            self._reveal = method.panel if method.reveals else ""
            try:
                method(step.file or step.value)
            except Question as question:
                self._asked, self._reveal = (question, step), ""
            except Exception as error:
                self._problem, self._reveal = {method.panel: refusal(error)}, method.panel

    def _settle(self) -> None:
        for work in self.desk.works:
            work.settle()
        for part in self.parts.values():
            part.settle()

    def changes(self, message: Message) -> dict[str, Any]:
        """The boxes and panels that the tab does not show yet, each with its version."""
        self._settle()
        panels = {name: html for part in self.parts.values() for name, html in part.panels().items()}
        panels |= {**self._problem, "question": self._question()}
        typed = {step.name: step.value for step in message.steps if step.name in self.desk.fields}

        def changed(values: dict[str, Any]) -> dict[str, tuple[str, str | None]]:
            versions = {name: str(hash(value)) for name, value in values.items()}
            return {
                name: (versions[name], None if typed.get(name) == value else value)
                for name, value in values.items()
                if versions[name] != message.shown.get(name) or name in typed
            }

        busy = any(work.pending for work in self.desk.works)
        return {"fields": changed(self.desk.fields), "panels": changed(panels), "reveal": self._reveal, "busy": busy}

    def _question(self) -> Markup:
        if not self._asked:
            return Markup()
        question = self._asked[0]
        answers = row(button(question.no, "cancel", primary=True, autofocus=True), button(question.yes, "confirm"))
        return (
            tag("h2", question.title, id="question-title")
            + note(question.detail, "warning")
            + question.offer
            + answers
        )

    def close(self) -> None:
        for work in self.desk.works:
            work.clear()


class Visits:
    """A visit is known only by a random name that its own tab holds."""

    def __init__(self, models: Models):
        # Work that needs a model runs one job at a time, whoever asks. All other work stays quick meanwhile.
        self._models, self._slow, self._quick = models, ThreadPoolExecutor(1), ThreadPoolExecutor(_QUICK_WORKERS)
        self._visits: dict[str, Visit] = {}  # the one that was heard from longest ago comes first
        self._lock = threading.Lock()

    def answer(self, message: Message) -> dict[str, Any]:
        name, visit = self._find(message.visit)
        if name != message.visit:  # its steps were meant for another key and plan
            message = Message(name, message.id)
        with visit.lock:
            visit.take(message)
            pending = [future for work in visit.desk.works if (future := work.pending)]
        wait(pending, _SECONDS_TO_WAIT, "FIRST_COMPLETED")
        with visit.lock:
            return {"visit": name, **visit.changes(message)}

    def _find(self, name: str) -> tuple[str, Visit]:
        with self._lock:
            if name not in self._visits:
                if len(self._visits) >= MAX_VISITS:  # those who have nothing to lose go first
                    self._visits.pop(
                        min(self._visits, key=lambda own: self._visits[own].desk.has_much_to_lose)
                    ).close()
                name = secrets.token_urlsafe()
                self._visits[name] = Visit(Desk(self._models, self._slow, self._quick))
            visit = self._visits[name] = self._visits.pop(name)
            return name, visit

    def close(self) -> None:
        with self._lock:
            while self._visits:
                self._visits.popitem()[1].close()
