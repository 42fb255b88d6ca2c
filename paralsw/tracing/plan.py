"""A document's sites, and the record of the copies made from them."""

import os
import secrets
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from rapidfuzz import fuzz, process, utils

from ..text.checks import check_text
from ..text.edits import Edit, apply_edits
from ..text.windows import context_window
from ..text.words import Span
from ..text.wrapping import Wrapping, within_lines
from ..watermark.key import Key, require_key
from ..watermark.keyed import DEFAULT_ALPHA
from ..watermark.significance import check_alpha
from . import DEFAULT_COPIES, MAX_RECIPIENTS
from .accusation import bits_needed
from .alignment import Alignment
from .codes import Code, check_count, tidy_name, tidy_names
from .file import SPARE, Content, in_use, read_plan, site_line, write_plan
from .limits import MERGING_COST, Limits, limits_of
from .other_marks import check_marks_survive
from .selection import Request, Selection
from .sites import PlanSite
from .tracing import Reading, Trace, readings_of, trace_of
from .words import Words

_SENTENCE_WORDS = 40
_MOST_NAMES_SHOWN = 3
_SPARES = "# Spares are not in use. The safest that fit take the place of sites that you strike out, so read them too."


def check_request(copies: int, excerpt: int | None, merged: int, alpha: float) -> None:
    if type(copies) is not int or not 0 < copies <= MAX_RECIPIENTS:
        raise ValueError(f"copies is the number of recipients, from 1 to {MAX_RECIPIENTS:,}; got {copies!r}.")
    if excerpt is not None and (type(excerpt) is not int or excerpt < 1):
        raise ValueError(f"excerpt is a number of words, got {excerpt!r}.")
    if type(merged) is not int or merged not in MERGING_COST:
        raise ValueError(f"merged is the number of copies that a leak may mix: 1, 2 or 3; got {merged!r}.")
    check_alpha(alpha)


