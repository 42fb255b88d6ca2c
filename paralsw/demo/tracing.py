"""Say whose copy a leak came from."""

from markupsafe import Markup

from ..documents import Document
from ..text.edits import apply_edits
from ..tracing.plan import Plan
from ..watermark.key import Key
from ..workflows.report import highlighted
from ..workflows.traces import trace_document
from .desk import Desk, Part, action
from .markup import Tone, button, legend, prose, row, verdict, warnings
from .planning import Planning
from .uploads import TextInput, Upload
from .wording import plain
from .work import Work

_SAMPLES = 5
_CAUTION = "This shows whose copy leaked, not who leaked it."


class Tracing(Part):
    def __init__(self, desk: Desk, planning: Planning):
        self.desk, self.planning = desk, planning
        self.leak = TextInput(desk, "leak")
        self.work: Work[tuple[Markup, Markup]] = desk.work(
            lambda: {"The leak": self.leak.state, "The plan": self.plan, "The key": desk.key}, uses_models=False
        )

    @property
    def plan(self) -> Plan | None:
        """The plan on show, if there are copies to trace."""
        version = self.planning.shown
        return version.plan if version and version.plan.recipients else None

    @action("leak-notice")
    def upload(self, upload: Upload) -> None:
        self.leak.upload(upload)

    @action("trace-result")
    def try_copy(self, name: str) -> None:
        if self.plan and name in self.plan.recipients:
            [edits] = self.plan.edits_for([name], self.desk.key)
            self.leak.fill(apply_edits(self.plan.text, edits))

    def settle(self) -> None:
        plan, key = self.plan, self.desk.key
        if not (plan and self.leak.text.strip()) or self.leak.failure:
            self.work.clear()
        elif not self.work.is_current:
            document = self.leak.document()
            self.work.start(lambda _: _trace(document(), plan, key))

    def panels(self) -> dict[str, Markup]:
        plan = self.plan
        hint = (
            "The verdict follows as you type." if plan else "Make the copies first, or upload the plan that made them."
        )
        result, evidence = self.work.result or (self.work.status(hint), Markup())
        samples = [button(name, "trace.try_copy", name) for name in plan.recipients[:_SAMPLES]] if plan else []
        return {
            **self.leak.panels(),
            "samples": row(legend("Or try the copy for"), *samples) if samples else Markup(),
            "trace-result": result,
            "trace-evidence": evidence,
        }


def _trace(document: Document, plan: Plan, key: Key) -> tuple[Markup, Markup]:
    leak = trace_document(document, {"The plan": plan}, key)
    found, highlights = leak.found, leak.highlights()
    tone: Tone = "good" if found.named else "warning" if found.leads else "hint"
    lines = [*found.summary(), *[_CAUTION] * bool(found.named)]
    key_to_colours = (
        "Green words are as in that copy, and red ones are not."
        if tone != "hint"
        else "The plan’s sites are highlighted."
    )
    evidence = legend(key_to_colours) + prose(Markup(highlighted(leak.text, highlights)), "The evidence", "evidence")
    return verdict(leak.headline, plain("\n".join(lines)), tone) + warnings(
        found.warnings
    ), evidence if highlights else Markup()
