import random
from functools import cache
from types import SimpleNamespace

import pytest

from paralsw import Plan
from paralsw.tracing.candidates import Candidates
from paralsw.tracing.planner import make_plan
from paralsw.tracing.sites import PlanSite
from tests.tiny_models import SWAPPABLE_FORMS


@pytest.fixture(scope="session")
def prose():
    """Nonsense in sentences of ten words. The fifth of each has vetted swaps."""

    @cache
    def make(sentences, seed=0):
        chooser = random.Random(seed)

        def filler(count):
            return " ".join("".join(chooser.choices("bdfgklmpzaeiou", k=5)) for _ in range(count))

        made = [
            f"Zu {filler(3)} {chooser.choice(SWAPPABLE_FORMS)} {filler(2)}, {filler(3)}." for _ in range(sentences)
        ]
        return "\n\n".join(" ".join(made[first : first + 5]) for first in range(0, sentences, 5)) + "\n"

    return make


@pytest.fixture(scope="session")
def by_hand(prose):
    """A plan with a two-way site in every sentence, which owes nothing to the planner or the table of swaps."""

    def make(sentences=60, **options):
        text = prose(sentences)
        words = text.split()
        sites = [PlanSite(n + 1, (10 * n + 4,), words[10 * n + 4], ("somewhat",)) for n in range(sentences)]
        return Plan.of(text, sites, **options)

    return make


@pytest.fixture(scope="session")
def planned():
    """The planner, with a gate that allows whatever the rules do unless one is given."""

    def run(text, judge=lambda questions: [1.0] * len(questions), protect=None, **options):
        models = SimpleNamespace(gate=judge, editor=options.pop("editor", None), search=options.pop("search", None))
        return make_plan(Candidates(text, models, protect, seams=options.pop("seams", ())), **options)

    return run
