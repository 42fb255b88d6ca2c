"""The tab that says whose copy a leak came from."""

import gradio as gr

from ..documents import Document
from ..text.edits import apply_edits
from ..tracing.plan import Plan
from ..watermark.key import Key
from ..workflows.traces import trace_document
from . import markup
from .keys import KeyBar, own_key
from .models import Models
from .parts import Changes, TextInput, on, panel
from .planning import PlanPanel

_HINT = markup.note(
    "Once there are copies, paste a leak to see whose it was. It takes the plan, your key and no model."
)
_SAMPLES = 5


class TracingTab:
    def __init__(self, models: Models, keys: KeyBar):
        self.planner = PlanPanel(models, keys)
        plan = self.planner.plan
        with gr.Row(elem_classes="step"):
            with gr.Column():
                self.leak = TextInput("leak", "A leak: the verdict follows as you type", lines=9)
                self.samples = panel("samples")
            with gr.Column():
                self.verdict = panel("traced", _HINT)
        for change in self.planner.changes:
            on(change, self.offer_samples, [plan], [self.samples])
        on(self.samples.click, self.fill, [plan, keys.key], self.leak.outputs)
        for change in (self.leak.box.change, keys.key.change, *self.planner.changes):
            on(change, self.trace, [*self.leak.values, plan, keys.key], [self.verdict])

    def offer_samples(self, plan: Plan | None) -> Changes:
        names = plan.recipients[:_SAMPLES] if plan else []
        buttons = "".join(markup.pickable(number, name) for number, name in enumerate(names))
        return {self.samples: f'<div class="spread choices">Or try the copy for {buttons}</div>' if names else ""}

    def fill(self, plan: Plan | None, key: Key | None, click: gr.EventData) -> Changes:
        plan = _with_copies(plan)
        [edits] = plan.edits_for([plan.recipients[click.pick]], own_key(key))
        return self.leak.fill(apply_edits(plan.text, edits))

    def trace(self, text: str, file: Document | None, plan: Plan | None, key: Key | None) -> Changes:
        if not (text or "").strip():
            return {self.verdict: _HINT}
        leak = trace_document(TextInput.document(text, file), {"The plan": _with_copies(plan)}, own_key(key))
        verdict = markup.verdict(leak.headline, "\n".join(leak.found.summary()), bool(leak.found.named))
        evidence = markup.prose(leak.text, leak.highlights())
        return {self.verdict: verdict + markup.warnings(leak.found.warnings) + evidence}


def _with_copies(plan: Plan | None) -> Plan:
    if plan is None or not plan.recipients:
        raise ValueError("Make the copies first, or upload the plan that made them.")
    return plan
