"""Trace a leak with several plans, when nobody knows which of them made it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from ..files.kinds import secret_kind_of
from ..text.checks import check_text
from ..watermark.key import Key
from ..watermark.significance import check_alpha
from .codes import tidy_names
from .plan import Plan
from .tracing import Match, Trace, could_accuse, is_other_document
from .words import Words


@dataclass(frozen=True)
class Traces:
    """`by_plan` has each plan's trace under its file's name, the likeliest first.

    Of all the `plans`, those whose sites the leak has enough of were `tested`, and the p-values allow for these.
    The `untried` ones fit the leak, but have another key or no copies yet.
    """

    by_plan: dict[str, Trace]
    plans: int
    tested: int
    warnings: list[str]
    untried: list[str]

    @property
    def named(self) -> dict[str, Trace]:
        return {plan: found for plan, found in self.by_plan.items() if found.detected}

    @property
    def matches(self) -> list[tuple[str, Match]]:
        """Each with its plan, the surest first."""
        return _surest_first((plan, match) for plan, found in self.by_plan.items() for match in found.matches)

    @property
    def leads(self) -> list[tuple[str, Match]]:
        return _surest_first((plan, lead) for plan, found in self.by_plan.items() for lead in found.leads)

    @property
    def shown(self) -> dict[str, Trace]:
        """The traces that have a match or a lead, or else the likeliest."""
        accusing = {plan: found for plan, found in self.by_plan.items() if found.matches or found.leads}
        return accusing or dict([next(iter(self.by_plan.items()))])

    def summary(self) -> list[str]:
        """The verdict in sentences."""
        if self.plans == 1:
            return next(iter(self.by_plan.values())).summary()
        tried = f"Plans tried: {len(self.by_plan):,} of {self.plans:,}."
        if all(found.verdict == "other_document" for found in self.by_plan.values()):
            if self.untried:
                return [f"The leak may be from {' or '.join(self.untried)}, which could not be tried. {tried}"]
            return [f"This is another document, or a summary or thorough rewrite: no plan shares a passage. {tried}"]
        lines = []
        for plan, found in self.shown.items():
            first, *rest = found.summary()
            lines += [f"{plan}: {first}", *rest]
        allowed = f"The leak has enough sites of {self.tested:,} to accuse anyone, and the p-values allow for that."
        return [*lines, f"{tried} {allowed if self.matches or self.leads else 'None fits the leak better.'}"]


def _surest_first(pairs: Iterable[tuple[str, Match]]) -> list[tuple[str, Match]]:
    return sorted(pairs, key=lambda pair: pair[1].p_value)


def is_plan(path: Path) -> bool:
    return path.is_file() and secret_kind_of(path) == "plan"


def load_plans(names: Iterable[str]) -> dict[str, Plan]:
    """The files that are named, and the plans at any depth in the folders that are.

    A backup is left out if another file has all of its recipients, under the same key.
    """
    loaded = dict[str, Plan]()
    for path in map(Path, names):
        found = sorted(filter(is_plan, path.rglob("[!.]*"))) if path.is_dir() else [path]
        if not found:
            raise ValueError(f"{path} holds no plans; `paralsw plan` makes one.")
        loaded |= {str(file): Plan.load(file) for file in found}
    plans, states = dict[str, Plan](), defaultdict[tuple, list[set[tuple]]](list)
    for name, plan in sorted(loaded.items(), key=lambda item: -len(item[1].recipients)):
        fuller, copies = states[(plan.id, *plan.sites)], {(plan.fingerprint, own) for own in plan.recipients}
        if not any(copies <= other for other in fuller):
            fuller.append(copies)
            plans[name] = plan
    return {name: plan for name, plan in loaded.items() if name in plans}


def trace_among(
    plans: Mapping[str, Plan], leak: str, key: Key, recipients: list[str] | None = None, alpha: float | None = None
) -> Traces:
    """The plans that could accuse anyone share the false-alarm rate. The leak's words alone say which those are.

    One that cannot be tried, because it has another key or no copies yet, is named in a warning if the leak fits it.
    """
    words, listed, rate = Words(check_text(leak)), tidy_names(recipients or []), alpha and check_alpha(alpha)
    aligned = {file: plan.align(words) for file, plan in plans.items()}
    suspects, errors = dict[str, int](), dict[str, ValueError]()
    for file, plan in plans.items():
        try:
            suspects[file] = len(plan.suspects(key, listed))
        except ValueError as error:
            errors[file] = error
    if not suspects:
        file, cause = next(iter(errors.items()))
        raise (
            cause if len(plans) == 1 else ValueError(f"None of the {len(plans):,} plans can be tried. {file}: {cause}")
        )
    tested = sum(could_accuse(aligned[file], count, rate or plans[file].alpha) for file, count in suspects.items())
    traces = {file: plans[file].judge(aligned[file], key, listed, alpha, max(1, tested)) for file in suspects}
    ranked = dict(sorted(traces.items(), key=lambda item: (*_rank(item[1]), -aligned[item[0]].shared_words)))
    fitting = {file for file, found in aligned.items() if len(plans) == 1 or not is_other_document(found)}
    untried = [file for file in errors if file in fitting]
    warnings = [f"{file} was not tried. {errors[file]}" for file in untried]
    for file, found in ranked.items():
        warnings += [f"{file}: {own}" if len(plans) > 1 else own for own in found.warnings if file in fitting]
    return Traces(ranked, len(plans), tested, warnings, untried)


def _rank(found: Trace) -> tuple[bool, float, float]:
    return not found.detected, min((own.p_value for own in [*found.matches, *found.leads]), default=1), -found.bits
