"""Build a table of sites for the voting coding from the swaps that the fitting prose allows. No model runs.

The released table is frozen. This writes another file, and says whether it is the same.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import expit, logit
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from evaluation.arguments import data_arguments
from evaluation.corpora import NOVELS, load_corpus, workplace_documents
from paralsw.editing import threshold_for
from paralsw.editing.marking import allowed_changes, best_graded, least_screen, marking_swaps, screened
from paralsw.editing.readings import Question
from paralsw.editing.review import question
from paralsw.editing.rules import EditingRules
from paralsw.editing.swaps import Swap
from paralsw.watermark.keyed.draft import site_changes
from paralsw.watermark.keyed.formats import FORMAT_2
from paralsw.watermark.keyed.sites import Words
from paralsw.watermark.keyed.table import WEIGHT_UNIT, Form, Table

from ..tables import write_and_compare

Pair = tuple[str, str]
_NOVEL_CHARACTERS, _PIECE_CHARACTERS = 160_000, 20_000
# Half of the changes with this screen pass once the masked model has read them, which moves log-odds this far.
_EVEN_SCREEN, _SPREAD = 0.88, 0.6
# Besides its uses in the prose, every swap counts for this much in grouping and in weighing.
_UNSEEN_USES, _UNSEEN_WEIGHT = 0.15, 0.4
_UNSEEN_ALLOWED = 0.7  # by the rules
_LEAST_UNSEEN_CHANCE, _LEAST_LOG_ODDS, _LARGEST_GROUP = 0.5, 0.3, 24
# The share of a marked text's sites that editing is taken to have made random.
_NOISE = 0.12


def chance(asked: Question) -> float:
    """That the gate will let a change through."""
    screen = screened(asked)
    is_hopeful = screen >= least_screen(threshold_for(None))
    return is_hopeful * float(expit((logit(screen) - logit(_EVEN_SCREEN)) / _SPREAD))


@cache
def pair_of(swap: Swap) -> Pair:
    return " ".join(Words(swap.source).normal), " ".join(Words(swap.target).normal)


class Document:
    """A fitting text. Each of its `changes` has the shortest swap that makes it, and its `chance` as its safety."""

    def __init__(self, text: str, is_old: bool):
        self.rules, self.words, self.is_old = EditingRules(text, edit_quotations=is_old), Words(text), is_old
        judged = (
            replace(alike[0], safety=chance(question(self.rules, best_graded(alike))))
            for alike in allowed_changes(self.rules, marking_swaps())
        )
        self.changes = [change for change in judged if change.safety]


def fitting_documents(data: Path) -> Iterator[Document]:
    yield from (Document(text, False) for text in workplace_documents("fit", data))
    for text in (load_corpus(name, "fit", data) for name in NOVELS):
        for start in range(0, _NOVEL_CHARACTERS, _PIECE_CHARACTERS):
            yield Document(text[start : start + _PIECE_CHARACTERS], True)


def unseen_chances() -> dict[Pair, float]:
    swaps = (swap for rivals in marking_swaps().values() for swap in rivals)
    chances = {pair_of(swap): chance(Question("x", swap.source, swap.target, " x", swap)) for swap in swaps}
    return {pair: _UNSEEN_ALLOWED * own for pair, own in chances.items() if own >= _LEAST_UNSEEN_CHANCE}


def grouped(uses: Mapping[Pair, float]) -> Table:
    """The most used swaps join their forms first, on opposite sides, until a group would grow too large."""
    groups: dict[str, dict[str, int]] = {}
    for one, other in sorted(uses, key=lambda pair: (-round(uses[pair], 6), pair)):
        mine, theirs = (groups.get(form, {form: 0}) for form in (one, other))
        if one != other and mine is not theirs and len(mine) + len(theirs) <= _LARGEST_GROUP:
            turn = 1 ^ mine[one] ^ theirs[other]
            mine.update({form: side ^ turn for form, side in theirs.items()})
            groups.update(dict.fromkeys(mine, mine))
    return Table(Form(form, min(group), group[form], (1, 1)) for form, group in groups.items())


def observations(
    documents: Sequence[Document], table: Table, unseen: Mapping[Pair, float]
) -> Iterator[tuple[str, bool, float, float, str]]:
    """Each site as its form, whether the prose is old, what it counts for, its chance of turning, and to what."""
    for (source, target), own in unseen.items():
        one, other = table.forms.get(source), table.forms.get(target)
        if one and other and one.group == other.group and one.side != other.side:
            yield from ((source, is_old, _UNSEEN_WEIGHT, own, target) for is_old in (True, False))
    for document in documents:
        sites = document.words.sites_by(table)
        options = site_changes(document.rules, document.changes, sites, table)
        for number in {site.context: number for number, site in enumerate(sites)}.values():
            turns = ((change.safety, change.form.text) for change in options.get(number, ()))
            yield sites[number].form.text, document.is_old, 1, *max(turns, default=(0.0, ""))


def weighed(documents: Sequence[Document], table: Table, unseen: Mapping[Pair, float]) -> Table:
    """A form's weight is the log-odds that it agrees with the key in marked text. Groups with none are dropped."""
    counts = defaultdict[tuple[str, bool, bool], float](float)
    for form, is_old, count, turning, target in observations(documents, table, unseen):
        counts[form, is_old, True] += count
        counts[form, is_old, False] += count * (1 - turning)
        counts[target or form, is_old, True] += count * turning

    def features(form: str, is_old: bool) -> dict[str, float]:
        return {form: 1, f"{form}|{is_old}": 0.5, f"|{is_old}|{' ' in form}": 1}

    vectoriser, model = DictVectorizer(), LogisticRegression(C=3, fit_intercept=False, max_iter=1000)
    rows = vectoriser.fit_transform([features(*key[:2]) for key in counts])
    model.fit(rows, [key[2] for key in counts], sample_weight=list(counts.values()))
    columns = []
    for is_old in (True, False):
        odds = model.decision_function(vectoriser.transform([features(form, is_old) for form in table.forms]))
        weights = np.round(logit((1 - _NOISE) * expit(odds) + _NOISE / 2) / WEIGHT_UNIT)
        columns.append(np.where(odds > _LEAST_LOG_ODDS, weights, 0).astype(int).tolist())
    forms = [form._replace(weights=(old, new)) for form, old, new in zip(table.forms.values(), *columns, strict=True)]
    counted = {form.group for form in forms if any(form.weights)}
    return Table(form for form in forms if form.group in counted)


def build(documents: Sequence[Document]) -> list[str]:
    unseen = unseen_chances()
    uses = defaultdict(float, {pair: _UNSEEN_USES * own for pair, own in unseen.items()})
    for change in (change for document in documents for change in document.changes):
        uses[pair_of(change.swap)] += change.safety
    table = weighed(documents, grouped(uses), unseen)
    return sorted("\t".join(map(str, [*form[:3], *form.weights])) for form in table.forms.values())


def main() -> None:
    parser = data_arguments(__doc__)
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    lines = build(list(fitting_documents(arguments.data)))
    write_and_compare(arguments.output, lines, FORMAT_2.table_sha256, "table of format 2")


if __name__ == "__main__":
    main()
