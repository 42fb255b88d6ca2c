"""The `edit-suggestion` task."""

from pathlib import Path
from typing import Any

from transformers import AutoModelForMaskedLM, PreTrainedModel

from ..defaults import GATE_MODEL
from ..editing import check_suggestion_length, threshold_for
from ..editing.branches import Brancher
from ..editing.editor import Editor, Place
from ..editing.gate import Gate
from ..editing.goals import Goal, goal_named
from ..editing.readings import Reader
from ..editing.rules import EditingRules
from ..models.checkpoints import Checkpoints
from ..models.loading import LazyCheckpoint
from ..progress import Progress
from .base import ParaphraserPipeline, saved_settings
from .substitution import default_prompt

_SAVED_OPTIONS = ("goal", "strength", "edit_quotations")


def load_editor(checkpoints: Checkpoints) -> Editor:
    brancher = Brancher(checkpoints.paraphraser, checkpoints.prompt)
    return Editor(brancher, Gate(Reader(checkpoints.load(AutoModelForMaskedLM, *GATE_MODEL)), brancher))


class EditSuggestionPipeline(ParaphraserPipeline):
    """Finds the places in a text that can be worded otherwise without changing its meaning, grammar or register.

    Args:
        prompt: What the paraphraser reads before a sentence. By default, the one that it was trained with.
    """

    _input_fields = ("protect", *_SAVED_OPTIONS)

    def __init__(self, model: PreTrainedModel | LazyCheckpoint, prompt: str | None = None, **kwargs: Any):
        super().__init__(model, **kwargs)
        self.prompt = default_prompt(model) if prompt is None else prompt
        given = {name: kwargs[name] for name in _SAVED_OPTIONS if kwargs.get(name) is not None}
        self._default_options = saved_settings(model).get("suggestions", {}) | given
        self.editor = load_editor(Checkpoints(self.checkpoint, self.prompt))

    def __call__(self, inputs: Any, **options: Any) -> Any:
        """Suggest edits to a text.

        Args:
            inputs: A text, a dict with `text` and any of the next four options, or an iterable of these.
            goal: "any" gives every safe edit. "plain" gives a short list of those that make the text easier to read,
                and "variety" of those that relieve a repeated word.
            strength: "light", "normal" or "strong". A stronger one gives more edits, and more that read wrongly.
            protect: Words, phrases and (start, end) spans that stay as they are.
            edit_quotations: Whether words inside quotation marks may change.
            batch_size, progress: The number of inputs that are taken together, and whether to show a progress bar.

        Returns:
            For each input, its places in the text's order: dicts with `start`, `end`, `old`, `benefit` (how much the
            place does for the goal) and `alternatives`. Those are dicts, best first, with the `new` wording and its
            `score`, the probability that it is safe. Places never overlap, and each wording can be pasted as it is.

        Example:
            >>> pipeline("edit-suggestion")("We will utilize the new form prior to the audit.", goal="plain")
        """
        return super().__call__(inputs, **options)

    def _sanitize_parameters(self, **options: Any) -> tuple[dict[str, Any], ...]:
        groups = self._split_options(options, self._input_fields, ["progress"], [])
        threshold_for(options.get("strength"))
        goal_named(options.get("goal"))
        return groups

    def preprocess(self, item: Any, **options: Any) -> tuple[EditingRules, float, Goal]:
        chosen = {name: value for name, value in options.items() if value is not None}
        given = self._fields(item, self._default_options | chosen, self._input_fields)
        freedoms = (bool(given.get("edit_quotations")), given.get("goal") == "variety")
        rules = EditingRules(check_suggestion_length(given["text"]), given.get("protect"), *freedoms)
        rules.warn_of_other_languages()
        return rules, threshold_for(given.get("strength")), goal_named(given.get("goal"))

    def _forward(
        self, requests: list[tuple[EditingRules, float, Goal]], batch_size: int, progress: Progress = False
    ) -> list[tuple[str, list[Place]]]:
        return [(own[0].text, self.editor.places(*own, progress)) for own in requests]

    def postprocess(self, found: tuple[str, list[Place]]) -> list[dict[str, Any]]:
        text, places = found
        return [
            {
                "start": place.span[0],
                "end": place.span[1],
                "old": text[slice(*place.span)],
                "benefit": round(place.benefit, 2),
                "alternatives": [{"new": place.wording(text, own), "score": own.safety} for own in place.changes],
            }
            for place in places
        ]

    def _save_settings(self, folder: Path) -> dict[str, Any]:
        return {"prompt": self.prompt, "suggestions": self._default_options}
