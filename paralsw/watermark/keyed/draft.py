"""A text while it is being marked: its sites, the swaps that each allows, and those made so far."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from tqdm.auto import tqdm

from ...batching import batches
from ...editing.features import Question
from ...editing.manuscript import Manuscript, Protect
from ...editing.possessives import spoils_possessive
from ...editing.swaps import Swap
from ...text.edits import Edit, apply_edits
from ...text.surface import article_edit, indefinite_article, match_case
from ...text.windows import context_window
from .sites import WORD, find_sites
from .table import Table

Judge = Callable[[Sequence[Question]], Sequence[float]]

_CONTEXT_WORDS = 20
_CONTEXT_CHARACTERS = 20 * _CONTEXT_WORDS
_SITES_PER_BATCH = 48
# Words on each side within which a swap could join or split a phrase of the table.
_PHRASE_REACH = 8


@dataclass(frozen=True)
class Change:
    """One way to turn a site to its other side. The last edit is the swap; one before it mends the article."""

    site: int
    swap: Swap
    edits: tuple[Edit, ...]
    safety: float = 0.0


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
        self._protect = [protect] if isinstance(protect, str) else list(protect or [])
        self.manuscript = Manuscript(text, self.words, self._protect, edit_quotations)
        self._options: dict[int, list[Change]] = {}

    def with_quotations(self) -> "Draft":
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # this draft has given them
            return Draft(self.text, self.table, self.swaps, self._protect, edit_quotations=True)

    def options(self, number: int) -> list[Change]:
        """The site's swaps that the rules allow. No model is asked."""
        if number not in self._options:
            form = self.sites[number].form
            swaps = self.swaps.get(form.text, ()) if form.weights[not self.manuscript.is_old] else ()
            changes = (self._change(number, swap) for swap in swaps if self.manuscript.suits(swap))
            self._options[number] = [change for change in changes if change and self._keeps_sites(change)]
        return self._options[number]

    def _change(self, number: int, swap: Swap) -> Change | None:
        site, text = self.sites[number], self.text
        spans = [word.span() for word in WORD.finditer(text, site.start, site.end)]
        if not all(text[a[1] : b[0]].isspace() for a, b in zip(spans, spans[1:], strict=False)):
            return None  # the phrase runs across punctuation
        first, stop, new_words = _difference(swap.source.split(), swap.target.split())
        start, end = spans[first][0], spans[stop - 1][1]
        old = text[start:end]
        if old.lower().split() != self.words[site.first + first : site.first + stop]:
            return None  # "it's" is not "its"
        if not self.manuscript.may_change(start, end, site.first + first, site.first + stop):
            return None
        beside = (self.words[site.first + first - 1], self.words[site.first + stop])
        if new_words[0] == beside[0] or new_words[-1] == beside[1]:
            return None  # "just simply" must not become "just just"
        new = match_case(" ".join(new_words), old[:1])
        if spoils_possessive(text, end, old, new):
            return None  # mending the ending would change the word that the neighbours' contexts hold
        article = article_edit(text, start, old, new)
        takes_another = beside[0] == "a" and indefinite_article(old) != indefinite_article(new)
        if (article or takes_another) and not (
            article and takes_another and self._may_mend(article, start, site.first + first - 1)
        ):
            return None
        return Change(number, swap, (*([article] if article else []), Edit(start=start, end=end, old=old, new=new)))

    def _may_mend(self, article: Edit, word_start: int, number: int) -> bool:
        return (
            self.text[article["end"] : word_start].isspace()
            and self.manuscript.is_open(article["start"])
            and self.manuscript.is_surely_article(article["start"], number)
        )

    def _keeps_sites(self, change: Change) -> bool:
        """A swap must not make or break a phrase: that would move its neighbours' contexts, and may be an idiom."""
        site = self.sites[change.site]
        before = self.words[max(0, site.first - _PHRASE_REACH) : site.first]
        after = self.words[site.stop : site.stop + _PHRASE_REACH]
        readings = ([*before, *form.split(), *after] for form in (change.swap.source, change.swap.target))
        old, new = ([f.group if f else words[at] for at, _, f in self.table.units(words)] for words in readings)
        return old == new

    def question(self, change: Change, made: Iterable[Change] = ()) -> Question:
        """The swap in its sentence, with the changes `made` in place."""
        start, end = change.edits[0]["start"], change.edits[-1]["end"]
        low, high = max(0, start - _CONTEXT_CHARACTERS), end + _CONTEXT_CHARACTERS
        others = [edit for other in made for edit in other.edits]
        before, after = self._edited(low, start, others), self._edited(end, high, others)
        old = self.text[start:end]
        left, right = context_window(before + old + after, len(before), len(before) + len(old), _CONTEXT_WORDS)
        new, uses_new = self._edited(start, end, change.edits), self.manuscript.uses(change.swap.target)
        old, new = (" ".join(wording.split()) for wording in (old, new))
        return Question(left, old, new, right, change.swap, self.manuscript.is_old, uses_new)

    def _edited(self, start: int, end: int, edits: Iterable[Edit]) -> str:
        inside = (edit for edit in edits if start <= edit["start"] and edit["end"] <= end)
        moved = [Edit(start=e["start"] - start, end=e["end"] - start, old=e["old"], new=e["new"]) for e in inside]
        return apply_edits(self.text[start:end], moved)

    def choose(
        self, numbers: Sequence[int], judge: Judge, threshold: float, together: bool = True, progress: bool = False
    ) -> list[Change]:
        """The safest swap at each of these sites that has a safe one. `together` judges each with the others made."""
        options = [changes for changes in map(self.options, numbers) if changes]
        chosen = []
        with tqdm(total=len(options), desc="Judging", unit="word", leave=False, disable=not progress) as bar:
            for sentences in batches(self._by_sentence(options, together), _SITES_PER_BATCH):
                chosen += self._choose_in(sentences, judge, threshold)
                bar.update(sum(map(len, sentences)))
        return sorted(chosen, key=lambda change: change.site)

    def _by_sentence(self, options: list[list[Change]], together: bool) -> Iterator[list[list[Change]]]:
        """Runs of sites that can see each other."""
        run: list[list[Change]] = []
        for changes in options:
            if run and not (together and self._in_sight(run[-1][0].site, changes[0].site)):
                yield run
                run = []
            run.append(changes)
        if run:
            yield run

    def _in_sight(self, earlier: int, later: int) -> bool:
        first, second = self.sites[earlier], self.sites[later]
        left, _ = context_window(self.text, second.start, second.end, _CONTEXT_WORDS)
        return second.first - first.stop < len(WORD.findall(left))

    def _choose_in(self, sentences: list[list[list[Change]]], judge: Judge, threshold: float) -> list[Change]:
        """Every sentence's first site in one batch, then every second site, and so on."""
        made: list[list[Change]] = [[] for _ in sentences]
        for turn in range(max(map(len, sentences))):
            due = ((at, change) for at, sites in enumerate(sentences) if turn < len(sites) for change in sites[turn])
            asked = [(at, change) for at, change in due if not (made[at] and self._adjoin(made[at][-1], change))]
            verdicts = judge([self.question(change, made[at][-_CONTEXT_WORDS:]) for at, change in asked])
            best: dict[int, Change] = {}
            for (at, change), safety in zip(asked, verdicts, strict=True):
                if safety >= threshold and (at not in best or safety > best[at].safety):
                    best[at] = replace(change, safety=safety)
            for at, change in best.items():
                made[at].append(change)
        # Only a sentence's last change has been judged with all the others in place.
        earlier = [(own, at) for own in made for at in range(len(own) - 1)]
        questions = [self.question(own[at], _around(own, at)) for own, at in earlier]
        confirmed = [
            own[at] for (own, at), safety in zip(earlier, judge(questions), strict=True) if safety >= threshold
        ]
        return confirmed + [own[-1] for own in made if own]

    def _adjoin(self, earlier: Change, later: Change) -> bool:
        """Two swaps side by side could make a phrase, or double a word, where neither does alone."""
        return self.sites[earlier.site].stop == self.sites[later.site].first


def _around(changes: list[Change], at: int) -> list[Change]:
    return changes[max(0, at - _CONTEXT_WORDS) : at] + changes[at + 1 : at + 1 + _CONTEXT_WORDS]


def _difference(old: list[str], new: list[str]) -> tuple[int, int, list[str]]:
    """The shortest run of old words to replace, as (first, stop, its new words). Neither side is ever empty."""
    shortest, head, tail = min(len(old), len(new)), 0, 0
    while tail < shortest - 1 and old[-1 - tail] == new[-1 - tail]:
        tail += 1
    while head + tail < shortest - 1 and old[head] == new[head]:
        head += 1
    return head, len(old) - tail, new[head : len(new) - tail]
