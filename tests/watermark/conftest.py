import random

import pytest

from paralsw.editing.swaps import shipped_swaps
from paralsw.watermark.keyed.draft import Draft
from paralsw.watermark.keyed.embedding import embed
from paralsw.watermark.keyed.table import frozen_table
from paralsw.watermark.payload import Payload
from tests.tiny_models import SWAPPABLE_FORMS


@pytest.fixture(scope="session")
def prose():
    """Nonsense with a site in every six words."""

    def make(sites, seed=0):
        chooser = random.Random(seed)

        def filler():
            return "".join(chooser.choices("bdfgklmpz", k=5))

        sentences = (
            f"Zu {filler()} {filler()} {chooser.choice(SWAPPABLE_FORMS)} {filler()}, {filler()}." for _ in range(sites)
        )
        return " ".join(sentences)

    return make


@pytest.fixture(scope="session")
def mark(key):
    """The keyed scheme with a gate that allows whatever the rules do."""

    def run(text, key=key, id=None, message=None, protect=None, **options):
        draft = Draft(text, frozen_table(), shipped_swaps(), protect)
        return embed(draft, key, Payload(message, id), lambda questions: [1.0] * len(questions), 0.5, **options)

    return run
