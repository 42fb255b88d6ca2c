"""The places where copies differ."""

import math
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from ..editing import STRENGTHS
from ..text.edits import Edit, shared_ends
from ..text.surface import article_edit, match_case, spoils_possessive
from ..text.words import Span, is_wording
from . import FORMAT
from .rewriting import rewriting_edits
from .words import Words, tokens_of

MAX_SUBSTITUTES = 7
MAX_SUBSTITUTE_CHARACTERS, MAX_REWORDING_CHARACTERS = 60, 600
# A wording that is less likely than this to read well is flagged for review.
SURE = STRENGTHS["normal"]


@dataclass(frozen=True)
class PlanSite:
    """Each copy has `old` or one of the `substitutes` here. A site that was struck out has none.

    The key is applied to `number`, so no site depends on another.

    Attributes:
        places: The number of words before it. There are several where the document repeats a passage, which then
            reads the same each time.
        doubtful: Whether it needs careful reading, because it was taken only for want of safer sites.
        reworded: Whether it is a whole sentence, and not a word or a phrase.
        offered: All the wordings that were found, safest first, each with the chance that it reads well.
        planned: How many of those the planner chose.
    """

    number: int
    places: tuple[int, ...]
    old: str
    substitutes: tuple[str, ...]
    doubtful: bool = field(default=False, compare=False)
    reworded: bool = False
    offered: tuple[tuple[str, float], ...] = field(default=(), compare=False, repr=False)
    planned: int = field(default=0, compare=False, repr=False)

    @property
    def wordings(self) -> tuple[str, ...]:
        return (self.old, *self.substitutes)

    @property
    def bits(self) -> float:
        return math.log2(len(self.wordings))

    @cached_property
    def width(self) -> int:
        return len(tokens_of(self.old))

    @property
    def flag(self) -> str:
        """What a reviewer is told about it, if anything."""
        return "reworded" if self.reworded else "less sure" if self.doubtful else ""

    @property
    def safety(self) -> float:
        """That of its least safe substitute. One of the user's own counts as safe."""
        return min((safety for wording, safety in self.offered if wording in self.substitutes), default=1.0)

    @cached_property
    def margins(self) -> tuple[int, int]:
        """How many words at its start and at its end are the same in every wording. They leave each a word."""
        if self.width == 1:
            return 0, 0
        old, *others = split = list(map(tokens_of, self.wordings))
        room = min(map(len, split)) - 1
        head = min([room, *(shared_ends(old, other)[0] for other in others)])
        return head, min([room - head, *(shared_ends(old[::-1], other[::-1])[0] for other in others)])

    @property
    def cores(self) -> list[Span]:
        """At each place, the first and the stop of the words that a leak must have to show the wording."""
        head, tail = self.margins
        return [(place + head, place + self.width - tail) for place in self.places]

    def with_substitutes(self, substitutes: Iterable[str]) -> "PlanSite":
        tidied = (unicodedata.normalize("NFC", " ".join(word.split())) for word in substitutes)
        words = tuple(word if self.reworded else match_case(word, self.old[:1]) for word in tidied if word)
        if len(words) > MAX_SUBSTITUTES:
            raise ValueError(f"A site takes up to {MAX_SUBSTITUTES} substitutes, and this one has {len(words)}.")
        seen = {"".join(tokens_of(self.old)): self.old}
        for word in words:
            letters = "".join(tokens_of(word))
            if self.reworded:
                if len(word) > MAX_REWORDING_CHARACTERS or not word.isprintable() or not letters:
                    limit = f"up to {MAX_REWORDING_CHARACTERS} printable characters"
                    raise ValueError(f"A rewording is a sentence of {limit}; got {word[:70]!r}.")
            elif len(word) > MAX_SUBSTITUTE_CHARACTERS or not is_wording(word) or not letters:
                raise ValueError(f"A substitute is a word or short phrase in Latin letters; got {word[:70]!r}.")
            if letters in seen:
                raise ValueError(f"A leak could not tell {word!r} from {seen[letters]!r}: they have the same letters.")
            seen[letters] = word
        site = replace(self, substitutes=words)
        return replace(site, doubtful=site.reworded or site.safety < SURE) if self.offered else site

    def with_safest(self, count: int) -> "PlanSite":
        """The site with so many of the wordings that it offers."""
        return replace(self, planned=count).with_substitutes(wording for wording, _ in self.offered[:count])

    def covered(self, margin: int = 0) -> set[int]:
        """The numbers of its words, and of so many on each side."""
        return {at for place in self.places for at in range(place - margin, place + self.width + margin)}

    def check_possessives(self, words: Words) -> None:
        """A copy's ending is never mended: that would change the copies that stored plans have made."""
        for place in self.places:
            end = words.span(place, place + self.width)[1]
            for new in self.substitutes:
                if spoils_possessive(words.text, end, self.old, new):
                    raise ValueError(
                        f"At site {self.number}, {new!r} does not take the possessive ending that follows "
                        f"{self.old!r}. Choose another substitute, or strike the site out."
                    )

    def edits(self, words: Words, format: int = FORMAT) -> list[list[Edit]]:
        """For each wording, the edits that put it in the text and mend an article before it."""
        edits: list[list[Edit]] = [[] for _ in self.wordings]
        for place in self.places:
            start, end = words.span(place, place + self.width)
            old = words.text[start:end]
            for own, new in zip(edits[1:], self.substitutes, strict=True):
                if self.reworded:
                    own += rewriting_edits(words.text, start, end, new)
                else:
                    # The copies of format 1 have "option an appears", and must stay as they were made.
                    article = article_edit(words.text, start, old, new, spare_labels=format > 1)
                    own += [*([article] if article else []), Edit(start=start, end=end, old=old, new=new)]
        return edits
