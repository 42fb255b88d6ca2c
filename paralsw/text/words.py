"""Find words and phrases in a text."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

Span = tuple[int, int]
# Words, phrases and spans that must not change.
Protect = str | Iterable[str | Span] | None

_LETTERS = r"[^\W_](?:[^\W_]|[\u0300-\u036f\u00ad])*"
# Joiners keep contractions, compounds, addresses, versions and identifiers in one piece.
TOKEN = re.compile(rf"{_LETTERS}(?:(?:[-‐‑'’./@:\\=]|_+){_LETTERS})*")
_LATEX = [
    r"(?s:\\begin\{(?P<environment>\w{0,20}(?:[Vv]erbatim|listing|minted|alltt|code|comment|equation|align|math|picture)\w{0,20}\*?)\}"
    r".*?(?:\\end\{(?P=environment)\}|\Z))",
    r"\\(?:verb\*?|lstinline)(?P<delimiter>[^\w\s{\[]).{0,500}?(?P=delimiter)",
    r"(?s:\$\$.{1,2000}?\$\$|\\\[.{1,2000}?\\\]|\\\(.{1,500}?\\\))",
    r"\$[^\s\d$({][^$\n]{0,200}(?<!\s)\$(?![\w({])",
    r"\\[A-Za-z]+",
]
# What template languages fill in, and what a writer leaves for someone to fill in.
_PLACEHOLDERS = [
    r"\{(?:[^{}]|\{[^{}]{0,500}\}){1,500}\}",  # {shop name}, {{ shop }}, {% if shop %}, ${shop}
    r"\[\[[^\[\]]{1,200}\]\]|\[[^\[\]\n]{1,100}\](?![(\[:])",
    r"(?s:<%.{1,500}?%>|<\?.{1,500}?\?>|<<.{1,100}?>>|\(\([^()]{1,100}\)\)|\*\|.{1,100}?\|\*)",
    r"[%$]\([^()\n]{1,100}\)(?:[-+#\d.]{0,8}[a-z]\b)?",
    r"(?<!\w)(?P<sigil>[%@#$]{1,2})[^\W\d](?:[\w. -]{0,60}\w)?(?P=sigil)(?!\w)",
    r"(?<![\w:])[$@:%][^\W\d]\w*",
]
_NOT_PROSE = "|".join(
    [
        r"(?s:^\ufeff?[ \t]*(?P<fence>`{3,}|~{3,}).*?(?:^[ \t]*(?P=fence)|\Z))",
        r"(?s:<(?P<tag>pre|code|script|style)[ >].*?(?:</(?P=tag)>|\Z))",
        r"(?s:\A\ufeff?(?P<matter>---|\+\+\+)[ \t]*[\r\n].{0,20000}?[\r\n](?:(?P=matter)|\.\.\.))",
        *_LATEX,
        *_PLACEHOLDERS,
        r"`[^`\n]{1,500}(?:\n[^`\n]{1,500})?`",
        r"\b[\w.]{1,80}\(\)",
        r"\]\([^()\n]{0,500}\)",
        r"(?<=\])\[[^\[\]\n]{1,100}\]",
        r"^\[[^\[\]\n]{1,100}\]:.*",
        r"</?[A-Za-z|!][^<>\n]{0,500}>",
        r"&#?\w{1,10};",
        r"(?:[a-z]{2,10}://|www\.)\S+",
        r"(?<!\S)(?:--?|[#@$/.~\\])[\w/]\S*",
    ]
)
_PROSE = re.compile(rf"{_NOT_PROSE}|(?P<token>{TOKEN.pattern})", re.MULTILINE)
_PIECE = re.compile(rf"{TOKEN.pattern}|\S")
_CLITIC = re.compile(r"(?<=\w)(?:n['’]t|['’](?:s|re|ve|ll|d|m))$", re.IGNORECASE)
_JOINER_REACH = 16
_WORDS = re.compile(r"[^\W\d_]+(?:(?:[-'’]|\s+)[^\W\d_]+)*")


def is_wording(text: str) -> bool:
    """Whether `text` is a word or a run of words, rather than a number, an address or punctuation."""
    return bool(_WORDS.fullmatch(text))


def piece_spans(text: str) -> Iterator[Span]:
    """The text's words and marks of punctuation."""
    return (piece.span() for piece in _PIECE.finditer(text))


def token_spans(text: str) -> Iterator[Span]:
    """The text cut as a tagger needs it: words, marks of punctuation, and endings such as "n't" and "'s"."""
    for piece in _PIECE.finditer(text):
        clitic = _CLITIC.search(piece[0])
        yield from pairwise([piece.start(), *([piece.start() + clitic.start()] if clitic else []), piece.end()])


