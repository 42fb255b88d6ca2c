"""Rules from patterns over words and tags. `pattern_table.py` holds the patterns and gives their notation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import accumulate

from ..text.inflection import inflect, lemmas_of
from ..text.surface import match_case
from ..text.words import Span
from .pattern_table import CLASSES, PATTERNS
from .rules import Rule
from .sentences import Sentence

_ELEMENT = re.compile(r"\{\d*,\d*\}|\w+:\(|!\(|@\w+|[A-Z][A-Z0-9.]*|[a-z][a-z']*|'[a-z]+|\\.|\S")
_PLAIN_CHARACTERS = str.maketrans("<>/“”", '###""')
_SYMBOLS = {
    "(": "(?:",
    "!(": "(?!",
    "[": "(?P<core>",
    "]": ")",
    "_": r"(?:<[^<>]*>)",
    "~": r"(?:<[\w$%'][^<>]*>)",
    "#": r"(?:<[12]\d{3}/\w*>)",
    ",": r"(?:<,/\w*>)",
}


@dataclass(frozen=True)
class Pattern:
    confidence: float
    matcher: re.Pattern[str]
    templates: tuple[str, ...]


def _translate(element: str) -> str:
    if element in _SYMBOLS:
        return _SYMBOLS[element]
    if element.startswith("@"):
        return f"(?:{_regex(CLASSES[element[1:]])})"
    if element.endswith(":("):
        return f"(?P<{element[:-2]}>"
    if element[0].isupper():
        return rf"(?:<[^<>/]*/{element}\w*>)"
    if element[0].islower() or element[0] in "'\\":
        return rf"(?:<{element}/\w*>)"
    return element


def _regex(pattern: str) -> str:
    return "".join(map(_translate, _ELEMENT.findall(pattern)))


@cache
def read_patterns(table: str = PATTERNS) -> list[Pattern]:
    patterns = []
    for entry in re.split(r"\n(?=\S)", re.sub(r"(?m)^#.*\n", "", table).strip()):
        head, templates = " ".join(entry.split()).split(" => ")
        confidence, pattern = head.split(" ", 1)
        # The look-ahead lets matches overlap.
        matcher = re.compile(f"(?={_regex(pattern)})")
        patterns.append(Pattern(float(confidence), matcher, tuple(templates.split(" / "))))
    return patterns


def pattern_rules(sentence: Sentence, table: str = PATTERNS) -> Iterator[list[Rule]]:
    tokens = sentence.tokens
    cells = [f"<{token.word.translate(_PLAIN_CHARACTERS)}/{token.tag}>" for token in tokens]
    index_at = {offset: index for index, offset in enumerate(accumulate(map(len, cells), initial=0))}
    rules = []
    for pattern in read_patterns(table):
        for match in pattern.matcher.finditer("".join(cells)):
            spans = {
                name: (tokens[index_at[match.start(name)]].start, tokens[index_at[match.end(name)] - 1].end)
                for name, text in match.groupdict().items()
                if text
            }
            for template in pattern.templates:
                parts = list(_parts(template, spans, sentence))
                if all(parts):
                    rules.append(Rule(*spans["core"], tuple(parts), pattern.confidence))
    yield rules


def _parts(template: str, spans: dict[str, Span], sentence: Sentence) -> Iterator[str | Span]:
    spaces_punctuation = re.search(r"\w [,.](?: |$)", sentence.text)
    for index, piece in enumerate(re.split(r"\{([\w:]+)\}", template)):
        name, _, tag = piece.partition(":")
        if index % 2:
            yield _inflected(sentence.text[slice(*spans[name])], tag) if tag else spans[name]
        elif piece:
            piece = piece.replace(",", " ,") if spaces_punctuation else piece
            yield piece.upper() if sentence.text.isupper() else re.sub(r"\bI\b", sentence.first_person, piece)


def _inflected(verb: str, tag: str) -> str:
    """Empty where there is no such form."""
    lemmas = lemmas_of(verb.lower(), "VERB")
    return match_case((inflect(lemmas[0], "VERB", tag) or "") if lemmas else "", verb)
