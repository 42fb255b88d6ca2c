"""The upper half of the tracing tab: make a plan, untick sites, and download the copies."""

import copy
import io
import tempfile
import zipfile
from collections.abc import Collection
from pathlib import Path
from typing import Any

import gradio as gr

from ..documents import Document
from ..tracing.plan import Plan
from ..tracing.recipients import Recipients, parse_recipients
from ..tracing.sites import PlanSite
from ..watermark.key import Key
from ..workflows.copies import write_copies
from ..workflows.plans import plan_document
from . import markup
from .keys import KeyBar, own_key
from .models import Models
from .parts import EXAMPLE, MAX_CHARACTERS, Changes, TextInput, check_length, on, panel, show_progress, uploaded

MAX_RECIPIENTS = 100
MAX_COPIES_MEGABYTES = 50
_HINT = markup.note("Press “Make a plan” to choose the words by which the copies will differ.")


class PlanPanel:
    """Makes a plan and its copies. The plan keeps every site until then, so that one can be ticked again."""

    def __init__(self, models: Models, keys: KeyBar):
        self.models = models
        self.plan = keys.plan
        with gr.Row():
            with gr.Column():
                self.source = TextInput("plan-text", "The original", EXAMPLE, lines=9)
                with gr.Row():
                    names = gr.Textbox(
                        "Legal\nFinance\nThe board", label="Recipients, one a line", lines=3, max_lines=6
                    )
                    excerpt = gr.Textbox(label="Shortest excerpt, in words", placeholder="The whole text", max_lines=1)
                make = gr.Button("Make a plan", variant="primary")
                upload = gr.UploadButton("Or upload a plan, to trace a leak", size="sm", elem_id="plan-upload")
            with gr.Column():
                self.summary = panel("plan", _HINT, shows_progress=True)
                self.sites = gr.CheckboxGroup(label="Untick any site that reads badly", visible=False, elem_id="sites")
                self.write = gr.Button("Make the copies", variant="primary", visible=False)
                self.downloads = panel("copies", shows_progress=True)
        views = [self.summary, self.sites, self.write, self.downloads, self.plan]
        made = on(make.click, self.make_plan, [*self.source.values, names, excerpt], views, slow=True)
        read = on(upload.upload, self.upload, [upload], views)
        on(self.sites.input, self.review, [self.plan, self.sites], [self.summary])
        inputs = [*self.source.values, keys.key, self.plan, self.sites, names]
        copied = on(self.write.click, self.make_copies, inputs, [self.downloads, self.sites, self.plan], slow=True)
        # Not `plan.change`: Gradio compares states by their repr, which two plans can share.
        self.changes = [made.then, read.then, copied.then]

    def make_plan(self, text: str, file: Document | None, names: str, excerpt: str | None) -> Changes:
        document, listed, excerpt = TextInput.document(text, file), _read_list(names), (excerpt or "").strip()
        if excerpt and not (excerpt.isdecimal() and int(excerpt)):
            raise ValueError("The shortest excerpt is a number of words, such as 800.")
        pipe, words = self.models("text-watermarking"), int(excerpt) if excerpt else None
        plan = plan_document(pipe, document, copies=len(listed.names), excerpt=words, progress=show_progress)
        return {**self._show(plan, document.warnings), self.downloads: markup.note("\n".join(listed.summary))}

    def upload(self, name: str) -> Changes:
        with uploaded(name) as path:
            plan = Plan.load(path)
        check_length(plan.text, MAX_CHARACTERS)
        return self._show(plan, [])

    def _show(self, plan: Plan, warnings: list[str]) -> Changes:
        return {
            self.plan: plan,
            self.summary: _summary(plan) + markup.warnings(warnings),
            self.sites: _site_list(plan),
            self.write: gr.update(visible=True),
            self.downloads: "",
        }

    def review(self, plan: Plan | None, ticked: list[int]) -> Changes:
        return {self.summary: _summary(_reviewed(plan, ticked))}

    def make_copies(
        self, text: str, file: Document | None, key: Key | None, draft: Plan | None, ticked: list[int], names: str
    ) -> Changes:
        document, plan = TextInput.document(text, file), _reviewed(draft, ticked)
        recipients, reading = _read_list(names, plan.recipients)
        if len(document.with_edits([])) * len(recipients) > MAX_COPIES_MEGABYTES * 1_000_000:
            raise ValueError(f"The copies would take over {MAX_COPIES_MEGABYTES} MB: make them with `paralsw copies`.")
        archive = io.BytesIO()
        with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as packed:
            plan_path = Path(folder) / "copies.plan"
            paths = write_copies(plan, document, recipients, own_key(key), folder, plan_path, progress=show_progress)
            for path in paths.values():
                packed.write(path, path.name)
            plan_link = markup.download("Download the plan", plan_path.name, plan_path.read_bytes())
        links = markup.download("Download the copies", "copies.zip", archive.getvalue()) + plan_link
        advice = markup.note("To trace a leak later you need this plan and your key. Keep both secret.", "good")
        return {
            self.plan: plan,
            self.sites: _site_list(plan),
            self.downloads: markup.note("\n".join(reading)) + f'<div class="spread">{links}</div>{advice}',
        }


def _read_list(names: str | None, recorded: Collection[str] = ()) -> Recipients:
    listed = parse_recipients(names or "", "The list", recorded=recorded)
    if len(listed.names) > MAX_RECIPIENTS:
        raise ValueError(f"List 1 to {MAX_RECIPIENTS} recipients. The command `paralsw copies` takes more.")
    return listed


def _reviewed(plan: Plan | None, ticked: list[int]) -> Plan:
    if plan is None:
        raise ValueError("Make or upload a plan first.")
    plan = copy.deepcopy(plan)
    for number in {site.number for site in plan.sites}.difference(ticked):
        plan.strike(number)
    return plan


def _summary(plan: Plan) -> str:
    lines = plan.limits().summary()
    shortfalls = plan.shortfalls()
    return (
        markup.warnings(lines) if shortfalls == lines else markup.note("\n".join(lines)) + markup.warnings(shortfalls)
    )


def _site_list(plan: Plan) -> dict[str, Any]:
    """Fixed once there are copies."""
    choices = [(_label(plan, site), site.number) for site in plan.sites if site.substitutes]
    ticked = [number for _, number in choices]
    return gr.update(choices=choices, value=ticked, visible=True, interactive=not plan.recipients)


def _label(plan: Plan, site: PlanSite) -> str:
    doubt = " (less sure)" if site.doubtful else ""
    return f"{site.old} → {' / '.join(site.substitutes)}{doubt}\n{' '.join(plan.sentence(site).split())}"
