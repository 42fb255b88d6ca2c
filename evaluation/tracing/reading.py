"""The lines for a blind reading of the plans' substitutes, flagged ones included."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

from paralsw import Plan
from paralsw.text.edits import Edit

from ..blind_reading import Line, line_for
from .leaks import Plans

VERDICTS_FILE = Path(__file__).with_name("reading.tsv")
_EDITED, _UNTOUCHED = 400, 120


def lines_to_read(plans: Plans) -> list[Line]:
    """A sample of all the substitutes and of untouched sites. Each stands in a random copy of its sentence."""
    lines = [line for name, plan in plans.items() if plan for line in _lines(name, plan)]
    # Each is drawn by a lot of its own, so a small change keeps most of the sample.
    lines.sort(key=lambda line: Random(repr(line[:4])).random())
    edited, untouched = ([line for line in lines if (line.old != line.new) == wanted] for wanted in (True, False))
    sample = edited[:_EDITED] + untouched[:_UNTOUCHED]
    return Random(0).sample(sample, len(sample))


def _lines(name: str, plan: Plan) -> Iterator[Line]:
    possible = plan.possible_edits()
    for site, own in zip(plan.sites, possible, strict=True):
        start, end = plan.spans(site)[0]
        for wording, edits in zip(site.wordings, own, strict=True):
            chooser = Random(f"{name} {start} {wording}")
            others = [edit for other in possible if other is not own for edit in chooser.choice(other)]
            articles = [edit for edit in edits if edit["end"] <= start]
            edit = Edit(start=start, end=end, old=site.old, new=wording)
            yield line_for(f"{name} {site.flag or 'not flagged'}", plan.text, edit, [*articles, *others])


def flag_of(line: Line) -> str:
    return line.corpus.partition(" ")[2]
