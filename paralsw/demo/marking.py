"""The tab that hides a mark, and reads it back while the text is edited."""

from pathlib import PurePath

import gradio as gr

from ..documents import Document
from ..editing import DEFAULT_STRENGTH, STRENGTHS
from ..tracing.plan import Plan
from ..watermark.key import Key
from ..watermark.keyed.checks import encode
from ..watermark.keyed.votes import Mark
from ..watermark.payload import Payload
from ..workflows.marks import marked_file
from ..workflows.report import edited_with_highlights
from . import markup, verdicts
from .keys import KeyBar, own_key
from .models import Models
from .parts import EXAMPLE, Changes, TextInput, on, panel

_TO_MARK = markup.note("Press “Mark the text” to hide the id in it. The changed words will be shown here.")
_TO_CHECK = markup.note("The verdict follows as you type. It takes your key and no model.")


class MarkingTab:
    def __init__(self, models: Models, keys: KeyBar):
        self.models = models
        self.last_hidden = gr.State()
        with gr.Row():
            with gr.Column():
                self.source = TextInput("mark-text", "A text to mark", EXAMPLE)
                with gr.Row():
                    payload = gr.Textbox(
                        "42", label="Id or short message", placeholder="Presence alone", max_lines=1, elem_id="payload"
                    )
                    strength = gr.Dropdown(list(STRENGTHS), value=DEFAULT_STRENGTH, label="Strength")
                quotations = gr.Checkbox(label="Also edit inside quotation marks", container=False)
                button = gr.Button("Mark the text", variant="primary")
            with gr.Column():
                self.result = panel("marked", _TO_MARK, shows_progress=True)
        with gr.Row(elem_classes="step"):
            with gr.Column():
                self.suspect = TextInput("check-text", "A text to check: cut it, reword it, and watch the verdict")
            with gr.Column():
                self.verdict = panel("verdict", _TO_CHECK)
        inputs = [*self.source.values, keys.key, payload, strength, quotations, keys.plan]
        outputs = [self.result, *self.suspect.outputs, self.last_hidden]
        on(button.click, self.mark, inputs, outputs, slow=True)
        for change in (self.suspect.box.change, keys.key.change):
            on(change, self.check, [*self.suspect.values, keys.key, self.last_hidden], [self.verdict])

    def mark(
        self,
        text: str,
        file: Document | None,
        key: Key | None,
        hidden: str,
        strength: str,
        edit_quotations: bool,
        plan: Plan | None = None,
    ) -> Changes:
        document, payload, key = TextInput.document(text, file), read_payload(hidden), own_key(key)
        document.check_writable()
        # The original needs no care for the plan, and the two tabs start with the same example.
        may_be_copy = plan and plan.recipients and plan.text.split() != document.text.split()
        marked = self.models("text-watermarking")(
            document.text,
            key=key,
            id=payload.id,
            message=payload.message,
            strength=strength,
            protect=document.locked,
            edit_quotations=edit_quotations,
            plan=plan if may_be_copy else None,
            progress=True,
        )
        edits, name = marked["edits"], f"{PurePath(document.name).stem}-marked{document.suffix}"
        summary = markup.note(f"{len(edits):,} edits in {len(document.text.split()):,} words.", "good")
        data = marked_file(document, edits, "keyed", {"key": key, "id": payload.id, "message": payload.message})
        link = markup.download(f"Download {name}", name, data)
        view = markup.prose(*edited_with_highlights(document.text, edits))
        result = f'<div class="spread">{summary}{link}</div>{markup.warnings(document.warnings)}{view}'
        made = Mark.found_in(marked["text"], key, payload)
        return {self.result: result, self.last_hidden: made, **self.suspect.fill(marked["text"])}

    def check(self, text: str, file: Document | None, key: Key | None, last_hidden: Mark | None) -> Changes:
        if not (text or "").strip():
            return {self.verdict: _TO_CHECK}
        return {self.verdict: verdicts.judge(TextInput.document(text, file), own_key(key), last_hidden)}


def read_payload(hidden: str | None) -> Payload:
    """Digits are an id, and anything else is a message."""
    hidden = (hidden or "").strip()
    payload = Payload(id=int(hidden)) if hidden.isascii() and hidden.isdecimal() else Payload(hidden or None)
    encode(payload)  # refuses a long message before the models load
    return payload
