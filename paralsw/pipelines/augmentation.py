"""The `text-augmentation` task."""

from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

from transformers import AutoModelForCausalLM, AutoModelForSequenceClassification, PreTrainedModel

from ..defaults import SEARCH_MODELS
from ..models.checkpoints import Checkpoints
from ..models.loading import LazyCheckpoint
from ..progress import Progress, track
from ..search.augmenter import Augmenter
from ..search.draft_rules import DraftRules
from ..search.drafts import Drafter
from ..search.editor_rules import EditorRules
from ..search.entailment import Entailment
from ..search.evidence import EvidenceReader
from ..search.faithfulness import Faithfulness
from ..search.options import AugmentationOptions
from ..search.pattern_rules import pattern_rules
from ..search.pattern_table import PATTERNS
from ..search.request_patterns import REQUEST_PATTERNS
from ..search.rules import Rule
from ..search.sentences import Sentence, read_sentences
from ..text.labels import TAG_COLUMNS, LabelledText, TaggedTokens, is_tagged, variant_row
from ..text.words import protect_list
from .base import ParaphraserPipeline, saved_settings
from .editing import load_editor
from .substitution import default_prompts

_OPTIONS = [field.name for field in fields(AugmentationOptions)]
_Request = tuple[LabelledText, list[Sentence]]


def _own_options(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: options[name] for name in _OPTIONS if name in options}


def _tag_names(features: Mapping[str, Any]) -> dict[str, Any]:
    """The option that a dataset's `ClassLabel` of tags gives."""
    found = (getattr(getattr(features.get(name), "feature", None), "names", None) for name in TAG_COLUMNS)
    return next(({"tag_names": names} for names in found if names), {})


class TextAugmentationPipeline(ParaphraserPipeline):
    """Writes variants of a labelled text for a training set, and moves its spans or tags with their words."""

    _input_fields = ("protect", "spans", "tokens", *TAG_COLUMNS)
    default_batch_size = 16

    def __init__(self, model: PreTrainedModel | LazyCheckpoint, **kwargs: Any):
        super().__init__(model, **kwargs)
        self._saved_options = saved_settings(model).get("augmentation", {})
        prompts = default_prompts(model)
        checkpoints = Checkpoints(self.checkpoint, prompts["close"])
        language_model = checkpoints.load(AutoModelForCausalLM, *SEARCH_MODELS["fluency"])
        entailment = Entailment(checkpoints.load(AutoModelForSequenceClassification, *SEARCH_MODELS["entailment"]))
        judge = Faithfulness(EvidenceReader(checkpoints.paraphraser, prompts, language_model, entailment))
        self._drafts = DraftRules(Drafter(checkpoints.paraphraser, prompts))
        self._sources = [judge.judged(self._rewrites), EditorRules(load_editor(checkpoints))]

    def __call__(self, inputs: Any, **options: Any) -> Any:
        """Write variants of a text.

        Args:
            inputs: A text; a dict with `text` and perhaps `spans`, each with a `start` and an `end`; a dict with
                `tokens` and their `ner_tags`, `tags` or `labels`; or an iterable of these.
            count: The most variants of each input (4). There are fewer where no more are safe.
            seed: Another seed may choose other variants.
            confidence: The least estimated chance that a variant is faithful. Lower gives more, and worse, variants.
            protect: Further words, phrases and (start, end) spans that stay as they are.
            tag_names: The names of tags that are numbers. Without them, 0 is the tag outside all entities.
            batch_size, progress: The number of inputs that are read together, and whether to show a progress bar.

        Returns:
            For each input, its variants: dicts with the `text`, the `spans` in it and the `edits` that make it from
            the input. Tagged tokens also get their `tokens` and tags.

        Example:
            >>> pipeline("text-augmentation")({"text": "book a table in Oslo", "spans": [{"start": 16, "end": 20}]})
        """
        return super().__call__(inputs, **_tag_names(getattr(inputs, "features", None) or {}) | options)

    def expand(
        self, batch: Mapping[str, list[Any]], spans_column: str = "spans", **options: Any
    ) -> dict[str, list[Any]]:
        """For `Dataset.map(..., batched=True)`: a row for each variant, with its source's other columns."""
        if spans_column != "spans" and spans_column not in batch:
            raise ValueError(f"There is no column {spans_column!r}.")
        if table := getattr(batch, "pa_table", None):
            from datasets import Features

            options = _tag_names(Features.from_arrow_schema(table.schema)) | options
        names = [{spans_column: "spans", "spans": spans_column}.get(name, name) for name in batch]
        rows = [dict(zip(names, values, strict=True)) for values in zip(*batch.values(), strict=True)]
        found = zip(rows, self(rows, **options), strict=True)
        new = [variant_row(row, variant) for row, variants in found for variant in variants]
        return {column: [row[name] for row in new] for column, name in zip(batch, names, strict=True)}

    def _fields(self, item: Any, options: dict[str, Any], names: Any) -> dict[str, Any]:
        if isinstance(item, Mapping) and item.get("text") is None and item.get("tokens") is not None:
            item = {**item, "text": ""}
        return super()._fields(item, options, names)

    def _sanitize_parameters(self, **options: Any) -> tuple[dict[str, Any], ...]:
        groups = self._split_options(options, ["protect", "tag_names"], [*_OPTIONS, "progress"], [])
        AugmentationOptions(**_own_options(options))
        return groups

    def preprocess(self, item: Any, **options: Any) -> _Request:
        given = self._fields(item, options, self._input_fields)
        if is_tagged(given):
            labelled: LabelledText = TaggedTokens.from_row(given, given.get("tag_names"))
        else:
            labelled = LabelledText.of(given["text"], given.get("spans"))
        return labelled, read_sentences(labelled.text, [*protect_list(given.get("protect")), *labelled.spans])

    def _forward(
        self, requests: list[_Request], batch_size: int, progress: Progress = False, **chosen: Any
    ) -> list[list[dict[str, Any]]]:
        self._drafts.read_ahead([sentence for _, sentences in requests for sentence in sentences])
        augmenter = Augmenter(self._sources, AugmentationOptions(**self._saved_options | chosen))
        shown = track(requests, "Augmenting", progress)
        return [[own.variant(*one) for one in augmenter(own.text, parts, own.spans)] for own, parts in shown]

    def _rewrites(self, sentence: Sentence) -> list[list[Rule]]:
        return [*pattern_rules(sentence, PATTERNS + REQUEST_PATTERNS), *self._drafts(sentence)]

    def postprocess(self, variants: list[dict[str, Any]]) -> list[dict[str, Any]]:
        return variants

    def _save_settings(self, folder: Path) -> dict[str, Any]:
        return {"augmentation": self._saved_options | _own_options(self._forward_params)}
