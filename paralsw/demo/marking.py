"""The tab that hides a mark, and reads it back while the text is edited."""

from dataclasses import asdict
from pathlib import PurePath

import gradio as gr

from ..documents import Document
from ..editing import DEFAULT_STRENGTH, STRENGTHS
from ..tracing.plan import Plan
from ..watermark.key import Key
from ..watermark.payload import Payload
from ..watermark.schemes import DEFAULT_SCHEME, newest
from ..workflows.checks import check_document
from ..workflows.marks import MarkedDocument, mark_document
from ..workflows.report import edited_with_highlights
from ..workflows.verdicts import MarkVerdict, explanation, has_payload, headline, tally
from . import markup
from .keys import KeyBar, own_key
from .models import Models
from .parts import EXAMPLE, Changes, TextInput, on, panel, show_progress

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
        # The original needs no care for the plan, and the two tabs start with the same example.
        may_be_copy = plan and plan.recipients and plan.text.split() != document.text.split()
        marked = mark_document(
            self.models("text-watermarking"),
            document,
            scheme=DEFAULT_SCHEME,
            key=key,
            **asdict(payload),
            strength=strength,
            edit_quotations=edit_quotations,
            plan=plan if may_be_copy else None,
            progress=show_progress,
        )
        name, text = f"{PurePath(document.name).stem}-marked{document.suffix}", marked.result["text"]
        offer = markup.note(marked.summary, "good") + markup.download(f"Download {name}", name, marked.file())
        view = markup.prose(*edited_with_highlights(document.text, marked.result["edits"]))
        result = f'<div class="spread">{offer}</div>{markup.warnings(document.warnings)}{view}'
        return {self.result: result, self.last_hidden: marked, **self.suspect.fill(text)}

    def check(self, text: str, file: Document | None, key: Key | None, last_hidden: MarkedDocument | None) -> Changes:
        if not (text or "").strip():
            return {self.verdict: _TO_CHECK}
        verdicts = check_document(TextInput.document(text, file), key=own_key(key))
        return {self.verdict: "".join(_verdict_view(verdict, last_hidden) for verdict in verdicts)}


def _verdict_view(verdict: MarkVerdict, last_hidden: MarkedDocument | None) -> str:
    """Where no payload is verified, the words are compared with `last_hidden`, to show a mark as it fades."""
    text = verdict.part.text
    if last_hidden is None or has_payload(verdict.found):
        legend, highlights = verdict.evidence()
    else:
        legend, highlights = tally(
            last_hidden.evidence_in(text, verdict.request["key"]), "the mark that you last made"
        )
    pieces = [*map(markup.note, verdict.origin)]
    pieces += [markup.verdict(headline(mark), explanation(mark), mark["detected"]) for mark in verdict.marks]
    return "".join([*pieces, *map(markup.note, legend), markup.prose(text, highlights) if legend else ""])


def read_payload(hidden: str | None) -> Payload:
    """Digits are an id, and anything else is a message."""
    hidden = (hidden or "").strip()
    payload = Payload(id=int(hidden)) if hidden.isascii() and hidden.isdecimal() else Payload(hidden or None)
    newest(DEFAULT_SCHEME).check_payload(payload)  # refuses a long message before the models load
    return payload
