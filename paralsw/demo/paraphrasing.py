"""The tab that searches for paraphrases of a sentence or two."""

from typing import Any, NamedTuple

from markupsafe import Markup

from ..progress import Progress
from ..search.criteria import collapse
from . import front
from .desk import Desk, Part, action, check_length
from .markup import button, copy_button, join, legend, note, row, spliced, tag
from .work import Work

MAX_CHARACTERS = 400
_MOST_SHOWN = 12
_EXAMPLE = "The firm closed several shops last year because sales fell sharply."
_HINT = "Press “Search” to see rewordings of the sentence, then pick one."
_NOTHING = "No rewording passed the checks of grammar and meaning. Try a longer sentence, or protect fewer words."
_LEGEND = "Each number is a rewording that passed the checks of grammar and meaning. Grey dots are other candidates."


class Rewordings(NamedTuple):
    text: str
    results: list[dict[str, Any]]  # best first
    others: list[front.Place]


class Paraphrasing(Part):
    def __init__(self, desk: Desk):
        self.desk, self.chosen = desk, ""
        fields = desk.fields
        fields["sentence"] = _EXAMPLE
        self.work: Work[Rewordings] = desk.work(
            lambda: {"The sentence": fields["sentence"], "The protected words": fields["protect"]}
        )

    @action("rewordings")
    def search(self, _: str) -> None:
        self.work.clear()
        text = collapse(check_length(self.desk.fields["sentence"], MAX_CHARACTERS))
        models, protect, self.chosen = self.desk.models, self.desk.protected(), ""

        def search(progress: Progress) -> Rewordings:
            found = models("paraphrase-search", progress).explore(text, protect=protect, progress=progress)
            # The candidates for a part of the text are measured on another scale.
            cloud = [point.criteria for own in found.sentences if own.source.text == text for point in own.cloud]
            others = [(own.distance, own.similarity) for own in cloud]
            return Rewordings(text, found.paraphrases(top_k=_MOST_SHOWN), others)

        self.work.start(search)

    @action("rewordings", reveals=False)
    def pick(self, paraphrase: str) -> None:
        self.chosen = paraphrase

    def panels(self) -> dict[str, Markup]:
        found = self.work.result
        if not (found and found.results):
            return {"rewordings": note(_NOTHING) if found else self.work.status(_HINT), "front": Markup()}
        texts = [result["paraphrase"] for result in found.results]
        chosen = self.chosen if self.chosen in texts else texts[0]
        items = []
        for text, result in zip(texts, found.results, strict=True):
            state = {"aria_pressed": str(text == chosen).lower(), "aria_label": text}
            items.append(tag("li", button(_changes(found.text, result), "paraphrase.pick", text, False, **state)))
        pick = row(tag("p", chosen, id="pick", class_="note good"), copy_button("Copy", "#pick"))
        places = {result["paraphrase"]: (result["distance"], result["similarity"]) for result in found.results}
        return {
            "rewordings": pick + tag("ol", join(items), class_="choices numbered", id="paraphrases"),
            "front": front.plot(places, found.others, chosen) + legend(_LEGEND),
        }


def _changes(text: str, result: dict[str, Any]) -> Markup:
    edits = result["edits"]
    marks = (tag("mark", edit["new"], class_="edit", data_old=edit["old"].strip() or None) for edit in edits)
    return spliced(text, ((edit["start"], edit["end"], mark) for edit, mark in zip(edits, marks, strict=True)))
