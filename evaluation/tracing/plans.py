"""Plans for the opening of each corpus's test part, with the models behind a cache."""

from functools import cached_property
from pathlib import Path
from typing import Any

from paralsw import Plan
from paralsw.substitution.presets import load_preset
from paralsw.tracing.candidates import Candidates
from paralsw.tracing.planner import make_plan

from ..cache import Store
from ..corpora import NOVELS
from ..running import load_pipeline
from ..watermark.samples import cached_gate, opening

WORDS = 3000
NAMES = [f"Recipient {number}" for number in range(1, 1001)]


class Planner:
    """As the pipeline plans by default, but for the quotations of fiction."""

    def __init__(self, data: Path, cache_file: Path):
        self.data, self.gate, self.store = data, cached_gate(cache_file), Store(cache_file)

    @cached_property
    def _pipe(self) -> Any:
        return load_pipeline(preset="fast")

    def _substituter(self, item: dict[str, Any]) -> list[dict[str, Any]]:
        key = ["substitutes", load_preset("fast"), item]
        if self.store.get(key) is None:
            self.store.put(key, [{**entry, "sequence": ""} for entry in self._pipe(item)])
        return self.store.get(key)

    def __call__(self, corpus: str, excerpt: int | None = None) -> Plan:
        candidates = Candidates(opening(corpus, WORDS, self.data), self.gate, edit_quotations=corpus in NOVELS)
        return repeatable(make_plan(candidates, None, self._substituter, len(NAMES), excerpt))


def repeatable(plan: Plan) -> Plan:
    """Without its random id. The trials draw their keys from a seed."""
    return Plan.of(plan.text, plan.sites, len(NAMES), id="0" * 32)
