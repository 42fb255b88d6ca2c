"""What could differ between the copies of a text, sentence by sentence.

Any wording of a site that is found here may stand beside any wording of the others, so a plan can choose freely.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, Protocol

from ..batching import batches
from ..editing.changes import Change, breaks_a_phrase, graded_change, makes_a_phrase, vetted_wordings
from ..editing.editor import MOST_ALTERNATIVES, Editor, group_into_places
from ..editing.proposals import passages
from ..editing.review import CONTEXT_WORDS, Judge, remembering, safeties
from ..editing.rules import EditingRules
from ..models.arithmetic import half_weights
from ..progress import Progress, track
from ..text.edits import Edit, edited_span
from ..text.sentences import find_sentences
from ..text.words import Protect, Span, protected_offsets
from .alignment import CONTEXT_LETTERS
from .sites import MAX_REWORDING_CHARACTERS, MAX_SUBSTITUTES, PlanSite
from .words import Words, tokens_of

# Places with the same letters this far on both sides are one site: tracing could hardly tell them apart.
_SAME_LETTERS = CONTEXT_LETTERS * 4 // 5
_SENTENCES_PER_BATCH = 24
# The search makes little of a shorter sentence, and garbles a longer one.
_REWORDED_WORDS = range(6, 36)
# The search only has to score the rewordings that its check has passed, and need not combine them.
_SEARCH_OPTIONS = {"method": "mcpg", "weights": "faithful", "evaluations": 12, "top_k": MAX_SUBSTITUTES}

# A `paraphrase-search` pipeline.
Search = Callable[..., Sequence[dict[str, Any]]]
# The rival changes at each place of one sentence, safest first.
_Places = list[list[Change]]


class Models(Protocol):
    """Each is read only when it is needed, since that may load it. The last two may be None."""

    @property
    def gate(self) -> Judge: ...
    @property
    def editor(self) -> Editor | None: ...
    @property
    def search(self) -> Search | None: ...


class Candidates:
    """Sites are found with no number and no substitutes, and `offered` has their wordings.

    Args:
        seams: Offsets, in order, at which the formatting changes. No rewording moves words across one.
    """

    def __init__(
        self,
        text: str,
        models: Models,
        protect: Protect = None,
        edit_quotations: bool = False,
        seams: Sequence[int] = (),
    ):
        self.words, self.models, self._seams = Words(text), models, seams
        self.rules = EditingRules(text, protect, edit_quotations)
        self.rules.warn_of_other_languages()
        self._protected = protected_offsets(text, self.rules.protect)
        self._finders: dict[int, Span] = {}  # for each place of a repeat, the sentence in which it was found
        repeats = defaultdict[tuple[str, ...], list[Span]](list)
        for span in find_sentences(text):
            repeats[tuple(text[slice(*span)].split())].append(span)
        # The first of each wording, with all that are like it.
        self.sentences = {spans[0]: spans for spans in repeats.values() if self.words.numbers(*spans[0])}

    def swaps_in(self, sentence: Span) -> list[Change]:
        """The vetted swaps that the rules allow. Retyping may undo a contraction, so only the editor offers those."""
        rules = self.rules
        allowed = filter(None, (rules.edits_for(*wording) for wording in vetted_wordings(rules, *sentence)))
        graded = filter(None, (graded_change(rules, edits) for edits in allowed))
        changes = (change for change in graded if "'" not in "".join(change.swap.difference))
        return [change for change in changes if not (breaks_a_phrase(rules, change) or makes_a_phrase(rules, change))]

    def vetted(self, swaps: dict[Span, list[Change]], least: float, progress: Progress) -> dict[Span, list[PlanSite]]:
        """The sites that the gate leaves of each sentence's swaps."""
        found: dict[Span, list[PlanSite]] = {}
        for batch in batches(track(swaps, "Judging", progress), _SENTENCES_PER_BATCH):
            judge = remembering(self.models.gate)
            verdicts = iter(safeties(self.rules, judge, ((change, []) for own in batch for change in swaps[own])))
            judged = [[replace(change, safety=next(verdicts)) for change in swaps[own]] for own in batch]
            grouped = [[own.changes for own in group_into_places(self.rules, _passing(one, least))] for one in judged]
            found |= self._sites(batch, self._in_company(grouped, judge, least, 0))
        return found

    def is_editable(self, sentence: Span) -> bool:
        return any(passages(self.rules, [sentence]))

    def edited(self, sentences: Sequence[Span], least: float, progress: Progress) -> dict[Span, list[PlanSite]]:
        """The editor's places in each of these sentences."""
        editor, sentences = self.models.editor, sorted(sentences)
        assert editor
        grouped: list[_Places] = [[] for _ in sentences]
        with half_weights():
            for place in editor.places(self.rules, least, progress=progress, sentences=sentences):
                grouped[bisect_right(sentences, place.span[0], key=lambda span: span[0]) - 1].append(place.changes)
            # The editor has judged each change beside the others' first wordings.
            return self._sites(sentences, self._in_company(grouped, remembering(editor.gate), least, 1))

    def _in_company(self, sentences: list[_Places], judge: Judge, least: float, first: int) -> list[_Places]:
        """Judge each change beside each wording of the places in its sight, from their `first`. The worst counts."""
        sights = [(place, self._in_sight(place, places)) for places in sentences for place in places]
        for turn in range(first, MOST_ALTERNATIVES):
            asked = [
                (place, at, [other[min(turn, len(other) - 1)] for other in near])
                for place, near in sights
                if any(len(other) > turn for other in near)
                for at in range(len(place))
            ]
            verdicts = safeties(self.rules, judge, ((place[at], others) for place, at, others in asked))
            for (place, at, _), safety in zip(asked, verdicts, strict=True):
                place[at] = replace(place[at], safety=min(safety, place[at].safety))
        return [[own for place in places if (own := _passing(place, least))] for places in sentences]

    def _in_sight(self, place: list[Change], places: _Places) -> _Places:
        def words_to(other: list[Change]) -> int:
            return len(self.rules.numbers(*sorted((place[0].start, other[0].start))))

        return [other for other in places if other is not place and words_to(other) <= CONTEXT_WORDS]

    def _sites(self, sentences: Sequence[Span], grouped: Sequence[_Places]) -> dict[Span, list[PlanSite]]:
        return {
            sentence: [site for changes in places if (site := self._site_of(sentence, changes))]
            for sentence, places in zip(sentences, grouped, strict=True)
        }

    def _site_of(self, sentence: Span, changes: Sequence[Change]) -> PlanSite | None:
        """A site mends the article before it, so it covers one only if a wording drops or replaces that."""
        words = self.words
        edits = [[e for e in c.edits[:-1] if tokens_of(e["old"] + " " + e["new"]) != ["a", "a"]] for c in changes]
        edits = [[*own, change.edits[-1]] for own, change in zip(edits, changes, strict=True)]
        numbers = words.numbers(min(own[0]["start"] for own in edits), max(own[-1]["end"] for own in edits))
        if self._finders.get(numbers.start, sentence) != sentence:
            return None
        start, end = words.span(numbers.start, numbers.stop)
        site = PlanSite(0, self._repeats(sentence, numbers), " ".join(words.text[start:end].split()), ())
        self._finders |= dict.fromkeys(site.places, sentence)
        for change, own in zip(changes, edits, strict=True):
            wording = " ".join(edited_span(words.text, start, end, own).split())
            if self._can_offer(site, wording) and all(
                self._reads_as(replace(site, places=(place,), substitutes=(wording,)), numbers.start, change)
                for place in site.places
            ):
                site = replace(site, offered=(*site.offered, (wording, round(change.safety, 3))))
        return site if site.offered else None

    def _repeats(self, sentence: Span, numbers: range) -> tuple[int, ...]:
        """Where the words stand in every sentence or passage that repeats theirs, without overlaps."""
        offset = numbers.start - self.words.numbers(*sentence).start
        found = {self.words.numbers(*span).start + offset for span in self.sentences[sentence]}
        found.update(self.words.repeats(numbers.start, numbers.stop, _SAME_LETTERS))
        places = sorted(found)
        return tuple(at for number, at in enumerate(places) if not number or at - places[number - 1] >= len(numbers))

    def _can_offer(self, site: PlanSite, wording: str) -> bool:
        """Whether a plan's file can hold the wording as it is, and a leak can tell it from the others."""
        try:
            tried = site.with_substitutes([*(own for own, _ in site.offered), wording])
            tried.check_possessives(self.words)
        except ValueError:
            return False
        return tried.substitutes[-1:] == (wording,)

    def _reads_as(self, site: PlanSite, home: int, change: Change) -> bool:
        """Whether the site writes what the gate has judged at `home` or, in a repeat, what the rules allow."""
        text, edits = self.words.text, site.edits(self.words)[1]
        if site.places != (home,):
            span = edits[-1]["start"], edits[-1]["end"]
            return text[slice(*span)].split() == site.old.split() and bool(
                self.rules.edits_for(*span, edits[-1]["new"])
            )
        span = min(edits[0]["start"], change.span[0]), max(edits[-1]["end"], change.span[1])
        is_same = edited_span(text, *span, edits).split() == edited_span(text, *span, change.edits).split()
        return is_same and self._is_free(edits)

    def _is_free(self, edits: Iterable[Edit]) -> bool:
        return all(self._protected.isdisjoint(range(edit["start"], edit["end"])) for edit in edits)

    def is_rewordable(self, sentence: Span) -> bool:
        """Whether it is a whole sentence of a length that the search does well on, and not mostly names or markup."""
        text, own = self.words.text[slice(*sentence)], self.rules.numbers(*sentence)
        if len(own) not in _REWORDED_WORDS or len(text) > MAX_REWORDING_CHARACTERS or text[-1] not in ".?!:":
            return False
        return 2 * len(self._fixed_in(sentence)) < len(own)

    def _fixed_in(self, sentence: Span) -> list[Span]:
        spans = ((self.rules.starts[at], self.rules.ends[at]) for at in self.rules.numbers(*sentence))
        return [span for span in spans if self.rules.is_fixed(*span)]

    def reworded(self, sentences: Sequence[Span], least: float, progress: Progress) -> dict[Span, list[PlanSite]]:
        """Each sentence as one site with the search's rewordings, if it finds any."""
        with half_weights():
            return {own: list(self._reworded(own, least)) for own in track(sentences, "Rewording", progress)}

    def _reworded(self, sentence: Span, least: float) -> Iterator[PlanSite]:
        words, search, numbers = self.words, self.models.search, self.words.numbers(*sentence)
        assert search
        start, end = words.span(numbers.start, numbers.stop)
        site = PlanSite(0, self._repeats(sentence, numbers), " ".join(words.text[start:end].split()), (), True, True)
        # The search sees one sentence, so it is told what the whole document holds fixed. It reads any space alike.
        fixed = [(first - sentence[0], last - sentence[0]) for first, last in self._fixed_in(sentence)]
        source = "".join(" " if letter.isspace() else letter for letter in words.text[slice(*sentence)])
        opening, ending = source[: start - sentence[0]], source[end - sentence[0] :]
        results = search({"text": source, "protect": fixed}, confidence=least, **_SEARCH_OPTIONS)
        for result in sorted(results, key=lambda own: -own["confidence"]):
            new = result["paraphrase"]
            wording = " ".join(new.removeprefix(opening).removesuffix(ending).split())
            if (
                (new.startswith(opening) and new.endswith(ending))
                and self._can_offer(site, wording)
                and self.rules.suits(start, end, wording)
                and all(self._can_write(replace(site, places=(at,), substitutes=(wording,))) for at in site.places)
            ):
                site = replace(site, offered=(*site.offered, (wording, round(result["confidence"], 3))))
        if site.offered:
            yield site

    def _can_write(self, site: PlanSite) -> bool:
        """Whether a rewording's changes lie in one run of free text, and keep to the document's spelling."""
        text, edits, register = self.words.text, site.edits(self.words)[1], self.rules.register
        span = self.words.span(site.places[0], site.places[0] + site.width)
        added = set(" ".join(edit["new"] for edit in edits).split()).difference(site.old.split())
        return (
            text[slice(*span)].split() == site.old.split()
            and self._is_free(edits)
            and bisect_right(self._seams, edits[0]["start"]) == bisect_left(self._seams, edits[-1]["end"])
            and all(edit["old"] == " ".join(edit["old"].split()) for edit in edits)
            and all(register.respell(word) == word for word in added)
        )


def _passing(changes: Iterable[Change], least: float) -> list[Change]:
    return sorted((change for change in changes if change.safety >= least), key=lambda change: -change.safety)
