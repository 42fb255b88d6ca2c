"""The labelled edits in `labels/`, each with the models' readings of it. Run it to print more edits to label."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from evaluation.arguments import data_arguments
from evaluation.blind_reading import read_verdicts
from evaluation.cache import CachedReader, Store
from evaluation.corpora import NOVELS, load_corpus, workplace_documents
from evaluation.running import load_pipeline
from paralsw.editing.branches import Brancher
from paralsw.editing.changes import Change, Odds, graded_change
from paralsw.editing.proposals import Passage, passages, propose
from paralsw.editing.readings import Question, read_back
from paralsw.editing.review import question
from paralsw.editing.rules import EditingRules
from paralsw.text.edits import Edit, edited_span

FOLDER = Path(__file__).with_name("labels")
# The first holds whole sentences' proposals. The second holds vetted swaps, which the paraphraser does not read.
PROPOSED, VETTED = "proposed.tsv", "vetted.tsv"
# A blind reading of a sample of each grade in each of those.
BLIND = "blind.tsv"
_SENTENCES_OF_A_DOCUMENT = 8


class Label(NamedTuple):
    """`fine` is 1 for a safe edit and 0 for a wrong one. Blind readers passed the share `passes` of its like."""

    corpus: str
    start: int
    old: str
    new: str
    fine: float
    passes: float


@dataclass(frozen=True)
class Example:
    label: Label
    change: Change
    question: Question
    reading: np.ndarray
    back: Odds | None = None
    sentence: Passage | None = None


@cache
def rules_of(corpus: str, data: Path) -> EditingRules:
    """`corpus` is the fitting part of a corpus, or one document such as "workplace/17"."""
    name, _, number = corpus.partition("/")
    text = workplace_documents("fit", data)[int(number)] if number else load_corpus(name, "fit", data)
    return EditingRules(text, edit_quotations=name in NOVELS)


@cache
def _brancher() -> Brancher:
    return load_pipeline("edit-suggestion").editor.brancher


def read_labels(name: str) -> list[Label]:
    rows = (line.split("\t") for line in (FOLDER / name).read_text(encoding="utf-8").splitlines()[1:])
    grades = {(corpus, int(start), old, new): int(grade) for corpus, start, old, new, grade in rows}
    passed = defaultdict(list)
    for edit, verdicts in read_verdicts(FOLDER / BLIND).items():
        passed[grades.get(edit)].append(min(verdicts))
    return [Label(*edit, grade / 2, fmean(passed[grade] or [grade / 2])) for edit, grade in grades.items()]


def _changes(labels: Sequence[Label], rules: EditingRules) -> Iterator[tuple[Label, Change]]:
    for label in labels:
        edit = Edit(start=label.start, end=label.start + len(label.old), old=label.old, new=label.new)
        if rules.text[label.start : edit["end"]] != label.old:
            raise ValueError(f"{label.corpus} has another text at offset {label.start:,} than was labelled.")
        if change := graded_change(rules, [edit]):
            yield label, change


def _stored_odds(store: Store, way: str, labels: Sequence[Label], compute: Callable[[], Sequence[Any]]) -> list[Odds]:
    keys = [[way, *label[:4]] for label in labels]
    if None in map(store.get, keys):
        for key, odds in zip(keys, compute(), strict=True):
            store.put(key, odds)
    return [Odds(*store.get(key)) for key in keys]


def _with_paraphraser(examples: list[Example], sentence: Passage, text: str, store: Store) -> Iterator[Example]:
    labels, rewrites = [own.label for own in examples], [sentence.rewrite_for(text, own.change) for own in examples]

    def read_forth() -> list[Odds]:
        return list(map(_brancher().read([sentence.text], [rewrites], propose=False)[0].__getitem__, rewrites))

    forth = _stored_odds(store, "forth", labels, read_forth)
    back = _stored_odds(store, "back", labels, lambda: read_back(_brancher(), [own.question for own in examples]))
    for own, odds, way_back in zip(examples, forth, back, strict=True):
        yield replace(own, question=replace(own.question, odds=odds), back=way_back, sentence=sentence)


def load_examples(name: str, data: Path, store: Store) -> Iterator[Example]:
    """The examples of one file of labels. The store keeps the readings, so that a run resumes."""
    for corpus, labels in groupby(read_labels(name), lambda label: label.corpus):
        rules = rules_of(corpus, data)
        changes = list(_changes(list(labels), rules))
        questions = [question(rules, change) for _, change in changes]
        readings = CachedReader(store).read(questions)
        examples = [Example(*pair, own, row) for pair, own, row in zip(changes, questions, readings, strict=True)]
        if name == VETTED:
            yield from examples
            continue
        for sentence in passages(rules):
            if own := [one for one in examples if sentence.offsets[0] <= one.label.start <= sentence.offsets[-1]]:
                yield from _with_paraphraser(own, sentence, rules.text, store)


def main() -> None:
    parser = data_arguments("Print the edits that are proposed for some sentences of a document, to be labelled.")
    parser.add_argument("corpora", nargs="+", metavar="CORPUS", help="such as imdb or workplace/17")
    arguments = parser.parse_args()
    for corpus in arguments.corpora:
        rules = rules_of(corpus, arguments.data)
        sentences = list(passages(rules))
        chosen = random.sample(sentences, min(_SENTENCES_OF_A_DOCUMENT, len(sentences)))
        for sentence, changes in zip(chosen, propose(rules, _brancher(), chosen), strict=True):
            for change in changes:
                start, end = change.span
                new = edited_span(rules.text, start, end, change.edits)
                print(corpus, start, rules.text[start:end], new, sentence.text, sep="\t")


if __name__ == "__main__":
    main()
