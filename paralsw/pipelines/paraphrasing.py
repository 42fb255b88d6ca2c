"""The `paraphrase-search` task."""

import os
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any

from transformers import (
    AutoModelForCausalLM,
    AutoModelForMaskedLM,
    AutoModelForSequenceClassification,
    PreTrainedModel,
)
from transformers.utils import cached_file

from ..defaults import GATE_MODEL, SEARCH_MODELS
from ..models.checkpoints import Checkpoint, Checkpoints
from ..models.loading import LazyCheckpoint
from ..progress import Progress, track
from ..search.draft_rules import DraftRules
from ..search.drafts import Drafter
from ..search.editor_rules import EditorRules
from ..search.entailment import Entailment
from ..search.evidence import EvidenceReader
from ..search.exploration import Exploration
from ..search.faithfulness import Faithfulness
from ..search.finalists import FinalistFilter
from ..search.grammar import count_faults
from ..search.index_rules import IndexRules
from ..search.languagetool import LanguageTool
from ..search.options import BUILT_IN_RULES, DEFAULT_RULES, GENERAL_RULES, SearchOptions, check_count
from ..search.pattern_rules import pattern_rules
from ..search.rule_index import RuleIndex
from ..search.rules import RuleSource
from ..search.searcher import Searcher
from ..search.sentences import Sentence, read_sentences
from ..search.similarity import ROBERTA_BASELINE, AutoShallowEncoder, BertScore
from ..search.word_rules import WordRules
from ..substitution.presets import load_preset, without_estimates
from .base import ParaphraserPipeline, saved_settings
from .editing import load_editor
from .saved_presets import beside, open_preset, save_preset
from .substitution import default_prompts

SEARCH_FORMAT = 1
_OPTIONS = [field.name for field in fields(SearchOptions)]
_AUTO_CLASSES = {
    "similarity": AutoShallowEncoder,
    "fluency": AutoModelForCausalLM,
    "entailment": AutoModelForSequenceClassification,
}
_GATE_SOURCE = dict(zip(("model", "revision"), GATE_MODEL, strict=True))
# Only a word's best few substitutes become rules, so fewer need the substituter's costly last stage.
_SCREENED = 8

Name = str | os.PathLike


def knows_both_manners(model: PreTrainedModel | LazyCheckpoint) -> bool:
    """Whether the model was trained as ours was, to reword closely after one prompt and freely after another."""
    return model.config.model_type == "t5" and len({*default_prompts(model).values()}) == 2


