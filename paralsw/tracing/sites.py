"""The places where copies differ."""

import math
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from ..text.edits import Edit
from ..text.surface import article_edit, match_case, spoils_possessive
from ..text.words import is_wording
from .words import Words, tokens_of

MAX_SUBSTITUTES = 7
MAX_SUBSTITUTE_CHARACTERS = 60


@dataclass(frozen=True)
class PlanSite:
    """Each copy has `old` or one of the `substitutes` here. A site that was struck out has none.

    `places` count the words before it. There are several where the document repeats a passage, which then reads the
    same each time. The key is applied to `number`, so no site depends on another. A `doubtful` site has a
    substitute that was taken only for want of safer ones.
    """

    number: int
    places: tuple[int, ...]
    old: str
    substitutes: tuple[str, ...]
    doubtful: bool = field(default=False, compare=False)

    @property
    def wordings(self) -> tuple[str, ...]:
        return (self.old, *self.substitutes)

    @property
    def bits(self) -> float:
        return math.log2(len(self.wordings))

    @property
    def width(self) -> int:
        return len(tokens_of(self.old))

    def with_substitutes(self, substitutes: Iterable[str]) -> "PlanSite":
        tidied = (unicodedata.normalize("NFC", " ".join(word.split())) for word in substitutes)
        words = tuple(match_case(word, self.old[:1]) for word in tidied if word)
        if len(words) > MAX_SUBSTITUTES:
            raise ValueError(f"A site takes up to {MAX_SUBSTITUTES} substitutes, and this one has {len(words)}.")
        seen = {"".join(tokens_of(self.old)): self.old}
        for word in words:
            letters = "".join(tokens_of(word))
            if len(word) > MAX_SUBSTITUTE_CHARACTERS or not is_wording(word) or not letters:
                raise ValueError(f"A substitute is a word or short phrase in Latin letters; got {word[:70]!r}.")
            if letters in seen:
                raise ValueError(f"A leak could not tell {word!r} from {seen[letters]!r}: they have the same letters.")
            seen[letters] = word
        return replace(self, substitutes=words)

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

    def edits(self, words: Words) -> list[list[Edit]]:
        """For each wording, the edits that put it in the text and mend an article before it."""
        edits: list[list[Edit]] = [[] for _ in self.wordings]
        for place in self.places:
            start, end = words.span(place, place + self.width)
            old = words.text[start:end]
            for own, new in zip(edits[1:], self.substitutes, strict=True):
                article = article_edit(words.text, start, old, new)
                own += [*([article] if article else []), Edit(start=start, end=end, old=old, new=new)]
        return edits
