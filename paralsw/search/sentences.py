"""Cut a text into tagged sentences, and mark the words that no rule may change."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from sentencex import get_sentence_boundaries

from ..text.quotations import quoted_spans
from ..text.tagging import analyse, tagger
from ..text.words import TOKEN, Span, prose_words, protected_offsets

MAX_TEXT_CHARACTERS = 20_000
MAX_SENTENCE_CHARACTERS = 800

NEGATIONS = frozenset("cannot neither never no nobody none nor not nothing nowhere without".split())
NUMBER_WORDS = frozenset(
    """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred hundreds thousand thousands
    million millions billion billions trillion dozen dozens half quarter twice percent first second third fourth fifth
    sixth seventh eighth ninth tenth
    """.split()
)
# Blank lines, and the marks and line ends of Markdown blocks. Other line ends are only wrapping.
_BLOCK_BREAK = re.compile(
    r"\n[^\S\n]*\n|^[ \t\ufeff]*(?:(?:[-*+]|\d{1,3}[.)]) +|#{1,6} +(?P<heading>.*)|\||```|~~~)", re.MULTILINE
)
_PIECE = re.compile(rf"{TOKEN.pattern}|\S")
_CLITIC = re.compile(r"(?<=\w)(?:n['’]t|['’](?:s|re|ve|ll|d|m))$", re.IGNORECASE)
_OPEN_CLASSES = ("NN", "NP", "AJ", "UNC", "ZZ")


@dataclass(frozen=True)
class Token:
    """`tag` is from the British National Corpus's set. A `fixed` token may move, but never change or go."""

    text: str
    start: int
    end: int
    tag: str
    fixed: bool

    @property
    def word(self) -> str:
        return self.text.lower().replace("’", "'")


@dataclass(frozen=True)
class Sentence:
    """`offset` is its place in the whole text; all other offsets are into `text`.

    `capital` says why it starts with one: "position", "name", or "unsure".
    """

    text: str
    offset: int
    tokens: tuple[Token, ...]
    protected: tuple[Span, ...]
    capital: str

    def tokens_in(self, start: int, end: int) -> list[Token]:
        return [token for token in self.tokens if token.start < end and start < token.end]


def states_a_fact(word: str) -> bool:
    """Whether the lower-case word is a negation or a number."""
    return (
        word in NEGATIONS
        or word.endswith(("n't", "n’t"))
        or not NUMBER_WORDS.isdisjoint(word.split("-"))
        or any(map(str.isdigit, word))
    )


def sentence_spans(text: str) -> list[Span]:
    """The sentences that hold prose, without the space around them. Text past the limits is refused."""
    if len(text) > MAX_TEXT_CHARACTERS:
        raise ValueError(
            f"The text has {len(text):,} characters, and the limit is {MAX_TEXT_CHARACTERS:,}: pass it in parts."
        )
    word_starts = {start for start, _ in prose_words(text)}
    spans = [span for span in _all_spans(text) if not word_starts.isdisjoint(range(*span))]
    for start, end in spans:
        if end - start > MAX_SENTENCE_CHARACTERS:
            raise ValueError(
                f"The sentence at offset {start} has {end - start:,} characters; "
                f"the limit is {MAX_SENTENCE_CHARACTERS}."
            )
    return spans


def _all_spans(text: str) -> Iterator[Span]:
    cuts = [0]
    for mark in _BLOCK_BREAK.finditer(text):
        cuts += [mark.start(), *(mark.span("heading") if mark["heading"] else [mark.end()])]
    for start, end in pairwise([*cuts, len(text)]):
        block = re.sub(r"[\s\ufeff]", " ", text[start:end])
        for found in get_sentence_boundaries("en", block):
            piece = block[found["start_index"] : found["end_index"]]
            first = start + found["start_index"]
            if piece.strip():
                yield first + len(piece) - len(piece.lstrip()), first + len(piece.rstrip())


def read_sentences(text: str, protect: str | Iterable[str | Span] | None = None) -> list[Sentence]:
    spans = sentence_spans(text)
    protected = protected_offsets(text, protect)
    prose = {offset for span in prose_words(text) for offset in range(*span)}
    # Quoted words are someone else's, or a title, unless they are all that the caller gave.
    for start, end in quoted_spans(text, closed_only=True):
        if text[start:end] != text.strip():
            prose.difference_update(range(start, end))
    return [_read(text[start:end], start, prose, protected) for start, end in spans]


def token_spans(text: str) -> Iterator[Span]:
    for piece in _PIECE.finditer(text):
        clitic = _CLITIC.search(piece[0])
        yield from pairwise([piece.start(), *([piece.start() + clitic.start()] if clitic else []), piece.end()])


def _read(text: str, offset: int, prose: set[int], protected: set[int]) -> Sentence:
    """`prose` and `protected` are offsets into the whole text."""
    spans = list(token_spans(text))
    # The tagger's time grows quadratically with a word's length, and it knows few words in capitals.
    words = [_unshouted(text, start, end)[:30].replace("’", "'") for start, end in spans]
    tags = tagger().tag_sent(words, taglevel=0)
    opening = next(index for index, word in enumerate(words) if word[0].isalnum())
    capital = _reason_for_capital(text, spans[opening], tags[opening:])
    tokens = []
    for index, ((start, end), word, tag) in enumerate(zip(spans, words, tags, strict=True)):
        is_name = capital != "position" if index == opening else word != "I" and not word.islower()
        fixed = (
            not protected.isdisjoint(range(offset + start, offset + end))
            or (word != "," and (offset + start not in prose or is_name or states_a_fact(word.lower())))
            or bool(re.match(r"n['’]t", text[end:], re.IGNORECASE))
        )
        tokens.append(Token(text[start:end], start, end, tag, fixed))
    covered = "".join("x" if offset + at in protected else " " for at in range(len(text)))
    return Sentence(text, offset, tuple(tokens), tuple(run.span() for run in re.finditer("x+", covered)), capital)


def _unshouted(text: str, start: int, end: int) -> str:
    """The word in lower case if its capitals are only emphasis, and as it is if it may be an acronym."""
    word = text[start:end]
    if len(word) > 1 and word.isupper():
        left, right = text[:start].rstrip(), text[end:]
        if text.isupper() or (len(word) > 4 and analyse(left, word, right).is_content):
            return word.lower()
    return word


def _reason_for_capital(text: str, span: Span, tags: list[str]) -> str:
    word = _unshouted(text, *span)
    if word.islower():  # "de Gaulle"
        return "unsure" if re.match(r" [A-Z][a-z]", text[span[1] :]) else "position"
    if word == "I" or word[1:] != word[1:].lower() or tags[0] == "NP0":
        return "name"
    if not tags[0].startswith(_OPEN_CLASSES):
        return "position"
    # A bare singular subject is as often a name ("Apple said") as not ("Revenue fell").
    bare_subject = tags[0] in ("NN0", "NN1") and "".join(tags[1:2]).startswith(("V", "POS", "PUN", "CJC"))
    return "position" if analyse("", word, text[span[1] :]).is_content and not bare_subject else "unsure"