class ParaphraseSearchPipeline(ParaphraserPipeline):
    """Rewords a text, sentence by sentence, by searching the candidates that rewriting rules make.

    Args:
        rules: "default", "editor", "paraphraser", "patterns", "substituter", a rule file or index, or a list.
        preset: The substituter's preset; naming one adds the substituter to the default rules.
        similarity_model, fluency_model, entailment_model: Hub ids or folders. `entailment_model=False` skips the
            finalists' check of meaning.
        languagetool: The address of a LanguageTool server that checks the finalists' grammar.
    """

    default_batch_size = 8  # candidates in one pass

    def __init__(
        self,
        model: PreTrainedModel | LazyCheckpoint,
        rules: Name | Sequence[Name] | None = None,
        preset: str | Mapping[str, Any] | None = None,
        prompt: str | None = None,
        languagetool: str | None = None,
        **kwargs: Any,
    ):
        chosen = {role: kwargs.pop(f"{role}_model", None) for role in _AUTO_CLASSES}
        faults = count_faults if languagetool is None else LanguageTool(languagetool)
        super().__init__(model, **kwargs)
        saved = saved_settings(model).get("search", {"format": SEARCH_FORMAT})
        if saved.get("format") != SEARCH_FORMAT:
            raise ValueError(f"{model.name_or_path} has search format {saved.get('format')!r}: upgrade paralsw.")
        self.prompts = default_prompts(model, prompt)
        self.checkpoints = Checkpoints(self.checkpoint, self.prompts["close"])
        self._saved_options = saved.get("options", {})
        is_trained = knows_both_manners(model)
        default = (*DEFAULT_RULES, *["substituter"] * (preset is not None)) if is_trained else GENERAL_RULES
        self.rules = self._open_rules(self._saved_rules(saved) if rules is None else rules, default)
        self.model_sources = {role: self._model_source(role, chosen[role], saved) for role in _AUTO_CLASSES}
        self.judges = {role: self._load(role, source) for role, source in self.model_sources.items() if source}
        entailment = Entailment(self.judges["entailment"]) if "entailment" in self.judges else None
        self.faithfulness = None
        if is_trained and not {"editor", "paraphraser"}.isdisjoint(self.rules):  # other rules never load the model
            reader = EvidenceReader(self.checkpoints.paraphraser, self.prompts, self.judges["fluency"], entailment)
            self.faithfulness = Faithfulness(reader)
        baseline = ROBERTA_BASELINE if self.model_sources["similarity"] == _GATE_SOURCE else 0.0
        similarity = partial(BertScore, self.judges["similarity"], baseline=baseline)
        self.drafts = None
        if "paraphraser" in self.rules:
            self.drafts = DraftRules(Drafter(self.checkpoints.paraphraser, self.prompts))
        sources = [self._rule_source(entry, preset) for entry in self.rules]
        self.searcher = Searcher(sources, similarity, self.judges["fluency"])
        self.finalists = FinalistFilter(faults, entailment, self.faithfulness if entailment else None)

    def _saved_rules(self, saved: dict[str, Any]) -> list[Name]:
        home, options = self.checkpoint.name_or_path, self.checkpoint.hub_options
        return [
            name if name in ("default", *BUILT_IN_RULES) else cached_file(home, Path(name).name, **options)
            for name in saved.get("rules", ["default"])
        ]

    @staticmethod
    def _open_rules(rules: Name | Sequence[Name], default: Sequence[str]) -> list[str | RuleIndex]:
        given = [rules] if isinstance(rules, str | os.PathLike) else list(rules)
        names = dict.fromkeys(name for entry in given for name in (default if entry == "default" else [entry]))
        if not names:
            raise ValueError("rules is empty; name at least one source.")
        paths = [Path(name) for name in names if name not in BUILT_IN_RULES]
        for path in paths:
            if not path.is_file():
                raise FileNotFoundError(
                    f"No rule file {path}; other sources are default, {', '.join(BUILT_IN_RULES)}."
                )
        # The cheapest come first, in case a budget of seconds ends among them.
        return [*map(RuleIndex, paths), *(name for name in BUILT_IN_RULES if name in names)]

    def _rule_source(self, entry: str | RuleIndex, preset: str | Mapping[str, Any] | None) -> RuleSource:
        if isinstance(entry, RuleIndex):
            return IndexRules(entry)
        if entry in ("patterns", "paraphraser"):
            source = self.drafts if entry == "paraphraser" and self.drafts else pattern_rules
            return self.faithfulness.judged(source) if self.faithfulness else source
        if entry == "editor":
            return EditorRules(load_editor(self.checkpoints))
        # A preset that was saved for another task may not give probabilities.
        if preset is None and "substituter" not in saved_settings(self.checkpoint).get("search", {}).get("rules", ()):
            preset = without_estimates(load_preset("fast"))
            preset["stages"][0]["keep"] = _SCREENED
        self.preset, build = open_preset(self.checkpoint, preset)
        self.substituter = build(self.preset, self.checkpoints)
        return WordRules(self.substituter, self.judges["fluency"])

    def _model_source(self, role: str, chosen: Any, saved: dict[str, Any]) -> dict[str, Any] | None:
        if chosen is False and role == "entailment":
            return None
        if chosen is not None:
            return {"model": str(chosen)}
        model, revision = SEARCH_MODELS[role]
        source = saved.get("models", {}).get(role, {"model": model, "revision": revision})
        if source and "model" not in source:
            return beside(self.checkpoint, source["subfolder"])
        return source

    def _load(self, role: str, source: dict[str, Any]) -> Checkpoint:
        if role == "similarity" and source == _GATE_SOURCE:
            return self.checkpoints.load(AutoModelForMaskedLM, *GATE_MODEL)
        # Apart from the substituter's: the same checkpoint may be whole there and cut short here.
        return Checkpoints(self.checkpoint, "").load(_AUTO_CLASSES[role], **source)

    def __call__(self, inputs: Any, **options: Any) -> Any:
        """Find paraphrases of a text.

        Args:
            inputs: A text, a dict with `text` and perhaps `protect`, or an iterable of these.
            protect: Words, phrases and (start, end) spans that stay as they are.
            method: "pts" looks for the best trade-offs between the criteria, and "mcpg" for the best score.
            weights: "faithful", "balanced", "different", "paper", or the weights of the criteria.
            confidence: The least product of the confidences of a candidate's rules. Lower allows riskier edits.
            evaluations, seconds: How many candidates to score for each sentence, and for how long.
            top_k, seed: The most paraphrases (5; None for all), and the seed of the search.
            batch_size, progress: The number of candidates in a pass, and whether to show a progress bar.

        Returns:
            For each input, its paraphrases, best first: dicts with the `paraphrase`, the criteria `similarity`,
            `distance`, `fluency` and `confidence`, their weighted `score`, and the `edits` that make it.

        Example:
            >>> pipeline("paraphrase-search")("The firm closed several shops because sales fell.", top_k=3)
        """
        return super().__call__(inputs, **options)

    def _sanitize_parameters(self, **options: Any) -> tuple[dict[str, Any], ...]:
        groups = self._split_options(options, self._input_fields, [*_OPTIONS, "progress"], ["top_k"])
        SearchOptions(**{name: options[name] for name in _OPTIONS if name in options})
        check_count("top_k", options.get("top_k"))
        return groups

    def preprocess(self, item: Any, **options: Any) -> tuple[str, list[Sentence]]:
        given = self._fields(item, options, self._input_fields)
        return given["text"], read_sentences(given["text"], given.get("protect"))

    def _forward(
        self, requests: list[tuple[str, list[Sentence]]], batch_size: int, progress: Progress = False, **chosen: Any
    ) -> list[Exploration]:
        options = SearchOptions(**{**self._saved_options, **chosen})
        if self.drafts and not options.seconds:
            self.drafts.read_ahead([sentence for _, sentences in requests for sentence in sentences])
        explorations = []
        for text, sentences in requests:
            shown = track(sentences, "Searching", progress)
            searches = [self.searcher(sentence, options, batch_size) for sentence in shown]
            explorations.append(Exploration(text, list(filter(None, searches)), options, self.finalists))
        return explorations

    def postprocess(self, exploration: Exploration, top_k: int | None = 5) -> list[dict[str, Any]]:
        return exploration.paraphrases(top_k)

    def explore(self, text: str, batch_size: int | None = None, **options: Any) -> Exploration:
        """Search one text and keep all that was scored, to choose from at any balance or to plot."""
        before, during, after = self._sanitize_parameters(**options)
        if after:
            raise TypeError("explore() keeps every candidate: pass top_k to its result's paraphrases().")
        request = self.preprocess(text, **{**self._preprocess_params, **before})
        return self.forward([request], batch_size=self._batch_size_for(batch_size), **self._forward_params | during)[0]

    def _save_settings(self, folder: Path) -> dict[str, Any]:
        names = []
        for number, entry in enumerate(self.rules, 1):
            names.append(f"rules-{number}.sqlite" if isinstance(entry, RuleIndex) else entry)
            if isinstance(entry, RuleIndex):
                shutil.copyfile(entry.path, folder / names[-1])
        models = dict(self.model_sources)
        for role, source in self.model_sources.items():
            if source and ("subfolder" in source or Path(source["model"]).is_dir()):
                models[role] = {"subfolder": role}
                self.judges[role].model.save_pretrained(folder / role)
                self.judges[role].tokenizer.save_pretrained(folder / role)
        options = {name: value for name, value in self._forward_params.items() if name in _OPTIONS}
        search = {"format": SEARCH_FORMAT, "rules": names, "models": models, "options": self._saved_options | options}
        settings = {"prompt": self.checkpoints.prompt, "search": search}
        if "substituter" in self.rules:
            settings["preset"] = save_preset(self.preset, self.substituter, self.checkpoints, folder)
        return settings
