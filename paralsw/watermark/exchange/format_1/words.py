"""Which words are tested, and what the models see of each.

Every rule gives the same answer whichever table word stands at a tested place, and no test sees another tested word.
So embedding cannot change which places are sites.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from ....resources import DATA
from ..chunks import CHUNK, barred_words, follows_article, pinned_lines, runs

TABLE_FILE = DATA / "exchange-1.tsv.gz"
TABLE_SHA256 = "c33be304e3888a9f28287c7a4e5ba2dbc0dea33953746f13ffc89cbf79f278f4"

_SPACING = 2  # chunks after a tested word that hold no table word
_LEFT_CHUNKS, _RIGHT_CHUNKS, _PREFIX_CHUNKS = 14, 8, 8
_CHUNK_CHARACTERS = 30
_WORD = re.compile(r"""["'“”‘’(*_]*([a-z]+)[*_]*((?:[,.;:!?"'“”‘’)…][*_]*)*)""")
_NOT_PROSE = re.compile(
    "|".join(
        [
            r"(`{3,}|~{3,})(?:.*?\1|.*)",
            r"<(pre|code|script|style)[ >](?:.*?</\2>|.*)",
            r"\A--- .{0,2000}? ---",
            r"`[^`]{1,500}`",
            r"</?[A-Za-z!][^<>]{0,500}>",
            r"\]\([^()]{0,500}\)",
            r"\[[^\[\]]{0,200}\](?!\()",
            r"\{[^{}]{0,500}\}",
            r"\$\$[^$]{0,500}\$\$",
        ]
    )
)
_SENTENCE_END = re.compile(r"""[.!?]["')]*$""")
_PLAIN = str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'", "_": None, "*": None})


@dataclass(frozen=True)
class Entry:
    article: str
    rivals: tuple[str, ...]


@cache
def table() -> dict[str, Entry]:
    """For each form, its indefinite article and the forms that may replace it."""
    rows = (line.split("\t") for line in pinned_lines(TABLE_FILE, TABLE_SHA256))
    return {form: Entry(article, tuple(rivals.split())) for form, article, rivals in rows}


@dataclass(frozen=True)
class Place:
    """A tested word. `around` is its surroundings, cut at each tested word; this one follows piece number `gap`."""

    start: int
    word: str
    prefix: str
    around: tuple[str, ...]
    gap: int
    after_article: bool
    barred: frozenset[str]

    def rivals(self, word: str) -> list[str]:
        """The forms that could replace `word` here, in alphabetical order."""
        entries = table()
        fitting = (
            r for r in entries[word].rivals if not self.after_article or entries[r].article == entries[word].article
        )
        return [rival for rival in fitting if rival not in self.barred]


def find_places(text: str, protect: Sequence[str] = ()) -> Iterator[Place]:
    spans = list(CHUNK.finditer(text))
    chunks = [unicodedata.normalize("NFC", span[0]) for span in spans]
    tested = _tested_words(chunks)
    phrases = [runs([phrase]) for phrase in protect]
    for index, match in tested.items():
        barred = barred_words(chunks, tested, index, phrases, table())
        if match[1] in barred:
            continue
        first = max(0, index - _LEFT_CHUNKS)
        around, gap = [""], 0
        for other in range(first, min(len(chunks), index + _RIGHT_CHUNKS + 1)):
            if other in tested:
                gap += other < index
                around.append(tested[other][2][:_CHUNK_CHARACTERS].translate(_PLAIN))
            elif shown := _shown(chunks[other]):
                around[-1] += " " + shown
        prefix = around[gap].split(" ")[1:][-_PREFIX_CHUNKS:]
        ends = [at + 1 for at, chunk in enumerate(prefix) if _SENTENCE_END.search(chunk)]
        yield Place(
            start=spans[index].start() + match.start(1),
            word=match[1],
            prefix=" ".join(prefix[max(ends, default=0) :]),
            around=tuple(around),
            gap=gap,
            after_article=follows_article(chunks, index),
            barred=barred,
        )


def _shown(chunk: str) -> str:
    return chunk[:_CHUNK_CHARACTERS].translate(_PLAIN)


def _tested_words(chunks: list[str]) -> dict[int, re.Match[str]]:
    entries = table()
    matches = {i: match for i, chunk in enumerate(chunks) if (match := _WORD.fullmatch(chunk)) and match[1] in entries}
    # Markup is looked for with table words cut to one letter, so that a longer word cannot push it past a limit.
    neutral = [chunk.replace(matches[i][1], "x") if i in matches else chunk for i, chunk in enumerate(chunks)]
    line, position, index = " ".join(neutral), 0, 0
    for markup in _NOT_PROSE.finditer(line):
        index += line.count(" ", position, markup.start())
        position = markup.start()
        for inside in range(index, index + markup[0].count(" ") + 1):
            matches.pop(inside, None)
    return {i: match for i, match in matches.items() if not any(i + step + 1 in matches for step in range(_SPACING))}