def plain_words(text: str) -> list[str]:
    """The words in lower case, with straight apostrophes and with "a" for "an"."""
    words = (word.lower().replace("’", "'") for word in TOKEN.findall(text))
    return ["a" if word == "an" else word for word in words]


def prose_words(text: str) -> Iterator[Span]:
    """The spans of words that may change: not code, markup, links, numbers or addresses."""
    for match in _PROSE.finditer(text):
        if match["token"] and is_wording(match["token"]):
            yield match.span()


def markup_spans(text: str) -> Iterator[Span]:
    """The spans of code, markup, placeholders and addresses."""
    return (match.span() for match in _PROSE.finditer(text) if not match["token"])


def find_phrase(text: str, phrase: str, *, ignore_case: bool = False) -> list[Span]:
    """Every occurrence of `phrase` as whole words, however the spaces between them are written."""
    if not phrase.strip():
        return []
    body = r"[*_]*\s+[*_]*".join(re.sub("['’]", "['’]", re.escape(word)) for word in phrase.split())
    matches = re.finditer(body, text, re.IGNORECASE if ignore_case else 0)
    return [match.span() for match in matches if not any(_is_inside_word(text, edge) for edge in match.span())]


def _is_inside_word(text: str, offset: int) -> bool:
    near = TOKEN.finditer(text, max(0, offset - _JOINER_REACH), offset + _JOINER_REACH)
    return any(token.start() < offset < _stem_end(token) for token in near)


def _stem_end(token: re.Match[str]) -> int:
    # "dog" is a whole word in "dog's".
    return token.end() - 2 if token[0].lower().endswith(("'s", "’s")) else token.end()


def protect_list(protect: Protect) -> list[str | Span]:
    if protect is None:  # an array, as in a DataFrame's cell, has no truth value
        return []
    return [protect] if isinstance(protect, str) else list(protect)


def protected_offsets(text: str, protect: Protect) -> set[int]:
    """The offsets covered by the words, phrases and (start, end) spans in `protect`."""
    offsets: set[int] = set()
    for entry in protect_list(protect):
        if isinstance(entry, int):
            raise TypeError("protect takes a list of phrases and (start, end) spans, such as [(2, 5)].")
        if not isinstance(entry, str) and (len(entry) != 2 or any(isinstance(edge, str) for edge in entry)):
            raise TypeError(
                f"protect takes phrases and (start, end) spans, got {entry!r}. To protect other words in each text, "
                'pass dicts: [{"text": first, "protect": ["roads"]}, {"text": second, "protect": ["region"]}].'
            )
        spans = find_phrase(text, entry, ignore_case=True) if isinstance(entry, str) else [check_span(text, *entry)]
        for start, end in spans:
            offsets.update(range(start, end))
    return offsets


def check_span(text: str, start: object, end: object) -> Span:
    try:
        span = (start.__index__(), end.__index__())  # type: ignore[attr-defined]
    except AttributeError:
        raise ValueError(f"start and end must both be whole numbers, got start={start!r}, end={end!r}.") from None
    if not 0 <= span[0] < span[1] <= len(text):
        raise ValueError(f"Bad offsets start={start}, end={end}: need 0 <= start < end <= {len(text)}.")
    return span


def locate_target(text: str, target: str | None, start: int | None, end: int | None) -> Span:
    """The span that a caller means by a target word, by offsets, or by both."""
    if target is not None and not isinstance(target, str):
        raise TypeError(f"target must be a string, got {type(target).__name__}.")
    if start is None and end is None:
        return _only_occurrence(text, target or "")
    if end is None and target is not None and isinstance(start, int):
        end = start + len(target)
    start, end = check_span(text, start, end)
    chosen = text[start:end]
    if target is not None and chosen.lower().split() != target.lower().split():
        raise ValueError(f"Bad offsets start={start}, end={end}: they hold {chosen!r}, not the target {target!r}.")
    # The verb of "didn't" is a word to the benchmarks.
    edges = [start] if end == len(text) or text.startswith(("n't", "n’t"), end) else [start, end]
    cuts_a_word = any(offset and text[offset - 1 : offset + 1].isalnum() for offset in edges)
    if cuts_a_word or chosen != chosen.strip():
        raise ValueError(f"Bad offsets start={start}, end={end}: {chosen[:40]!r} is not a whole word or phrase.")
    return start, end


def _only_occurrence(text: str, target: str) -> Span:
    spans = find_phrase(text, target) or find_phrase(text, target, ignore_case=True)
    if not spans:
        raise ValueError(f"The target {target!r} does not occur in the text as a whole word.")
    if len(spans) > 1:
        choices = " or ".join(f"start={start}, end={end}" for start, end in spans[:4])
        raise ValueError(f"The target {target!r} occurs {len(spans)} times; name one by its offsets: {choices}.")
    return spans[0]
