"""The substitutes that a document's rules allow, and the gate's view of them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from ..batching import batches
from ..editing.changes import Change, change_for, makes_a_phrase, places
from ..editing.gate import promise
from ..editing.review import Judge, remembering, safeties
from ..editing.rules import EditingRules
from ..editing.swaps import Swap, by_source, shipped_swaps
from ..text.words import Protect, Span
from .alignment import CONTEXT_LETTERS
from .words import Words, tokens_of

# Places with the same letters this far on both sides are one site: tracing could hardly tell them apart.
_SAME_LETTERS = CONTEXT_LETTERS * 4 // 5
_QUESTIONS_PER_BATCH = 64


@dataclass(eq=False)
class Option:
    """One substitute for the `width` words at each of `places`, with a change for each.

    `safety` is the gate's verdict. An option that is not `sure` is used only for want of others.
    """

    places: tuple[int, ...]
    width: int
    changes: tuple[Change, ...] = field(repr=False)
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
        return promise(self.changes[0].swap)


class Candidates:
    """What could differ between the copies of a text."""

    def __init__(self, text: str, judge: Judge, protect: Protect = None, edit_quotations: bool = False):
        self.words, self._judge = Words(text), remembering(judge)
        self.rules = EditingRules(text, protect, edit_quotations)
        self.rules.warn_of_other_languages()
        self.places = list(places(self.rules))

    def vetted(self) -> list[Option]:
        return list(self._options(shipped_swaps()))

    def proposed(self, substitutes: Mapping[int, Collection[str]]) -> list[Option]:
        """What the rules allow of the substitutes that `proposals.propose` gives."""
        pairs = {(self.words.tokens[place], new) for place, own in substitutes.items() for new in own}
        options = self._options(by_source(Swap(old, new, grade=1) for old, new in sorted(pairs)))
        return [own for own in options if any(own.new.lower() in substitutes.get(place, ()) for place in own.places)]

    def _options(self, swaps: Mapping[str, Sequence[Swap]]) -> Iterator[Option]:
        alike: dict[tuple[str, tuple[str, str]], list[Span]] = defaultdict(list)
        for start, end, wording in self.places:
            if wording in swaps:
                context = self.words.context(self.words.number_at(start), self.words.number_at(end), _SAME_LETTERS)
                alike[wording, context].append((start, end))
        for (wording, _), spans in alike.items():
            for swap in swaps[wording]:
                allowed = filter(None, (change_for(self.rules, *span, swap) for span in spans))
                changes = [change for change in allowed if not makes_a_phrase(self.rules, change)]
                edits = [change.edits[-1] for change in changes]
                if len(edits) < len(spans) or len({edit["old"] for edit in edits}) > 1:
                    continue
                old, new = tokens_of(edits[0]["old"]), tokens_of(edits[0]["new"])
                if "".join(old) != "".join(new):  # "any one" for "anyone" would be lost in reading
                    yield Option(
                        tuple(self.words.number_at(edit["start"]) for edit in edits), len(old), tuple(changes)
                    )

    def safeties(self, asked: Iterable[tuple[Option, Sequence[Change]]]) -> Iterator[float]:
        """For each option, the gate's worst verdict on any of its places, with these other changes made."""
        for batch in batches(asked, _QUESTIONS_PER_BATCH):
            pairs = ((change, made) for option, made in batch for change in option.changes)
            verdicts = iter(safeties(self.rules, self._judge, pairs))
            yield from (min(next(verdicts) for _ in option.changes) for option, _ in batch)
