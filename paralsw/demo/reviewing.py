"""Review a plan's sites in the document's own text, and choose their wordings."""

import copy
from collections.abc import Callable

from markupsafe import Markup

from ..tracing.plan import Plan
from ..tracing.sites import PlanSite
from .desk import Desk, Part, Question, action
from .markup import button, legend, note, prose, row, spliced, tag, word
from .planning import Planning, Version

_LEGEND = "Each copy has one of the wordings at each highlighted site. Click a site to review it."
_DOUBTS = " Read the orange ones with care."


class Reviewing(Part):
    def __init__(self, desk: Desk, planning: Planning):
        self.desk, self.planning = desk, planning
        self.chosen = ("", 0)  # the plan's id and the site's number
        self.replacements: list[PlanSite] = []
        self.seen: dict[tuple[str, int], tuple[str, ...]] = {}  # so that a wording stays on offer once it is unticked

    @property
    def site(self) -> PlanSite | None:
        plan = self.planning.usable.plan if self.planning.usable else None
        return next((site for site in plan.sites if (plan.id, site.number) == self.chosen), None) if plan else None

    @action("site")
    def choose(self, number: str) -> None:
        if self.planning.plan:
            self.chosen, self.replacements = (self.planning.plan.id, int(number)), []

    @action("site")
    def move(self, by: str) -> None:
        if self.planning.plan and self.site:
            sites = self.planning.plan.sites
            self.choose(str(sites[(sites.index(self.site) + int(by)) % len(sites)].number))

    @action("site-notice")
    def toggle(self, wording: str) -> None:
        if site := self.site:
            ticked = [own for own in self._wordings(site) if (own in site.substitutes) != (own == wording)]
            self._change(site, lambda plan: plan.set_substitutes(site.number, ticked))

    @action("site-notice")
    def add(self, wording: str) -> None:
        if (site := self.site) and wording.strip():
            self._change(site, lambda plan: plan.set_substitutes(site.number, [*site.substitutes, wording]))

    @action("site-notice")
    def toggle_site(self, _: str) -> None:
        if not (site := self.site):
            return
        if site.substitutes or site.offered:
            self._change(site, lambda plan: (plan.strike if site.substitutes else plan.restore)(site.number))
        else:  # a plan of format 1 does not remember them
            self._change(site, lambda plan: plan.set_substitutes(site.number, self._wordings(site)))

    def _wordings(self, site: PlanSite) -> tuple[str, ...]:
        offered = (wording for wording, _ in site.offered)
        return tuple(dict.fromkeys([*offered, *self.seen.get(self.chosen, ()), *site.substitutes]))

    def _change(self, site: PlanSite, change: Callable[[Plan], list[PlanSite]]) -> None:
        version = self.planning.version
        assert version
        draft = version.draft or version
        plan = copy.deepcopy(draft.plan)
        replacements = change(plan)
        if version.draft:
            detail = (
                "Copies were made already. Any that have gone out need the plan as it is now, so download it first."
            )
            offer = row(version.link())
            self.desk.ask(Question("Change the plan?", detail, "Change it, and drop the copies", "Keep it", offer))
        self.seen[self.chosen], self.replacements = self._wordings(site), replacements
        [changed] = [own.substitutes for own in plan.sites if own.number == site.number]
        self.planning.set_version(Version(plan, {**draft.choices, **dict.fromkeys(plan.spans(site), changed)}))

    def panels(self) -> dict[str, Markup]:
        version, site = self.planning.usable, self.site
        return {
            "sites": _sites_in_text(version.plan, site) if version else Markup(),
            "site": self._card(version, site) if version and site else Markup(),
            "site-notice": Markup(),
        }

    def _card(self, version: Version, site: PlanSite) -> Markup:
        plan, sites = version.plan, version.plan.sites
        title = f"Site {sites.index(site) + 1} of {len(sites)}{f' ({site.flag})' if site.flag else ''}"
        before, _, after = " ".join(plan.sentence(site).split()).partition(f"[{site.old}]")
        pieces = [
            row(tag("strong", title), button("Previous", "site.move", -1), button("Next", "site.move", 1)),
            tag("p", before, tag("mark", site.old, class_="edit"), after, class_="sentence"),
        ]
        if plan.recipients and not version.draft:
            fixed = legend(
                f"Copies may have instead: {'; '.join(site.substitutes)}. They were made, so that is fixed."
            )
            return tag("div", *pieces, fixed, class_="card")
        ticks = (_tick(own, "site.toggle", own, own in site.substitutes) for own in self._wordings(site))
        box = tag("input", data_argument=True, aria_label="A wording of your own", placeholder="A wording of your own")
        pieces += [
            legend("Copies may have instead:"),
            row(*ticks),
            tag("form", box, tag("button", "Add"), class_="row", data_action="site.add"),
            row(_tick("Use this site", "site.toggle_site", "", bool(site.substitutes))),
        ]
        for spare in self.replacements:
            said = note(f"In its place, the plan now uses “{spare.old}” → “{'”, “'.join(spare.substitutes)}”.", "good")
            pieces.append(row(said, button("Review it", "site.choose", spare.number)))
        if version.shortfalls and not site.substitutes:
            said = note("The plan now falls short, and has no site to spare.", "warning")
            pieces.append(row(said, button("Look for a replacement", "plan.find_replacements")))
        return tag("div", *pieces, class_="card")


def _tick(label: str, action: str, value: str, is_ticked: bool) -> Markup:
    return button(label, action, value, role="checkbox", aria_checked=str(is_ticked).lower())


def _sites_in_text(plan: Plan, chosen: PlanSite | None) -> Markup:
    used = [span for site in plan.sites if site.substitutes for span in plan.spans(site)]
    pieces = []
    for site in plan.sites:
        attributes = {
            "class_": "site off" if not site.substitutes else "site doubtful" if site.doubtful else "site",
            "data_others": " / ".join(site.substitutes) or None,
            "aria_pressed": str(site == chosen).lower(),
            "data_current": site == chosen,
        }
        for start, end in plan.spans(site):
            if site.substitutes or not any(first < end and start < last for first, last in used):
                piece = word(plan.text[start:end], "site.choose", site.number, **attributes)
                pieces.append((start, end, piece))
    doubts = _DOUBTS * any(site.doubtful and site.substitutes for site in plan.sites)
    return legend(_LEGEND + doubts) + prose(spliced(plan.text, pieces), "The plan’s sites", has_words=True)
