"""The tab that suggests substitutes for a clicked word."""

from typing import Any

from markupsafe import Markup

from ..text.words import Span, prose_words
from .desk import Desk, Part, action, check_length
from .markup import button, join, note, prose, spliced, tag, word
from .refusals import refusal
from .work import Work

MAX_CHARACTERS = 5_000
_SHOWN, _UNDONE = 8, 100
_EXAMPLE = (
    "She is a bright student, and it was a big error to doubt her. "
    "The committee rejected both proposals, but she quickly found a simple answer."
)
_HINT = "Click a word to see what could take its place."


class Substituting(Part):
    def __init__(self, desk: Desk):
        self.desk = desk
        desk.fields["substitute-text"] = _EXAMPLE
        self.work: Work[list[dict[str, Any]]] = desk.work(lambda: {"The text": self.text})
        self.span: Span = (-1, -1)
        self.applied: list[tuple[str, str]] = []  # the text before and after

    @property
    def text(self) -> str:
        return self.desk.fields["substitute-text"]

    @property
    def can_undo(self) -> bool:
        return bool(self.applied) and self.applied[-1][1] == self.text

    @action("substitutes")
    def look_up(self, clicked: str) -> None:
        self.work.clear()
        text, models = check_length(self.text, MAX_CHARACTERS), self.desk.models
        if span := _words(text).get(clicked):  # or else it was typed over
            start, end = self.span = span
            self.work.start(
                lambda progress: models("lexical-substitution", progress)(text, start=start, end=end, top_k=_SHOWN)
            )

    @action("words")
    def apply(self, substitute: str) -> None:
        for found in self.work.result or []:
            if found["substitute"] == substitute:
                self.applied = [*self.applied[-_UNDONE:], (self.text, found["sequence"])]
                self._set_text(found["sequence"])

    @action("words")
    def undo(self, _: str) -> None:
        if self.can_undo:
            self._set_text(self.applied.pop()[0])

    def _set_text(self, text: str) -> None:
        self.desk.fields["substitute-text"] = text
        self.work.clear()

    def panels(self) -> dict[str, Markup]:
        undo = button("Undo", "substitute.undo", aria_disabled=str(not self.can_undo).lower())
        return {"words": self._clickable_words(), "undo": undo, "substitutes": self._substitutes()}

    def _clickable_words(self) -> Markup:
        try:
            text = self.text.strip() and check_length(self.text, MAX_CHARACTERS)
        except ValueError as error:
            return refusal(error)
        spans = _words(text)
        # The keyboard goes on from the word that was last looked up, or from what took its place.
        last = next((span for span in spans.values() if span[1] > self.span[0]), None)
        pieces = []
        for value, span in spans.items():
            state = {"aria_pressed": str(span == last and self.work.is_current).lower(), "data_current": span == last}
            pieces.append((*span, word(text[slice(*span)], "substitute.look_up", value, **state)))
        return prose(spliced(text, pieces), "Words to look up", "words", has_words=True) if text else Markup()

    def _substitutes(self) -> Markup:
        found, old = self.work.result, self.text[slice(*self.span)]
        if found is None:
            return self.work.status(_HINT) if self.work.is_current else note(_HINT)
        if not found:
            return note(f"No substitute for “{old}”. Names and contractions never get one. Try another word.")
        heading = note(f"Substitutes for “{old}”. Click one to apply it.")
        return heading + tag("ol", join(map(_choice, found)), class_="choices")


def _words(text: str) -> dict[str, Span]:
    return {f"{start} {text[start:end]}": (start, end) for start, end in prose_words(text)}


def _choice(result: dict[str, Any]) -> Markup:
    score, new = f"{result['score']:.2f}", result["substitute"]
    bar = tag("meter", value=score, aria_hidden="true")
    return tag("li", button(new, "substitute.apply", new), bar, tag("span", score, class_="score"))
