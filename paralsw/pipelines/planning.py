"""The `plan` method of the `text-watermarking` task."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from transformers import AutoModelForMaskedLM

from ..defaults import GATE_MODEL, PARAPHRASER
from ..editing.editor import Editor
from ..editing.gate import Gate
from ..editing.readings import Reader
from ..models.checkpoints import Checkpoints
from ..models.downloads import ACCESS_OPTIONS, select
from ..models.loading import LazyCheckpoint
from ..progress import Progress
from ..tracing import DEFAULT_COPIES
from ..tracing.candidates import Candidates, Search
from ..tracing.plan import Plan
from ..tracing.planner import make_plan
from ..watermark.keyed import DEFAULT_ALPHA
from .base import ParaphraserPipeline
from .editing import load_editor
from .paraphrasing import ParaphraseSearchPipeline, knows_both_manners
from .substitution import default_prompt

_PLAN_OPTIONS = ("protect", "strength", "edit_quotations", "alpha")


class PlanningPipeline(ParaphraserPipeline):
    """Plans the copies of a text. Keyed marking shares its `gate`, which does not load the paraphraser."""

    prompt: str

    @cached_property
    def gate(self) -> Gate:
        return Gate(Reader(Checkpoints(self.checkpoint, self.prompt).load(AutoModelForMaskedLM, *GATE_MODEL)))

    @cached_property
    def _paraphraser(self) -> LazyCheckpoint:
        """The editor and the search need one that was trained as ours was, which a caller's own may not be."""
        if knows_both_manners(self.checkpoint):
            return self.checkpoint
        (name, revision), access = PARAPHRASER, select(self.checkpoint.options, *ACCESS_OPTIONS)
        ours = LazyCheckpoint.from_pretrained(name, revision=revision, dtype=self.dtype, **access)
        return ours.to(self.checkpoint.device)

    @cached_property
    def editor(self) -> Editor:
        return load_editor(Checkpoints(self._paraphraser, default_prompt(self._paraphraser)))

    @cached_property
    def search(self) -> Search:
        """The editor's words are sites of their own, so this only rewords."""
        device = None if self._paraphraser.hf_device_map else self.device  # a split model cannot be moved
        return ParaphraseSearchPipeline(self._paraphraser, ["patterns", "paraphraser"], device=device)

    def plan(
        self,
        text: str | Mapping[str, Any],
        copies: int = DEFAULT_COPIES,
        excerpt: int | None = None,
        merged: int = 1,
        progress: Progress = False,
        seams: Sequence[int] = (),
        **options: Any,
    ) -> Plan:
        """Choose the words by which copies of the text will differ. It needs no key.

        Args:
            copies: The number of recipients.
            excerpt: The fewest words that should be traced. Without it, only most of the text has to be.
            merged: Trace a leak that was merged from this many copies: 1, 2 or 3.
            seams: Offsets, in order, at which the text's formatting changes. No rewording moves words across one.
            options: `protect`, `strength`, `edit_quotations` and `alpha`, as for embedding. With no `strength`, less
                sure words and reworded sentences make up for what the usual one lacks, and are marked `doubtful`.
        """
        self._split_options(options, _PLAN_OPTIONS)
        request = self._fields(text, {**self._preprocess_params, **options}, _PLAN_OPTIONS)
        alpha, rules = request.get("alpha"), (request.get("protect"), bool(request.get("edit_quotations")))
        return make_plan(
            Candidates(request["text"], self, *rules, seams),
            request.get("strength"),
            copies,
            excerpt,
            merged,
            DEFAULT_ALPHA if alpha is None else alpha,
            progress,
        )
