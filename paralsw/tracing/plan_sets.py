"""Trace a leak with several plans, when nobody knows which of them made it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from ..files.kinds import secret_kind_of
from ..watermark.key import Key
from ..watermark.significance import check_alpha
from .plan import Plan
from .tracing import Match, Trace


@dataclass(frozen=True)
class Traces:
    """`by_plan` has each plan's trace under its file's name, the likeliest first. The p-values allow for `plans`."""

    by_plan: dict[str, Trace]
    plans: int
    warnings: list[str]

    @property
    def named(self) -> dict[str, Trace]:
        return {plan: found for plan, found in self.by_plan.items() if found.detected}

    @property
    def matches(self) -> list[tuple[str, Match]]:
        """Each with its plan, the surest first."""
        pairs = ((plan, match) for plan, found in self.by_plan.items() for match in found.matches)
        return sorted(pairs, key=lambda pair: pair[1].p_value)

    @property
    def shown(self) -> dict[str, Trace]:
        """The traces that name someone, or else the likeliest."""
        return self.named or dict([next(iter(self.by_plan.items()))])

    def summary(self) -> list[str]:
        """The verdict in sentences."""
        if self.plans == 1:
            return next(iter(self.by_plan.values())).summary()
        lines = []
        for plan, found in self.shown.items():
            first, *rest = found.summary()
            lines += [f"{plan}: {first}", *rest]
        tried = f"Plans tried: {len(self.by_plan):,} of {self.plans:,}."
        return [
            *lines,
            f"{tried} {'The p-values allow for them all.' if self.named else 'None fits the leak better.'}",
        ]


def is_plan(path: Path) -> bool:
    return path.is_file() and secret_kind_of(path) == "plan"


def load_plans(names: Iterable[str]) -> dict[str, Plan]:
    """The files that are named, and the plans at any depth in the folders that are. A backup counts once."""
    plans = dict[tuple, tuple[str, Plan]]()
    for path in map(Path, names):
        found = sorted(filter(is_plan, path.rglob("[!.]*"))) if path.is_dir() else [path]
        if not found:
            raise ValueError(f"{path} holds no plans; `paralsw plan` makes one.")
        for file in found:
            plan = Plan.load(file)
            plans.setdefault((plan.id, *plan.sites, *plan.recipients), (str(file), plan))
    return dict(plans.values())


def trace_among(
    plans: Mapping[str, Plan], leak: str, key: Key, recipients: list[str] | None = None, alpha: float | None = None
) -> Traces:
    """Each plan gets an equal share of the false-alarm rate. One that cannot be tried is named in a warning."""
    count, traces, errors = len(plans), dict[str, Trace](), dict[str, ValueError]()
    for file, plan in plans.items():
        share = (plan.limits().alpha if alpha is None else check_alpha(alpha)) / count
        try:
            found = plan.trace(leak, key, recipients, share)
        except ValueError as error:  # it has another key, or no copies yet
            errors[file] = error
        else:
            matches = [replace(match, p_value=match.p_value * count) for match in found.matches]
            traces[file] = replace(found, matches=matches)
    if not traces:
        file, cause = next(iter(errors.items()))
        raise cause if count == 1 else ValueError(f"None of the {count:,} plans can be tried. {file}: {cause}")
    ranked = dict(sorted(traces.items(), key=lambda item: _rank(item[1])))
    warnings = [f"{file} was not tried. {cause}" for file, cause in errors.items()]
    for name, found in ranked.items():
        warnings += [f"{name}: {warning}" if count > 1 else warning for warning in found.warnings]
    return Traces(ranked, count, warnings)


def _rank(found: Trace) -> tuple[float, float]:
    return min((match.p_value for match in found.matches), default=1), -found.bits
