"""Swaps in the fitting corpora, with the masked model's readings of them. They are what gets labelled."""

import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from evaluation.arguments import data_arguments
from evaluation.cache import CachedReader, Store
from evaluation.corpora import FITTING_CORPORA, NOVELS, load_corpus
from paralsw.editing.features import Question
from paralsw.editing.gate import is_plausible
from paralsw.editing.review import question
from paralsw.editing.swaps import by_source
from paralsw.watermark.keyed.draft import Draft, SiteChange

from .vetted import draft_table, vetted

LABELS_FILE = Path(__file__).with_name("labels.tsv")
_MOST_OF_A_FORM = 36


@dataclass(frozen=True)
class Example:
    corpus: str
    start: int  # of the site, in the corpus's fitting part
    question: Question
    reading: np.ndarray
    stands_for: float  # this many sites of the corpora

    @property
    def name(self) -> tuple[str, int, str, str]:
        return (self.corpus, self.start, self.question.swap.source, self.question.swap.target)


@cache
def fitting_drafts(data: Path) -> dict[str, Draft]:
    table, swaps = draft_table(), by_source(vetted()[0])
    return {name: Draft(load_corpus(name, "fit", data), table, swaps, None, True) for name in FITTING_CORPORA}


def sampled_sites(data: Path) -> Iterator[tuple[str, list[SiteChange], float]]:
    """Of a form's uses in each period, a number that grows slowly with their count."""
    drafts, uses = fitting_drafts(data), defaultdict(list)
    for corpus, draft in drafts.items():
        for number, site in enumerate(draft.sites):
            # Seeded by the place alone, so that editing the swaps keeps most of the sample.
            lot = random.Random(f"{site.form.text} {corpus} {site.start}").random()
            uses[site.form.text, corpus in NOVELS].append((lot, corpus, number))
    for (form, _), places in uses.items():
        wanted = min(_MOST_OF_A_FORM, 0.24 * len(places) ** 0.72)
        for _, corpus, number in sorted(places)[: int(wanted + random.Random(form).random())]:
            if options := drafts[corpus].options(number):
                yield corpus, options, len(places) / wanted


def gather(data: Path, cache_file: Path) -> list[Example]:
    drafts = fitting_drafts(data)
    asked = [(corpus, change, count) for corpus, options, count in sampled_sites(data) for change in options]
    questions = [question(drafts[corpus].rules, change) for corpus, change, _ in asked]
    readings = CachedReader(Store(cache_file), progress=True).read(questions)
    return [
        Example(corpus, drafts[corpus].sites[change.site].start, own, reading, count)
        for (corpus, change, count), own, reading in zip(asked, questions, readings, strict=True)
    ]


def read_labels() -> dict[tuple[str, int, str, str], bool]:
    lines = LABELS_FILE.read_text(encoding="utf-8").splitlines() if LABELS_FILE.exists() else []
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {(corpus, int(start), old, new): label == "1" for corpus, start, old, new, label in rows}


def main() -> None:
    parser = data_arguments("Print the swaps that lack a label, each in its sentence.", cache="gate")
    arguments = parser.parse_args()
    labels = read_labels()
    for example in gather(arguments.data, arguments.cache):
        if example.name not in labels and is_plausible(example.reading):
            own = example.question
            print(*example.name, f"{own.left} [{own.old} > {own.new}]{own.right}", sep="\t")


if __name__ == "__main__":
    main()