class Plan:
    """Made by `pipeline("text-watermarking").plan(text)`. Making copies and tracing need no model.

    It holds the whole document, so it is confidential. With the key, it makes anyone's copy.

    Attributes:
        replacements: The spares that came into use on loading, because sites were struck out in the file.

    Example:
        >>> plan = paralsw.Plan.load("report.plan")
        >>> copy = plan.copy_for("Legal", key=key)
        >>> plan.save("report.plan")  # it now records Legal
        >>> plan.trace(copy, key=key).matches[0].recipient
        'Legal'
    """

    def __init__(self, content: Content):
        self._content = content
        self._edits: list[list[list[Edit]]] | None = None
        self.replacements: list[PlanSite] = []

    @classmethod
    def of(
        cls,
        text: str,
        sites: Iterable[PlanSite],
        copies: int = DEFAULT_COPIES,
        excerpt: int | None = None,
        merged: int = 1,
        alpha: float = DEFAULT_ALPHA,
        id: str | None = None,
        spares: Iterable[PlanSite] = (),
    ) -> "Plan":
        """A new plan with these sites. Its `id`, random by default, makes its copies unlike any other plan's."""
        id, request = id or secrets.token_hex(16), (copies, excerpt, merged, alpha)
        return cls(Content(id, Words(text), tuple(sites), *request, spares=tuple(spares)))

    @classmethod
    def load(cls, path: str | os.PathLike) -> "Plan":
        plan = cls(read_plan(path))
        plan.replacements = plan.use_spares()
        return plan

    def save(self, path: str | os.PathLike) -> None:
        """Write an owner-only file. It replaces only this plan, and only if that has not changed since it was read."""
        write_plan(path, self._content, self._review)

    def __repr__(self) -> str:
        return f"Plan(words={len(self._content.words)}, sites={len(self._used)}, recipients={len(self.recipients)})"

    @property
    def id(self) -> str:
        return self._content.id

    @property
    def text(self) -> str:
        return self._content.words.text

    @property
    def recipients(self) -> list[str]:
        return list(self._content.recipients)

    @property
    def fingerprint(self) -> str | None:
        """That of the key which made its copies, if there are any."""
        return self._content.fingerprint

    @property
    def sites(self) -> list[PlanSite]:
        """In the document's order. Those that were struck out have no substitutes."""
        return list(self._content.sites)

    @property
    def spares(self) -> list[PlanSite]:
        """Sites that are not in use, and can replace those that are struck out."""
        return list(self._content.spares)

    @property
    def alpha(self) -> float:
        return self._content.alpha

    @property
    def _used(self) -> list[PlanSite]:
        return [site for site in self._content.sites if site.substitutes]

    def spans(self, site: PlanSite) -> list[Span]:
        """Where the site is in `text`."""
        return [self._content.words.span(place, place + site.width) for place in site.places]

    def sentence(self, site: PlanSite) -> str:
        """The site's sentence, with its word in square brackets."""
        start, end = self.spans(site)[0]
        left, right = context_window(self.text, start, end, _SENTENCE_WORDS)
        return f"{left}{' ' * self.text[start - 1 : start].isspace()}[{site.old}]{right}".lstrip()

    def strike(self, number: int) -> list[PlanSite]:
        """Leave this site as it is in every copy. Returns the spares that take its place, if the plan needs any."""
        return self.set_substitutes(number, [])

    def restore(self, number: int) -> list[PlanSite]:
        """Give a site the substitutes that it was planned with."""
        site = self._site(number)
        if not site.offered:
            raise ValueError(f"The plan does not record the first substitutes of site {number}; name them.")
        return self.set_substitutes(number, site.with_safest(site.planned).substitutes)

    def set_substitutes(self, number: int, substitutes: str | Iterable[str]) -> list[PlanSite]:
        """Choose a site's substitutes, from those `offered` or your own. Returns the spares that come into use.

        A word or phrase takes the case of the site's first letter, and a/an is mended.
        """
        content, site = self._content, self._site(number)
        changed = site.with_substitutes([substitutes] if isinstance(substitutes, str) else substitutes)
        if changed in content.sites:
            return []
        if content.recipients:
            raise ValueError("Copies were made from this plan, so its sites cannot change; make a new plan.")
        changed.check_possessives(content.words)
        covered = changed.covered() if changed.substitutes else set()
        if rivals := [own for own in self._used if own.number != number and not covered.isdisjoint(own.covered())]:
            raise ValueError(f"Site {number} shares words with site {rivals[0].number}: strike that one out first.")
        self._put([changed], review=None)
        return self.use_spares()

    def _site(self, number: int) -> PlanSite:
        if site := next((own for own in (*self._content.sites, *self._content.spares) if own.number == number), None):
            return site
        raise ValueError(f"The plan has no site {number!r}.")

    def _put(self, changed: Sequence[PlanSite], review: list[str] | None) -> None:
        content, new = self._content, {site.number: site for site in changed}
        sites = sorted(({site.number: site for site in content.sites} | new).values(), key=lambda site: site.places)
        spares = tuple(spare for spare in content.spares if spare.number not in new)
        self._content, self._edits = replace(content, sites=tuple(sites), spares=spares, review=review), None

    def use_spares(self) -> list[PlanSite]:
        """Bring in the spares that the plan needs, and return them. Loading it and changing a site do this."""
        content = self._content
        if content.recipients or not content.spares:
            return []
        request = Request(content.copies, content.excerpt, content.merged, content.alpha)
        chosen = set(Selection(content.words, request, self._used).fill(content.spares).sites)
        if not (new := [spare for spare in content.spares if spare in chosen]):
            return []
        self._put(new, content.review and in_use(content.review, [site.number for site in new]))
        return new + self.use_spares()

    def limits(self) -> Limits:
        """What the plan withstands as it now is."""
        content = self._content
        copies = max(content.copies, len(content.recipients))
        return limits_of(self._used, len(content.words), copies, content.alpha, len(content.spares))

    def shortfalls(self) -> list[str]:
        """Where the plan withstands less than it was asked to, in sentences."""
        limits, excerpt, merged = self.limits(), self._content.excerpt, self._content.merged
        if limits.any_excerpt is None:
            return limits.summary()
        lacking = []
        if excerpt is not None and limits.any_excerpt > excerpt:
            lacking.append(f"Not every excerpt of {excerpt:,} words can be traced: it takes {limits.any_excerpt:,}.")
            if limits.lead_excerpt and limits.lead_excerpt <= excerpt:
                lacking.append("At least 95% of them give a lead.")
        if limits.merged < merged:
            lacking.append(f"There are too few sites to trace {merged} copies that were merged.")
        return lacking

    def _review(self) -> Iterator[str]:
        yield from (f"# {line}" for line in ["When this list was written:", *self.limits().summary()])
        yield from (line for site in self.sites for line in self._listed(site, ""))
        if self.spares:
            yield from ("", _SPARES, *(line for site in self.spares for line in self._listed(site, SPARE)))

    def _listed(self, site: PlanSite, prefix: str) -> Iterator[str]:
        yield ""
        if not site.reworded:
            yield "# " + "".join(letter if letter.isprintable() else " " for letter in self.sentence(site))
        yield prefix + site_line(site) + (f"  # {site.flag}" if site.flag else "")

    def copy_for(self, recipient: str, key: Key) -> str:
        """The recipient's text, the same each time. The plan records the name: `save` it before the copy goes out."""
        edits = within_lines(self.text, next(self.edits_for([recipient], key)))
        copy = apply_edits(self.text, Wrapping(self.text).edits(edits))
        if tidy_name(recipient) not in self._content.recipients:
            check_marks_survive(self.text, [copy], key)
        self.record([recipient], key)
        return copy

    def edits_for(self, recipients: Sequence[str], key: Key, text: str | None = None) -> Iterator[list[Edit]]:
        """Each recipient's edits. This records nobody. `text` may differ from the plan's own in white space."""
        code, options = Code(self._checked(key), self._content.id, self._used), self.possible_edits(text)
        choices = (code.choices(tidy_name(name)).tolist() for name in recipients)
        return (
            sorted((e.copy() for own, at in zip(options, row, strict=True) for e in own[at]), key=lambda e: e["start"])
            for row in choices
        )

    def possible_edits(self, text: str | None = None) -> list[list[list[Edit]]]:
        """For each site in use and each of its wordings, the edits that put it in the document."""
        if text is None or text == self.text:
            if self._edits is None:
                self._edits = [site.edits(self._content.words, self._content.format) for site in self._used]
            return self._edits
        if text.removeprefix("\ufeff").split() != self.text.removeprefix("\ufeff").split():
            raise ValueError("The plan was made for another document, or for another version of this one.")
        words = Words(text)
        return [site.edits(words, self._content.format) for site in self._used]

    def record(self, recipients: Iterable[str], key: Key) -> None:
        """Note that these recipients get copies. From then on the sites and the key are fixed."""
        content, fingerprint = self._content, self._checked(key).fingerprint
        new = [name for name in tidy_names(recipients) if name not in content.recipients]
        if not new:
            return
        if not content.recipients:  # the file may have been edited
            for site in self._used:
                site.check_possessives(content.words)
        count = len(content.recipients) + len(new)
        check_count(count)
        if sum(site.bits for site in self._used) < bits_needed(count, content.alpha):
            raise ValueError(limits_of(self._used, len(content.words), count, content.alpha).summary()[0])
        content.recipients.update(dict.fromkeys(new))
        content.fingerprint = fingerprint

    def _checked(self, key: Key) -> Key:
        recorded = self._content.fingerprint
        if recorded not in (require_key(key).fingerprint, None):
            raise ValueError(f"Wrong key: this plan's copies were made with the key of fingerprint {recorded}.")
        return key

    def readings(self, text: str) -> list[Reading]:
        """Every place where `text` has one of the sites, repeats included. It takes no key."""
        words = Words(check_text(text))
        return readings_of(words, self.align(words).sightings)

    def align(self, leak: Words) -> Alignment:
        return Alignment(self._content.words, self._used, leak)

    def trace(self, leak: str, key: Key, recipients: Iterable[str] | None = None, alpha: float | None = None) -> Trace:
        """Test everyone whom the plan records, and any further `recipients`. `alpha` defaults to the plan's."""
        listed = [] if recipients is None else tidy_names(recipients)
        return self.judge(self.align(Words(check_text(leak))), key, listed, alpha)

    def suspects(self, key: Key, listed: Sequence[str]) -> list[str]:
        """Those on record and those `listed`. It is an error if there are none, or if the key is another."""
        self._checked(key)
        if names := list(dict.fromkeys([*self._content.recipients, *listed])):
            return names
        raise ValueError("The plan records no recipients: use the plan that made the copies, or list their names.")

    def judge(self, found: Alignment, key: Key, listed: Sequence[str], alpha: float | None, plans: int = 1) -> Trace:
        """`trace` for a leak that is aligned already. The p-values allow for so many `plans`."""
        names, alpha = self.suspects(key, listed), self.alpha if alpha is None else check_alpha(alpha)
        doubts = self._doubts(names[len(self._content.recipients) :])
        return trace_of(found, key, self.id, names, alpha, doubts, plans)

    def _doubts(self, unknown: list[str]) -> list[str]:
        if not self._content.recipients:
            return ["The plan records no copies, so it cannot tell a wrong key, a respelt name or a changed site."]
        doubts = []
        for name in unknown[:_MOST_NAMES_SHOWN]:
            like = process.extractOne(
                name, self.recipients, scorer=fuzz.token_sort_ratio, processor=utils.default_process, score_cutoff=70
            )
            hint = f" It has one for {like[0]!r}, who was tested too." if like else ""
            doubts.append(f"The plan records no copy for {name!r}.{hint}")
        more = len(unknown) - _MOST_NAMES_SHOWN
        return doubts + [f"Nor does it record {more:,} more of the listed names."] * (more > 0)
