"""The labelled changes in `labels.tsv`, from which the marking gate learns. Run it to print a sample to label."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from random import Random

from evaluation.arguments import data_arguments
from evaluation.corpora import workplace_documents
from paralsw.editing.changes import Change
from paralsw.editing.gate import promise
from paralsw.editing.marking import allowed_changes, best_graded, marking_swaps
from paralsw.editing.readings import Question
from paralsw.editing.review import question
from paralsw.text.edits import edited_span

from ..editing.examples import rules_of

LABELS_FILE = Path(__file__).with_name("labels.tsv")
_MOST_OF_A_DOCUMENT, _MOST_OF_A_SWAP, _LEAST_PROMISE = 50, 14, 0.72
Name = tuple[str, int, str, str]


def changes_in(corpus: str, data: Path) -> dict[Name, Change]:
    """Each by its corpus, offset, and old and new words."""
    rules, found = rules_of(corpus, data), {}
    for change in map(best_graded, allowed_changes(rules, marking_swaps())):
        old, new = (edited_span(rules.text, *change.span, edits) for edits in ((), change.edits))
        found[corpus, change.span[0], old, new] = change
    return found


def labelled(data: Path) -> Iterator[tuple[Name, Question, int]]:
    """With its grade, each labelled change that is still on offer."""
    rows = (line.split("\t") for line in LABELS_FILE.read_text(encoding="utf-8").splitlines()[1:])
    for corpus, own in groupby(rows, lambda row: row[0]):
        changes = changes_in(corpus, data)
        for _, start, old, new, grade in own:
            if (name := (corpus, int(start), old, new)) in changes:
                yield name, question(rules_of(corpus, data), changes[name]), int(grade)


def main() -> None:
    data, chooser, seen = data_arguments(__doc__).parse_args().data, Random(0), Counter[tuple[str, str]]()
    count = len(workplace_documents("fit", data))
    for corpus in (f"workplace/{number}" for number in chooser.sample(range(count), count)):
        changes, chosen = list(changes_in(corpus, data).items()), list[tuple[Name, Change]]()
        for name, change in chooser.sample(changes, len(changes)):
            swap = change.swap
            if (
                len(chosen) < _MOST_OF_A_DOCUMENT
                and seen[swap[:2]] < _MOST_OF_A_SWAP
                and promise(swap) > _LEAST_PROMISE
            ):
                seen[swap[:2]] += 1
                chosen.append((name, change))
        for name, change in sorted(chosen, key=lambda pair: pair[0]):
            asked = question(rules_of(corpus, data), change)
            print(*name, asked.left, asked.right, sep="\t")


if __name__ == "__main__":
    main()
