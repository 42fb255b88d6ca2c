"""The tab that searches for paraphrases of a sentence."""

from typing import NamedTuple

import gradio as gr

from ..search.cloud import Point
from ..search.criteria import collapse
from ..search.sentences import sentence_spans
from . import front, markup
from .models import Models
from .parts import Changes, check_length, on, panel, show_progress

MAX_CHARACTERS = 400
_NUMBERED = 5
_EXAMPLE = "The firm closed several shops last year because sales fell sharply."
_HINT = markup.note("Press “Search” to plot the rewordings of the sentence, then pick one.")
_LEGEND = markup.note(
    "Click a point of the front: each passed the checks of grammar and meaning, and no other beats it in meaning, "
    "difference and fluency at once. Grey dots are the other candidates."
)


class Rewordings(NamedTuple):
    source: Point
    cloud: list[Point]
    choices: list[Point]  # best first


class ParaphrasingTab:
    def __init__(self, models: Models):
        self.models = models
        self.found = gr.State()
        with gr.Row():
            with gr.Column():
                box = gr.Textbox(_EXAMPLE, label="A sentence", lines=2, max_lines=4, elem_id="sentence")
                button = gr.Button("Search", variant="primary")
                self.chosen = gr.Textbox(label="Your pick", interactive=False, buttons=["copy"], elem_id="pick")
                self.list = panel("paraphrases")
            with gr.Column():
                self.plot = panel("front", _HINT, shows_progress=True)
        views = [self.plot, self.list, self.chosen]
        on(button.click, self.search, [box], [*views, self.found], slow=True)
        for view in (self.plot, self.list):
            on(view.click, self.pick, [self.found], views)

    def search(self, text: str) -> Changes:
        text = collapse(check_length(text, MAX_CHARACTERS))
        if sentence_spans(text) != [(0, len(text))]:
            raise ValueError("Enter one sentence. The command `paralsw paraphrase` takes a paragraph.")
        exploration = self.models("paraphrase-search").explore(text, progress=show_progress)
        results = exploration.paraphrases(top_k=None)
        if not results:
            nothing = markup.note("No rewording of this sentence passed the checks of grammar and meaning.")
            return {self.plot: nothing, self.list: "", self.chosen: "", self.found: None}
        [sentence] = exploration.sentences
        by_text = {point.text: point for point in sentence.cloud}
        found = Rewordings(sentence.source, sentence.cloud, [by_text[result["paraphrase"]] for result in results])
        return {**self._show(found, 0), self.found: found}

    def pick(self, found: Rewordings | None, click: gr.EventData) -> Changes:
        if found is None:
            raise ValueError("Search again: the server no longer has these results.")
        return self._show(found, click.pick)

    def _show(self, found: Rewordings, chosen: int) -> Changes:
        best = enumerate(found.choices[:_NUMBERED])
        items = "".join(f"<li>{markup.pickable(n, point.text, n == chosen)}</li>" for n, point in best)
        return {
            self.plot: front.plot(*found, _NUMBERED, chosen) + _LEGEND,
            self.list: f'<ol class="choices numbered">{items}</ol>',
            self.chosen: found.choices[chosen].text,
        }
