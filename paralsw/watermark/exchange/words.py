"""Which words are tested, and what the models see of each.

Every rule gives the same answer whichever table word stands at a tested place, and no test sees another tested word.
So embedding cannot change which places are sites.
"""

import hashlib
import re
import unicodedata
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from ...resources import DATA, read_lines

TABLE_FILE = DATA / "exchange-1.tsv.gz"
TABLE_SHA256 = "c33be304e3888a9f28287c7a4e5ba2dbc0dea33953746f13ffc89cbf79f278f4"

_SPACING = 2  # chunks after a tested word that hold no table word
_LEFT_CHUNKS, _RIGHT_CHUNKS, _PREFIX_CHUNKS = 14, 8, 8
_CHUNK_CHARACTERS = 30
# Characters are listed, because \s and \w follow the Unicode version.
_CHUNK = re.compile(r"[^ \t\n\r\f\v\x85\xa0\u2000-\u200a\u2028\u2029\u202f\u3000\ufeff]+")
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
_RUN = re.compile(r"[A-Za-z0-9\xc0-\u024f]+")
_SENTENCE_END = re.compile(r"""[.!?]["')]*$""")
_PLAIN = str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'", "_": None, "*": None})


@dataclass(frozen=True)
class Entry:
    article: str
    rivals: tuple[str, ...]


@cache
def table() -> dict[str, Entry]:
    """For each form, its indefinite article and the forms that may replace it."""
    lines = read_lines(TABLE_FILE)
    if hashlib.sha256("\n".join(lines).encode("utf-8")).hexdigest() != TABLE_SHA256:
        raise OSError(f"{TABLE_FILE} is not the table of format 1; reinstall paralsw.")
    rows = (line.split("\t") for line in lines)
    return {form: Entry(article, tuple(rivals.split())) for form, article, rivals in rows}


@dataclass(frozen=True)
class Place:
    """A tested word. `around` is its surroundings, cut at each tested word; this one follows piece number `gap`."""

    start: int
    word: str
    words_before: int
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


def count_words(text: str) -> int:
    return sum(1 for _ in _CHUNK.finditer(text))


def _runs(chunks: Sequence[str]) -> list[str]:
    return [run.lower() for chunk in chunks for run in _RUN.findall(chunk)]


def find_places(text: str, protect: Sequence[str] = ()) -> Iterator[Place]:
    spans = list(_CHUNK.finditer(text))
    chunks = [unicodedata.normalize("NFC", span[0]) for span in spans]
    tested = _tested_words(chunks)
    phrases = [_runs([phrase]) for phrase in protect]
    for index, match in tested.items():
        barred = _barred(chunks, tested, index, phrases)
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
            words_before=index,
            prefix=" ".join(prefix[max(ends, default=0) :]),
            around=tuple(around),
            gap=gap,
            after_article=_runs(chunks[max(0, index - _SPACING) : index])[-1:] in (["a"], ["an"]),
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


def _barred(chunks: list[str], tested: Container[int], index: int, phrases: list[list[str]]) -> frozenset[str]:
    """The words that would be part of a protected phrase at this place. They are neither replaced nor written."""

    def words(start: int, stop: int) -> list[str | None]:
        indices = range(max(0, start), min(len(chunks), stop))
        return [run for other in indices for run in ([None] if other in tested else _runs([chunks[other]]))]

    def match(found: list[str | None], wanted: list[str]) -> bool:
        # Another tested word may yet change, so it stands for any word in the table.
        pairs = zip(found, wanted, strict=False)
        return len(found) >= len(wanted) and all(b in table() if a is None else a == b for a, b in pairs)

    barred = set()
    for phrase in phrases:
        before, after = words(index - 2 * len(phrase), index)[::-1], words(index + 1, index + 2 * len(phrase))
        barred |= {
            w for at, w in enumerate(phrase) if match(before, phrase[:at][::-1]) and match(after, phrase[at + 1 :])
        }
    return frozenset(barred)
