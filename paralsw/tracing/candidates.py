"""The substitutes that a document's rules allow, and the gate's view of them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from ..batching import batches
from ..editing.features import Question
from ..editing.manuscript import Protect
from ..editing.swaps import Swap, by_source, shipped_swaps
from ..watermark.keyed.draft import Change, Draft, Judge
from ..watermark.keyed.table import Form, Table, frozen_table
from .alignment import CONTEXT_LETTERS
from .words import Words, tokens_of

# Places with the same letters this far on both sides are one site: tracing could hardly tell them apart.
_SAME_LETTERS = CONTEXT_LETTERS * 4 // 5
_QUESTIONS_PER_BATCH = 64
# About what a grade adds to the gate's log-odds.
_GRADE_WORTH = 0.8


@dataclass(eq=False)
class Option:
    """One substitute for the `width` words at each of `places`, with a change for each.

    `safety` is the gate's verdict, up to `ceiling`. An option that is not `sure` is used only for want of others.
    """

    places: tuple[int, ...]
    width: int
    changes: tuple[Change, ...] = field(repr=False)
    ceiling: float = 1.0
    safety: float = 0.0
    sure: bool = False

    @property
    def old(self) -> str:
        return self.changes[0].edits[-1]["old"]

    @property
    def new(self) -> str:
        return self.changes[0].edits[-1]["new"]

    @property
    def prior(self) -> float:
        """Orders options before the gate has seen them."""
        return _GRADE_WORTH * self.changes[0].swap.grade + self.changes[0].swap.bias


class Candidates:
    def __init__(self, text: str, judge: Judge, protect: Protect = None, edit_quotations: bool = False):
        self.words, self._judge = Words(text), judge
        self._rules = ([protect] if isinstance(protect, str) else list(protect or []), edit_quotations)
        self.draft = self._draft(shipped_swaps())
        self._verdicts: dict[Question, float] = {}

    def _draft(self, swaps: Mapping[str, Sequence[Swap]]) -> Draft:
        """A plan has no groups, sides or weights. The keyed table only tells it which phrases to keep whole."""
        forms = {*frozen_table().forms, *(form for own in swaps.values() for swap in own for form in swap[:2])}
        return Draft(self.words.text, Table(Form(form, "*", 0, (1, 1)) for form in forms), swaps, *self._rules)

    def vetted(self) -> list[Option]:
        return list(self._options(self.draft))

    def proposed(self, substitutes: Mapping[int, Mapping[str, float]]) -> list[Option]:
        """What the rules allow of the substitutes that `proposals.propose` gives."""
        pairs = {(self.words.tokens[place], new) for place, own in substitutes.items() for new in own}
        draft = self._draft(by_source(Swap(old, new, grade=1) for old, new in sorted(pairs)))
        options = list(self._options(draft))
        for option in options:
            option.ceiling = max(substitutes.get(place, {}).get(option.new.lower(), 0.0) for place in option.places)
        return [option for option in options if option.ceiling]

    def _options(self, draft: Draft) -> Iterator[Option]:
        alike: dict[tuple[str, tuple[str, str]], list[int]] = defaultdict(list)
        for number, site in enumerate(draft.sites):
            if site.form.text in draft.swaps:
                alike[site.form.text, self.words.context(site.first, site.stop, _SAME_LETTERS)].append(number)
        for numbers in alike.values():
            same: dict[tuple[Swap, str], list[Change]] = defaultdict(list)
            for change in (change for number in numbers for change in draft.options(number)):
                same[change.swap, change.edits[-1]["old"]].append(change)
            for (_, old), changes in same.items():
                # "any one" for "anyone" would be lost in reading.
                distinct = "".join(tokens_of(old)) != "".join(tokens_of(changes[0].edits[-1]["new"]))
                if distinct and len(changes) == len(numbers):
                    places = tuple(self.words.number_at(change.edits[-1]["start"]) for change in changes)
                    yield Option(places, len(tokens_of(old)), tuple(changes))

    def safeties(self, asked: Iterable[tuple[Option, Sequence[Change]]]) -> Iterator[float]:
        """For each option, the gate's worst verdict on any of its places, with these other changes made."""
        for batch in batches(asked, _QUESTIONS_PER_BATCH):
            questions = [[self.draft.question(change, made) for change in option.changes] for option, made in batch]
            new = list(
                dict.fromkeys(question for own in questions for question in own if question not in self._verdicts)
            )
            self._verdicts.update(zip(new, self._judge(new) if new else (), strict=True))
            yield from (min(self._verdicts[question] for question in own) for own in questions)
