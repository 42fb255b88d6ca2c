"""Rules from the substituter: its best substitutes for each content word."""

import math
from collections.abc import Iterator

from ..batching import batches
from ..editing.swaps import shipped_swaps
from ..models.checkpoints import Checkpoint
from ..substitution.rankers import FittedRanker
from ..substitution.substituter import Ranking, Substituter, Target
from ..substitution.thesaurus import links
from ..text.inflection import all_lemmas, lemmas_of
from ..text.lexicon import PARTS_OF_SPEECH, has_lemma
from ..text.phrasal import particle_of
from ..text.surface import replace_word
from .criteria import collapse
from .fluency import LogPerplexity
from .rules import Rule, replacement
from .sentences import Sentence, Token

_CONTENT_TAGS = ("NN", "VV", "AJ", "AV0")
_WORDS_PER_BATCH = 4
_PER_WORD = 3
_LEAST_LOG_ODDS = -0.8
_MOST_CONFIDENCE = 0.99
# A wrong collocation shows within a few tokens.
_LOOK_AHEAD = 3
# Log-odds for each nat of added loss. A substitute that is only the commoner word earns little.
_LOSS_WEIGHT, _LEAST_LOSS = 0.8, -1.5
# Plain words, then extreme ones that would overstate them. The models take them for synonyms.
_DEGREES = """
small,little tiny,minuscule,minute
big,large huge,enormous,massive,giant,gigantic,immense,vast
bad,poor terrible,awful,horrible,dreadful
good,nice,fine excellent,wonderful,superb,fantastic,outstanding
old ancient
angry furious
tired exhausted
hungry starving
cold freezing
dirty filthy
scared,afraid,frightened terrified
"""
_EXTREME_FOR = {
    plain: extremes.split(",")
    for plains, extremes in map(str.split, _DEGREES.strip().splitlines())
    for plain in plains.split(",")
}


def log_odds(word: str, substitute: str, acceptance: float, vetted: bool = False) -> float:
    """That the swap is safe. `acceptance` is the ranker's score: the chance that a reader accepts it."""
    if substitute in _EXTREME_FOR.get(word, ()):
        return -math.inf
    if vetted:
        return -1.6 + 8.8 * acceptance
    return -6.0 + 8.8 * acceptance + 1.8 * are_synonyms(word, substitute)


def are_synonyms(word: str, other: str) -> bool:
    """Whether the two are different words that share a common sense of the first."""
    return all_lemmas(word).isdisjoint(all_lemmas(other)) and any(
        links(one, two, pos)[0, 0] > 0.2
        for pos in PARTS_OF_SPEECH
        for one in lemmas_of(word, pos)[:1]
        for two in lemmas_of(other, pos)[:1]
    )


class WordRules:
    """A rule source. A substitute that the vetted swaps also have needs less from the ranker."""

    def __init__(self, substituter: Substituter, language_model: Checkpoint):
        if not isinstance(substituter.stages[-1].ranker, FittedRanker):
            raise ValueError("Rules need a preset whose scores are probabilities: use fast, default or thorough.")
        self.substituter, self.language_model = substituter, language_model

    def __call__(self, sentence: Sentence) -> Iterator[list[Rule]]:
        fluency = LogPerplexity(self.language_model)
        for tokens in batches(targets(sentence), _WORDS_PER_BATCH):
            rankings = self.substituter([Target(sentence.text, token.start, token.end) for token in tokens])
            ranked = zip(tokens, rankings, strict=True)
            swaps = [(token, *best) for token, ranking in ranked for best in self._best(token, ranking)]
            texts = [_opening(sentence, token, word) for token, _, new in swaps for word in (token.text, new)]
            losses = list(map(sum, fluency.token_losses(texts)))
            rules = []
            for (token, odds, new), before, after in zip(swaps, losses[::2], losses[1::2], strict=True):
                odds -= _LOSS_WEIGHT * max(_LEAST_LOSS, after - before)
                confidence = _MOST_CONFIDENCE / (1 + math.exp(-odds))
                rules.append(replacement(sentence, token.start, token.end, new.lower(), confidence))
            yield rules

    def _best(self, token: Token, ranking: Ranking) -> list[tuple[float, str]]:
        vetted = {swap.target for swap in shipped_swaps().get(token.word, ())}
        rated = [
            (log_odds(token.word, candidate.form.lower(), score, candidate.form.lower() in vetted), candidate.form)
            for candidate, score in ranking
        ]
        return sorted((entry for entry in rated if entry[0] >= _LEAST_LOG_ODDS), reverse=True)[:_PER_WORD]


def _opening(sentence: Sentence, token: Token, word: str) -> str:
    """The sentence with `word` for the token, up to a little way after it."""
    end = sentence.tokens_in(token.start, len(sentence.text))[: _LOOK_AHEAD + 1][-1].end
    return collapse(replace_word(sentence.text[:end], token.start, token.end, word))


def targets(sentence: Sentence) -> Iterator[Token]:
    """The content words that can change alone."""
    text, tokens = sentence.text, sentence.tokens
    for index, token in enumerate(tokens):
        neighbours = tokens[max(0, index - 1) : index + 2]
        pairs = zip(neighbours, neighbours[1:], strict=False)
        if (
            token.tag.startswith(_CONTENT_TAGS)
            and not token.fixed
            and token.text.isalpha()
            and not any(_is_term(first, second) for first, second in pairs)
            and not (token.tag.startswith("VV") and particle_of(text[: token.start], token.text, text[token.end :]))
        ):
            yield token


def _is_term(first: Token, second: Token) -> bool:
    """Whether the lexicon lists the two words as one expression: "stop sign", "give up"."""
    terms = [f"{one} {other}" for one in all_lemmas(first.word) for other in all_lemmas(second.word)]
    return any(has_lemma(term, pos) for term in terms for pos in PARTS_OF_SPEECH)
