"""Text that a file holds besides its prose, such as comments and metadata, and where it repeats the prose."""

import html
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple

from ..text.edits import Edit, edited_span
from ..text.words import Span

# Words in a row. Fewer than the longer run are shared by chance, unless they are all that an extra text says.
_SHORTEST_REPEAT, _SHORTEST_PARTIAL_REPEAT = 4, 6
_MOST_PLACES_TRIED = 8
_WORD = re.compile("[A-Za-z0-9]+")  # other letters may be escaped in extra text
_TAG = r"(?:<|&lt;|\\u003[cC])(?:\\?/)?[A-Za-z][^<>\n]{0,200}?(?:>|&gt;|\\u003[eE])"
_ESCAPE = r"\\u[0-9a-fA-F]{4}|\\[^u]"
_MARKUP = re.compile(rf"{_TAG}|{_ESCAPE}|&#?\w{{1,32}};")
_CUT = re.compile(r"\s*(?:\.\.\.|…|\[|[\"']|\Z)")


class ExtraText(NamedTuple):
    """One piece of extra text, as the file spells it. It can be edited if it has a `start` in the source."""

    kind: str  # as in "the comments of a.html"
    text: str
    start: int | None = None
    escape: Callable[[str], str] = str

    @property
    def readable(self) -> str:
        return _MARKUP.sub(lambda markup: _shown(markup[0]), self.text)


def _shown(markup: str) -> str:
    if re.fullmatch(r"\\u(?![dD][89a-fA-F]|00[01])\w{4}", markup):
        return chr(int(markup[2:], 16))
    if re.fullmatch(r"\\[\"'/]", markup):
        return markup[1]
    return html.unescape(markup) if re.fullmatch(r"&#?\w+;", markup) else " "


class Repeat(NamedTuple):
    """A passage that an extra text repeats: the spans of its words in the prose, and in the extra text."""

    extra: ExtraText
    words: list[Span]
    extra_words: list[Span]

    @property
    def span(self) -> Span:
        return self.words[0][0], self.words[-1][1]

    def mirrored(self, text: str, edits: Sequence[Edit]) -> Iterator[Edit]:
        """Yield edits of the source that make the extra text follow `edits`, which are to `text` and in order."""
        start, end = self.span
        near = edits[
            bisect_right(edits, start, key=itemgetter("end")) : bisect_left(edits, end, key=itemgetter("start"))
        ]
        groups: list[tuple[int, int, list[Edit]]] = []  # the edits that touch the words from first to last
        for edit in near:
            first = bisect_right(self.words, edit["start"], key=lambda word: word[1])
            last = bisect_left(self.words, edit["end"], key=lambda word: word[0]) - 1
            if groups and first <= groups[-1][1]:
                groups[-1] = (groups[-1][0], last, [*groups[-1][2], edit])
            elif first <= last:
                groups.append((first, last, [edit]))
        origin = self.extra.start or 0
        for first, last, own in groups:
            low, high = min(self.words[first][0], own[0]["start"]), max(self.words[last][1], own[-1]["end"])
            new = self.extra.escape(" ".join(edited_span(text, low, high, own).split()))
            start, end = self.extra_words[first][0], self.extra_words[last][1]
            yield Edit(start=origin + start, end=origin + end, old=self.extra.text[start:end], new=new)


def find_repeats(text: str, extras: Iterable[ExtraText]) -> Iterator[Repeat]:
    """Find the passages of `text` that extra texts repeat. Where `text` has one twice, the longer match counts."""
    bare = [(extra, _MARKUP.sub(lambda markup: " " * len(markup[0]), extra.text)) for extra in extras]
    wanted = {hash(run) for _, own in bare for run in _runs(_WORD.findall(own))}
    if not wanted:
        return
    words, places = _WORD.findall(text), defaultdict[int, list[int]](list)
    for number, run in enumerate(map(hash, _runs(words))):
        if run in wanted and len(places[run]) < _MOST_PLACES_TRIED:
            places[run].append(number)
    if not places:
        return
    spans = [word.span() for word in _WORD.finditer(text)]
    for extra, plain in bare:
        own, own_spans = _WORD.findall(plain), [word.span() for word in _WORD.finditer(plain)]
        for at, place, length in _matches(own, words, places):
            if at + length < len(own) and place + length < len(words):
                start, end = own_spans[at + length]  # a description may be cut in mid-word
                is_cut = extra.text[start - 1] == " " and _CUT.match(plain, end)
                length += bool(is_cut and words[place + length].startswith(own[at + length]))
            repeats = own_spans[at : at + length]
            if 2 * len(extra.text[repeats[0][0] : repeats[-1][1]].split()) > length:  # or it is part of an address
                yield Repeat(extra, spans[place : place + length], repeats)


def _runs(words: list[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(words[shift:] for shift in range(_SHORTEST_REPEAT)), strict=False)


def _matches(own: list[str], words: list[str], places: dict[int, list[int]]) -> Iterator[tuple[int, int, int]]:
    """Where each run of shared words starts in `own` and in `words`, and its length."""
    done = 0
    for at, run in enumerate(_runs(own)):
        if at < done or hash(run) not in places:
            continue
        found = [_widened(own, at, words, place, done) for place in places[hash(run)]]
        first, place, length = max(found, key=lambda match: match[2])
        if length >= min(len(own), _SHORTEST_PARTIAL_REPEAT):
            yield first, place, length
            done = first + length


def _widened(own: list[str], at: int, words: list[str], place: int, floor: int) -> tuple[int, int, int]:
    while at > floor and place and own[at - 1] == words[place - 1]:
        at, place = at - 1, place - 1
    length = 0
    while at + length < len(own) and place + length < len(words) and own[at + length] == words[place + length]:
        length += 1
    return at, place, length
