"""Cut a text into tagged sentences, and mark the words that no rule may change."""

import re
from dataclasses import dataclass, field
from itertools import takewhile

from ..editing.locks import locked_spans
from ..editing.rules import EditingRules
from ..text.quotations import quoted_spans
from ..text.sentences import find_sentences
from ..text.tagging import analyse, tagger
from ..text.words import Protect, Span, prose_words, protected_offsets, token_spans

MAX_TEXT_CHARACTERS = 20_000
MAX_SENTENCE_CHARACTERS = 800

_OPEN_CLASSES = ("NN", "NP", "AJ", "UNC", "ZZ")
_ORDERS = frozenset("add book find get give play put rate reserve search show tell watch".split())
# Numbers, dates, abbreviations and names, whose commas, dots and spaces are no place to cut.
_UNITS = re.compile(
    r"\d+(?:,\d+)+|\b[A-Z][a-z]+\.? \d\d?(?:st|nd|rd|th)?, \d{4}\b|\b(?:(?:[A-Za-z]\.){2,}|(?:Inc|Ltd|Co|Corp|etc)\.)"
    r"|(?<=[\w,] )[A-Z][a-z]+(?: [A-Z][a-z]+)+"
)
_FINITE_VERB, _JOINT = re.compile("V.[DZ]|V[BDH]B|VM0"), re.compile("CJ[ST]|DTQ|PNQ|AVQ")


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
    whole_text: str = field(repr=False)  # its spelling and its terms decide what a rule may write
    rules: EditingRules = field(compare=False, repr=False)

    @property
    def first_person(self) -> str:
        """The word "I" as this writer would type it."""
        is_casual = self.whole_text.lstrip()[:1].islower() and not re.search(r"\bI\b", self.whole_text)
        return "i" if is_casual or re.search(r"\bi\b(?!\.)", self.whole_text) else "I"

    def tokens_in(self, start: int, end: int) -> list[Token]:
        return [token for token in self.tokens if token.start < end and start < token.end]

    def suits(self, start: int, end: int, new: str) -> bool:
        return self.rules.suits(self.offset + start, self.offset + end, new)


def sentence_spans(text: str) -> list[Span]:
    """The sentences that hold prose, without the space around them. Text past the limits is refused."""
    if len(text) > MAX_TEXT_CHARACTERS:
        raise ValueError(
            f"The text has {len(text):,} characters, and the limit is {MAX_TEXT_CHARACTERS:,}: pass it in parts."
        )
    word_starts = {start for start, _ in prose_words(text)}
    spans = [span for span in find_sentences(text) if not word_starts.isdisjoint(range(*span))]
    for start, end in spans:
        if end - start > MAX_SENTENCE_CHARACTERS:
            raise ValueError(
                f"The sentence at offset {start} has {end - start:,} characters; "
                f"the limit is {MAX_SENTENCE_CHARACTERS}."
            )
    return spans


def read_sentences(text: str, protect: Protect = None) -> list[Sentence]:
    spans = sentence_spans(text)
    # Quoted words are someone else's, or a title, unless they are all that the caller gave.
    is_one_quotation = any(text[start:end] == text.strip() and text[start] != ">" for start, end in quoted_spans(text))
    rules = EditingRules(text, protect, edit_quotations=is_one_quotation)
    units = [found.span() for found in _UNITS.finditer(text)]
    quoted = [] if is_one_quotation else [_commas_within(text, *span) for span in quoted_spans(text)]
    # These may move, but only whole.
    protected = protected_offsets(text, [*rules.protect, *locked_spans(text), *units, *filter(None, quoted)])
    return [_read(text[start:end], start, rules, protected) for start, end in spans]


def _commas_within(text: str, start: int, end: int) -> Span | None:
    """A quotation's words if they hold a comma. One that only closes it belongs to the sentence."""
    found = re.search(r"\w.*,.*\w", text[start:end], re.DOTALL) if end - start <= MAX_SENTENCE_CHARACTERS else None
    return (start + found.start(), start + found.end()) if found else None


def _read(text: str, offset: int, rules: EditingRules, protected: set[int]) -> Sentence:
    """`rules` and `protected` are those of the whole text."""
    spans = list(token_spans(text))
    # The tagger's time grows quadratically with a word's length, and it knows few words in capitals.
    words = [_unshouted(text, start, end)[:30].replace("’", "'") for start, end in spans]
    tags = tagger().tag_sent(words, taglevel=0)
    opening = next(index for index, word in enumerate(words) if word[0].isalnum())
    # "Play Adele" opens with a verb, and "Play Store is down" with a name.
    own_tags = [tag for (start, _), tag in zip(spans, tags, strict=True) if offset + start not in protected]
    is_order = (
        words[opening].lower() in _ORDERS
        and offset + spans[opening][0] not in protected
        and not any(map(_FINITE_VERB.match, takewhile(lambda tag: not _JOINT.match(tag), own_tags[opening + 1 :])))
        and len(spans) > opening + 1
        and words[opening + 1][0].isalnum()
    )
    capital = "position" if is_order else _reason_for_capital(text, spans[opening], tags[opening:])
    tokens = []
    for index, ((start, end), word, tag) in enumerate(zip(spans, words, tags, strict=True)):
        if is_order and index == opening:
            fixed = not rules.is_prose(offset + start, offset + end)
        elif own := rules.numbers(offset + start, offset + end):  # the two halves of "it's" are judged as one word
            fixed = rules.is_fixed(rules.starts[own[0]], rules.ends[own[0]]) or (
                index == opening and capital != "position"
            )
        else:
            fixed = word != "," or offset + start in protected
        tokens.append(Token(text[start:end], start, end, tag, fixed))
    covered = "".join("x" if offset + at in protected else " " for at in range(len(text)))
    runs = tuple(run.span() for run in re.finditer("x+", covered))
    return Sentence(text, offset, tuple(tokens), runs, capital, rules.text, rules)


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
