"""A text while it is being marked: its sites, and the swaps that would turn each to its other side."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field

from ...editing.changes import PHRASE_REACH, Change, change_for
from ...editing.review import Judge, choose_safest
from ...editing.rules import EditingRules
from ...editing.swaps import Swap
from ...progress import Progress
from ...text.words import Protect
from .sites import find_sites
from .table import Form, Table


@dataclass(frozen=True)
class SiteChange(Change):
    site: int = field(kw_only=True)


class Draft:
    def __init__(
        self,
        text: str,
        table: Table,
        swaps: Mapping[str, Sequence[Swap]],
        protect: Protect = None,
        edit_quotations: bool = False,
    ):
        self.text, self.table, self.swaps = text, table, swaps
        self.words, self.sites = find_sites(text, table)
        self.rules = EditingRules(text, protect, edit_quotations)
        self.rules.warn_of_other_languages()
        self._options: dict[int, list[SiteChange]] = {}

    def with_quotations(self) -> "Draft":
        draft = copy(self)
        draft.rules, draft._options = EditingRules(self.text, self.rules.protect, edit_quotations=True), {}
        return draft

    def options(self, number: int) -> list[SiteChange]:
        """The site's swaps that the rules allow. No model is asked."""
        if number not in self._options:
            site = self.sites[number]
            swaps = self.swaps.get(site.form.text, ()) if site.form.weights[not self.rules.is_old] else ()
            turning = (swap for swap in swaps if self._turns(site.form, swap))
            changes = filter(None, (change_for(self.rules, site.start, site.end, swap) for swap in turning))
            kept = (change for change in changes if self._keeps_sites(number, change.swap))
            self._options[number] = [SiteChange(**vars(change), site=number) for change in kept]
        return self._options[number]

    def _turns(self, form: Form, swap: Swap) -> bool:
        new = self.table.forms.get(swap.target)
        return new is not None and new.group == form.group and new.side != form.side

    def _keeps_sites(self, number: int, swap: Swap) -> bool:
        """A swap must not make or break a phrase of the table: that would move its neighbours' contexts."""
        site = self.sites[number]
        before = self.words[max(0, site.first - PHRASE_REACH) : site.first]
        after = self.words[site.stop : site.stop + PHRASE_REACH]
        readings = ([*before, *form.split(), *after] for form in (swap.source, swap.target))
        old, new = ([f.group if f else words[at] for at, _, f in self.table.units(words)] for words in readings)
        return old == new

    def choose(
        self, numbers: Sequence[int], judge: Judge, threshold: float, together: bool = True, progress: Progress = False
    ) -> list[SiteChange]:
        """The safest swap at each of these sites that has a safe one. `together` judges each with the others made."""
        return choose_safest(self.rules, judge, list(map(self.options, numbers)), threshold, together, progress)
