"""Rules from the substituter: its best substitutes for each content word."""

from collections.abc import Iterator
from functools import cache

from ..batching import batches
from ..resources import DATA, read_lines
from ..substitution.rankers import FittedRanker
from ..substitution.substituter import Substituter, Target
from ..text.inflection import all_lemmas
from ..text.lexicon import PARTS_OF_SPEECH, has_lemma
from .rules import Rule, replacement
from .sentences import Sentence, Token

_CONTENT_TAGS = ("NN", "VV", "AJ", "AV0")
_WORDS_PER_BATCH = 4
_PER_WORD = 3


@cache
def exchangeable_forms() -> dict[str, list[str]]:
    """Pairs that can stand for each other in most sentences. The ranker knows the context, and they the risk."""
    rows = (line.split("\t") for line in read_lines(DATA / "exchange-1.tsv.gz"))
    return {form: rivals.split() for form, _, rivals in rows}


def confidence(word: str, substitute: str, acceptance: float) -> float:
    """`acceptance` is the ranker's score: the chance that a reader accepts the substitute."""
    if substitute in exchangeable_forms().get(word, ()):
        return min(0.97, 0.7 + 0.4 * acceptance)
    return min(0.9, 0.35 + 0.65 * acceptance)


class WordRules:
    def __init__(self, substituter: Substituter):
        if not isinstance(substituter.stages[-1].ranker, FittedRanker):
            raise ValueError("Rules need a preset whose scores are probabilities: use fast or default.")
        self.substituter = substituter

    def __call__(self, sentence: Sentence) -> Iterator[list[Rule]]:
        for tokens in batches(targets(sentence), _WORDS_PER_BATCH):
            rankings = self.substituter([Target(sentence.text, token.start, token.end) for token in tokens])
            rules = []
            for token, ranking in zip(tokens, rankings, strict=True):
                forms = [(candidate.form.lower(), score) for candidate, score in ranking]
                rated = sorted(((confidence(token.word, form, score), form) for form, score in forms), reverse=True)
                rules += [replacement(sentence, token.start, token.end, new, p) for p, new in rated[:_PER_WORD]]
            yield rules


def targets(sentence: Sentence) -> Iterator[Token]:
    """The content words that can change alone."""
    tokens = sentence.tokens
    for index, token in enumerate(tokens):
        neighbours = tokens[max(0, index - 1) : index + 2]
        pairs = zip(neighbours, neighbours[1:], strict=False)
        if (
            token.tag.startswith(_CONTENT_TAGS)
            and not token.fixed
            and token.text.isalpha()
            and not any(_is_term(first, second) for first, second in pairs)
        ):
            yield token


def _is_term(first: Token, second: Token) -> bool:
    """Whether the lexicon lists the two words as one expression: "stop sign", "give up"."""
    terms = [f"{one} {other}" for one in all_lemmas(first.word) for other in all_lemmas(second.word)]
    return any(has_lemma(term, pos) for term in terms for pos in PARTS_OF_SPEECH)
