import random
from functools import cache

import pytest

from paralsw.text.edits import apply_edits
from paralsw.watermark.keyed.checks import ParityChecks, encode
from paralsw.watermark.keyed.draft import Draft
from paralsw.watermark.keyed.embedding import Marker
from paralsw.watermark.keyed.formats import FORMAT_2
from paralsw.watermark.keyed.voting_embedding import voting_changes
from paralsw.watermark.payload import Payload

# Each has swaps, and a high weight in modern prose.
FORMS = "nearly completely entirely frequently mainly typically constantly especially helpful bigger".split()


@pytest.fixture(scope="session")
def prose():
    """Nonsense with a site in every six words."""

    def make(sites, seed=0):
        chooser = random.Random(seed)

        def filler():
            return "".join(chooser.choices("bdfgklmpz", k=5))

        sentences = (f"Zu {filler()} {filler()} {chooser.choice(FORMS)} {filler()}, {filler()}." for _ in range(sites))
        return " ".join(sentences)

    return make


@pytest.fixture(scope="session")
def mark(key):
    """The keyed scheme with a gate that allows whatever the rules do, and with no trials. None if nothing fits."""

    def run(text, key=key, id=None, message=None, protect=None, **options):
        marker = Marker(key, lambda questions: [1.0] * len(questions), **options)
        return marker.mark(Draft(text, protect), Payload(message, id), 0.5)

    return run


@pytest.fixture(scope="session")
def vote(key):
    """The text with a voting mark, however weak, which is not read back."""
    drafts = cache(Draft)

    def run(text, key=key, id=None, message=None, judge=lambda questions: [1.0] * len(questions)):
        checks, number = ParityChecks.of(drafts(text).sites, FORMAT_2, key), encode(Payload(message, id))
        changes = voting_changes(drafts(text), checks, number, judge, 0.5, 1e-6, False)
        return apply_edits(text, [edit for change in changes for edit in change.edits])

    return run
