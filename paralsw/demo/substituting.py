"""The tab that suggests substitutes for a clicked word."""

from html import escape
from typing import Any, NamedTuple

import gradio as gr

from ..text.words import prose_words
from . import markup
from .models import Models
from .parts import Changes, check_length, on, panel

MAX_CHARACTERS = 5_000
_SHOWN = 8
_EXAMPLE = (
    "She is a bright student, and it was a big error to doubt her. "
    "The committee rejected both proposals, but she quickly found a simple answer."
)
_HINT = markup.note("Click a word to see what could take its place.")


class Offer(NamedTuple):
    text: str
    substitutes: list[dict[str, Any]]


class SubstitutingTab:
    def __init__(self, models: Models):
        self.models = models
        self.offer = gr.State()
        with gr.Row():
            with gr.Column(scale=3):
                self.box = gr.Textbox(_EXAMPLE, label="Your text", lines=4, max_lines=8, elem_id="substitute-text")
                self.words = panel("words", _clickable_words(_EXAMPLE))
            with gr.Column(scale=2):
                self.result = panel("substitutes", _HINT, shows_progress=True)
        views = [self.result, self.words, self.offer]
        on(self.box.change, self.show, [self.box, self.offer], views)
        on(self.words.click, self.suggest, [self.box], views, slow=True)
        on(self.result.click, self.apply, [self.box, self.offer], [*views, self.box])

    def show(self, text: str, offer: Offer | None = None) -> Changes:
        if offer is not None and offer.text == text:  # drawn already
            return {self.offer: offer}
        words = _clickable_words(check_length(text, MAX_CHARACTERS)) if text.strip() else ""
        return {self.words: words, self.result: _HINT, self.offer: None}

    def suggest(self, text: str, click: gr.EventData) -> Changes:
        start = click.pick
        end = dict(prose_words(check_length(text, MAX_CHARACTERS))).get(start)
        if end is None:  # typed since the words were drawn
            return self.show(text)
        found = self.models("lexical-substitution")(text, start=start, end=end, top_k=_SHOWN)
        if found:
            heading = markup.note(f"Substitutes for “{text[start:end]}”. Click one to apply it.")
            result = f'{heading}<ol class="choices">{"".join(map(_choice, range(len(found)), found))}</ol>'
        else:
            result = markup.note(f"No substitute for “{text[start:end]}”. Names and contractions never get one.")
        return {self.result: result, self.words: _clickable_words(text, start), self.offer: Offer(text, found)}

    def apply(self, text: str, offer: Offer | None, click: gr.EventData) -> Changes:
        if offer is None or offer.text != text or not offer.substitutes:
            return self.show(text)
        chosen = offer.substitutes[click.pick]
        done = markup.note(f"Applied “{chosen['substitute']}”. Click another word to go on.", "good")
        text = chosen["sequence"]
        return {self.box: text, self.words: _clickable_words(text), self.result: done, self.offer: Offer(text, [])}


def _clickable_words(text: str, chosen: int | None = None) -> str:
    pieces, position = [], 0
    for start, end in prose_words(text):
        pieces += [escape(text[position:start]), markup.pickable(start, text[start:end], start == chosen)]
        position = end
    return f'<div class="prose-view words">{"".join(pieces)}{escape(text[position:])}</div>'


def _choice(number: int, result: dict[str, Any]) -> str:
    score = f"{result['score']:.2f}"
    bar = f'<meter value="{score}" aria-hidden="true"></meter>'
    return f'<li>{markup.pickable(number, result["substitute"])}{bar}<span class="score">{score}</span></li>'
