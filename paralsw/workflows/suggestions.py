"""Suggest edits to a document. `pipe` is an `edit-suggestion` pipeline, and `options` are those of its call."""

from dataclasses import dataclass
from typing import Any

from ..documents import Document
from ..text.words import Protect, protect_list
from .report import Highlight, report_page

_WORDS_SHOWN = 4


@dataclass(frozen=True)
class Suggestions:
    """A document with the pipeline's `places` in it. Their offsets count the characters of `document.text`."""

    document: Document
    places: list[dict[str, Any]]

    @property
    def summary(self) -> str:
        count = len(self.places)
        return f"{count:,} suggestion{'s' * (count != 1)}." if count else "No suggestions."

    def rows(self) -> list[tuple[str, str, str]]:
        """Each place as its context, its wording and its alternatives, the most useful and then the safest first."""
        ranked = sorted(self.places, key=lambda place: (-place["benefit"], -place["alternatives"][0]["score"]))
        return [(self._context(place), _one_line(place["old"]), _alternatives(place)) for place in ranked]

    def page(self) -> bytes:
        """A report that lists the suggestions, and shows each in the text."""
        notes = [f"{self.summary} A percentage is the chance that the wording is safe.", *self.document.warnings]
        highlights = [Highlight(place["start"], place["end"], "edit", _alternatives(place)) for place in self.places]
        table = [("Where", "Instead of", "Write"), *self.rows()] if self.places else []
        return report_page(f"Suggestions for {self.document.name}", notes, self.document.text, highlights, table)

    def _context(self, place: dict[str, Any]) -> str:
        text, start, end, reach = self.document.text, place["start"], place["end"], 20 * _WORDS_SHOWN
        before = text[max(0, start - reach) : start].rpartition("\n\n")[2]
        after = text[end : end + reach].partition("\n\n")[0]
        left, right = (f"{before}[".split()[-1 - _WORDS_SHOWN :], f"]{after}".split()[: 1 + _WORDS_SHOWN])
        return " ".join(left) + _one_line(place["old"]) + " ".join(right)


def suggest_edits(pipe: Any, document: Document, protect: Protect = None, **options: Any) -> Suggestions:
    """Suggest edits to the document's prose, and to nothing that is locked in it."""
    return Suggestions(document, pipe(document.text, protect=[*protect_list(protect), *document.locked], **options))


def _one_line(wording: str) -> str:
    return " ".join(wording.split())


def _alternatives(place: dict[str, Any]) -> str:
    return ", ".join(f"{_one_line(own['new'])} ({min(own['score'], 0.99):.0%})" for own in place["alternatives"])
