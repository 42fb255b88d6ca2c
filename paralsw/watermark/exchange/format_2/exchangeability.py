"""The exchangeability test (section 4.1), run along each sentence as in Algorithms 1 and 2.

A test reads every earlier pair of its sentence as if it held the word for 0, and sees no later tested word. So the
sites are the same whatever bits they hold: embedding and extraction both find them with this one loop.
"""

from collections import Counter
from collections.abc import Container, Iterator, Sequence

from ....batching import batches
from ....progress import Progress, track
from ..chunks import runs
from ..sites import Site
from .places import Sentence, find_sentences
from .substitutes import FirstSubstitutes, Question

_ECHO_CHUNKS = 8


class _Walk:
    """A sentence that is being tested from left to right."""

    def __init__(self, sentence: Sentence, known: Container[str]):
        self.chunks, self.waiting = list(sentence.chunks), [place for place in sentence.places if place.word in known]
        self.pairs: dict[int, Site] = {}

    def question(self) -> Question:
        place = self.waiting[0]
        return Question(" ".join(self.chunks[: place.index]), place.word, place)

    def answer(self, partner: str | None) -> None:
        place = self.waiting.pop(0)
        if partner is not None:
            self.pairs[place.index] = Site(place.start, place.word, partner)
            self.chunks[place.index] = self.chunks[place.index].replace(place.word, min(place.word, partner), 1)

    def sites(self) -> Iterator[Site]:
        """The pairs that can neither make an echo ("easier and easier") nor break one."""
        words = [runs([chunk]) for chunk in self.chunks]
        for index, site in self.pairs.items():
            words[index] = [site.word, site.partner]
        for index, site in self.pairs.items():
            near = Counter(
                word for own in words[max(0, index - _ECHO_CHUNKS) : index + _ECHO_CHUNKS + 1] for word in own
            )
            if near[site.word] == near[site.partner] == 1:
                yield site


class ExchangeabilityTest:
    """Two words are exchangeable where each is the other's first substitute."""

    def __init__(self, first_substitutes: FirstSubstitutes):
        self.first_substitutes = first_substitutes

    def sites(
        self, text: str, protect: Sequence[str], batch_size: int, progress: Progress = False, step: str = "Reading"
    ) -> Iterator[Site]:
        """The text's sites in order, found as they are asked for, in `batch_size` sentences at a time."""
        sentences = find_sentences(text, protect)
        for batch in batches(track(list(sentences), step, progress) if progress else sentences, batch_size):
            walks = [_Walk(sentence, self.first_substitutes.tokens) for sentence in batch]
            while questions := {walk: walk.question() for walk in walks if walk.waiting}:
                # Taking the shortest prefixes first lets those sentences catch up, and share passes with the others.
                lengths = {walk: len(self.first_substitutes.prefix(own.left)) for walk, own in questions.items()}
                group = [walk for walk in lengths if lengths[walk] == min(lengths.values())]
                for walk, partner in zip(group, self.partners([questions[walk] for walk in group]), strict=True):
                    walk.answer(partner)
            yield from (site for walk in walks for site in walk.sites())

    def partners(self, questions: Sequence[Question]) -> list[str | None]:
        """For each question, the word that is exchangeable with its own, if any."""
        firsts = self.first_substitutes(questions)
        asked_back = [own._replace(word=first) for own, first in zip(questions, firsts, strict=True) if first]
        returns = iter(self.first_substitutes(asked_back))
        return [
            first if first and next(returns) == own.word else None
            for own, first in zip(questions, firsts, strict=True)
        ]
