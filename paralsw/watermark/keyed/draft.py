"""A text while it is being marked: the changes that it allows, and the sites that they would turn."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ...editing.changes import PHRASE_REACH, Change
from ...editing.marking import allowed_changes, best_graded, marking_swaps
from ...editing.review import Judge, choose_safest
from ...editing.rules import EditingRules
from ...editing.swaps import Swap
from ...progress import Progress
from ...text.edits import edited_span
from ...text.words import Protect, Span, protect_list
from .formats import FORMAT_2
from .sites import KeyedSite, Words
from .table import Form, Table, frozen_table


@dataclass(frozen=True)
class SiteChange(Change):
    """It leaves `form` at the site with this number."""

    site: int = field(kw_only=True)
    form: Form = field(kw_only=True)


def site_changes(
    rules: EditingRules, changes: Sequence[Change], sites: Sequence[KeyedSite], table: Table
) -> dict[int, list[SiteChange]]:
    """For each site that has any, the changes that turn it to its other side and leave all contexts as they are."""
    options = defaultdict(list)
    for change in changes:
        own = rules.numbers(*change.span)
        start = rules.starts[max(0, own.start - PHRASE_REACH)]
        end = rules.ends[min(len(rules.words), own.stop + PHRASE_REACH) - 1]
        wordings = (edited_span(rules.text, start, end, edits) for edits in ((), change.edits))
        old, new = (Words(wording).sites_by(table, weightless=True) for wording in wordings)
        if [site.context for site in old] != [site.context for site in new]:
            continue
        differing = [(one, other) for one, other in zip(old, new, strict=True) if one.form != other.form]
        if len(differing) == 1 and differing[0][0].form.side != differing[0][1].form.side:
            offset, form = start + differing[0][0].start, differing[0][0].form
            number = bisect_left(sites, offset, key=lambda site: site.start)
            if number < len(sites) and (sites[number].start, sites[number].form) == (offset, form):
                options[number].append(SiteChange(**vars(change), site=number, form=differing[0][1].form))
    return dict(options)


class Draft:
    def __init__(
        self,
        text: str,
        protect: Protect = None,
        edit_quotations: bool = False,
        swaps: Mapping[str, Sequence[Swap]] | None = None,
        table: Table | None = None,
    ):
        self.text, self.words, self._edit_quotations = text, Words(text), edit_quotations
        self._swaps, self._table = swaps or marking_swaps(), table or frozen_table(FORMAT_2)
        self.sites = self.words.sites_by(self._table)
        self.rules = EditingRules(text, protect, edit_quotations)
        self._options: dict[int, list[SiteChange]] = {}

    def with_quotations(self) -> "Draft":
        return Draft(self.text, self.rules.protect, True, self._swaps, self._table)

    def sparing(self, spans: Sequence[Span]) -> "Draft":
        protect = [*protect_list(self.rules.protect), *spans]
        return Draft(self.text, protect, self._edit_quotations, self._swaps, self._table)

    @cached_property
    def changes(self) -> list[Change]:
        """All that the rules allow, in the text's order. No model is asked."""
        return [best_graded(alike) for alike in allowed_changes(self.rules, self._swaps)]

    def options(self, number: int) -> list[SiteChange]:
        """The changes that turn a site. The rules take most of marking's time, so they are asked site by site."""
        if number not in self._options:
            own = self.rules.numbers(self.sites[number].start, self.sites[number].end)
            # A swap beside the site may add a word to its form.
            near = allowed_changes(self.rules, self._swaps, range(own.start - 1, own.stop + 1))
            self._options[number] = self.turning(list(map(best_graded, near))).get(number, [])
        return self._options[number]

    def turning(self, changes: Sequence[Change]) -> dict[int, list[SiteChange]]:
        return site_changes(self.rules, changes, self.sites, self._table)

    def choose(
        self, numbers: Sequence[int], judge: Judge, threshold: float, together: bool = True, progress: Progress = False
    ) -> list[SiteChange]:
        """The safest change at each of these sites that has one. `together` judges each with the others made."""
        return choose_safest(self.rules, judge, list(map(self.options, numbers)), threshold, together, progress)

    def safe(
        self, changes: Sequence[Change], judge: Judge, threshold: float, progress: Progress = False
    ) -> list[Change]:
        """Those of the changes that are safe by themselves."""
        safe = choose_safest(self.rules, judge, [[change] for change in changes], threshold, False, progress)
        return sorted(safe, key=lambda change: change.span)
