"""The `plan` method of the `text-watermarking` task."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from transformers import AutoModelForMaskedLM

from ..defaults import GATE_MODEL
from ..editing.gate import Gate
from ..editing.readings import Reader
from ..models.checkpoints import Checkpoints
from ..progress import Progress
from ..tracing import DEFAULT_COPIES
from ..tracing.candidates import Candidates
from ..tracing.plan import Plan
from ..tracing.planner import make_plan
from ..watermark.keyed import DEFAULT_ALPHA
from .base import ParaphraserPipeline
from .substitution import LexicalSubstitutionPipeline

_PLAN_OPTIONS = ("protect", "strength", "edit_quotations", "alpha")


class PlanningPipeline(ParaphraserPipeline):
    """Plans the copies of a text. Keyed marking shares its `gate`."""

    prompt: str

    @cached_property
    def gate(self) -> Gate:
        return Gate(Reader(Checkpoints(self.checkpoint, self.prompt).load(AutoModelForMaskedLM, *GATE_MODEL)))

    @cached_property
    def substituter(self) -> LexicalSubstitutionPipeline:
        device = None if self.checkpoint.hf_device_map else self.device  # a split model cannot be moved
        return LexicalSubstitutionPipeline(self.checkpoint, "fast", device=device)

    def plan(
        self,
        text: str | Mapping[str, Any],
        copies: int = DEFAULT_COPIES,
        excerpt: int | None = None,
        merged: int = 1,
        progress: Progress = False,
        **options: Any,
    ) -> Plan:
        """Choose the words by which copies of the text will differ. It needs no key.

        Args:
            copies: The number of recipients.
            excerpt: The fewest words that should be traced. Without it, only most of the text has to be.
            merged: Trace a leak that was merged from this many copies: 1, 2 or 3.
            options: `protect`, `strength`, `edit_quotations` and `alpha`, as for embedding. With no `strength`, less
                sure words make up for what the usual one lacks, and their sites are marked `doubtful`.
        """
        self._split_options(options, _PLAN_OPTIONS)
        request = self._fields(text, {**self._preprocess_params, **options}, _PLAN_OPTIONS)
        alpha, rules = request.get("alpha"), (request.get("protect"), bool(request.get("edit_quotations")))
        return make_plan(
            Candidates(request["text"], lambda questions: self.gate(questions), *rules),
            request.get("strength"),
            lambda item: self.substituter(item),  # most plans never load it
            copies,
            excerpt,
            merged,
            DEFAULT_ALPHA if alpha is None else alpha,
            progress,
        )
