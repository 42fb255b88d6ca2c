"""Plans for a seeded sample of the workplace test documents, with the models behind a cache."""

from functools import cache, partial
from pathlib import Path
from random import Random

from paralsw import Plan
from paralsw.errors import TooShortError
from paralsw.text.surface import spoils_possessive
from paralsw.tracing.candidates import Candidates
from paralsw.tracing.planner import make_plan
from paralsw.tracing.sites import PlanSite
from paralsw.tracing.words import Words

from ..corpora import workplace_documents
from ..running import parallel_map
from .models import CachedModels

NAMES = [f"Recipient {number}" for number in range(1, 1001)]
OFFICE = NAMES[:40]
_WORDS = range(600, 1201)
_MADE_UP = ("zorbel", "quaffin", "dimplet")

_models = cache(CachedModels)


def documents(data: Path, count: int) -> dict[str, str]:
    texts = enumerate(workplace_documents("test", data))
    fitting = [(f"workplace/{number}", text) for number, text in texts if len(text.split()) in _WORDS]
    return dict(Random(0).sample(fitting, len(fitting))[:count])


def plans_for(texts: dict[str, str], cache_file: Path, jobs: int, excerpt: int | None) -> dict[str, Plan | None]:
    """None stands for a refusal."""
    made = parallel_map(partial(_plan, cache_file, excerpt), list(texts.values()), jobs, "Planning")
    return dict(zip(texts, made, strict=True))


def _plan(cache_file: Path, excerpt: int | None, text: str) -> Plan | None:
    try:
        return repeatable(make_plan(Candidates(text, _models(cache_file)), copies=len(OFFICE), excerpt=excerpt))
    except TooShortError:
        return None


def repeatable(plan: Plan) -> Plan:
    """Without its random id. The trials draw their keys from a seed."""
    return Plan.of(plan.text, plan.sites, plan.limits().copies, id="0" * 32)


def evenly_planned(text: str, step: int, sites: int | None = None, most: int = 1) -> Plan:
    """No model's plan: 1 to `most` made-up substitutes at every `step`th word, and the text cut after so many."""
    words = Words(text)
    spans = ((at, words.span(at, at + 1)) for at in range(step // 2, len(words), step))
    free = [(at, text[start:end]) for at, (start, end) in spans if not spoils_possessive(text, end, "s", "t")]
    made = [
        PlanSite(n, (at,), old, ()).with_substitutes(_MADE_UP[: 1 + n % most])
        for n, (at, old) in enumerate(free[:sites], 1)
    ]
    return Plan.of(text[: words.span(0, free[sites][0])[1]] if sites else text, made, id="0" * 32)
