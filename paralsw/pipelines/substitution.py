"""The `lexical-substitution` and `substitute-ranking` tasks."""

import re
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

from transformers import PreTrainedModel

from ..batching import batches
from ..editing.goals import reading_effort
from ..editing.rules import EditingRules
from ..models.arithmetic import rounded_arithmetic
from ..models.checkpoints import Checkpoints
from ..models.loading import LazyCheckpoint
from ..progress import Progress, track
from ..substitution.presets import PART_OPTIONS, set_option
from ..substitution.rewording import reword
from ..substitution.slots import Candidate
from ..substitution.substituter import Ranking, Target
from ..text.checks import check_text
from ..text.edits import apply_edits
from ..text.fitting import Place, degree_before, fit
from ..text.language import foreign_spans
from ..text.phrasal import particle_of
from ..text.tagging import Analysis, analyse, normalise_pos
from ..text.windows import shared_window
from ..text.words import is_wording, locate_target, protected_offsets
from .base import ParaphraserPipeline, saved_settings
from .saved_presets import open_preset, save_preset

T5_PROMPT = "Paraphrase this sentence: "
MAX_TARGET_CHARACTERS = 80
MAX_SENTENCE_CHARACTERS = 600
MAX_SWEEP_CHARACTERS = 200_000
_PARTICLE_REACH = _LANGUAGE_REACH = 400
_TAGGER_WORDS = 14
_NOT_ENGLISH = "The text is not English, and paralsw finds substitutes in English only."
_CONTRACTION = re.compile(r"n['’]t\b|['’](?:ll|re|ve|d|m)\b", re.IGNORECASE)
# A substitute gives up this much score for each unit of reading effort, when plain ones are asked for.
_EFFORT_WEIGHT = 0.25


@dataclass
class Request:
    """The targets of one input, each with its place in the text. A target that must not change has no entry."""

    targets: list[tuple[Target, Place]]
    every_word: bool = False


class Suggestion(dict):
    """A substitute for one word of many. Its `sequence` repeats the whole text, so it is made only when it is read."""

    def __init__(self, fields: Any = (), text: str = ""):
        super().__init__(fields)
        self._text = text

    def __missing__(self, key: str) -> str:
        if key != "sequence":
            raise KeyError(key)
        return apply_edits(self._text, self["edits"])

    def __contains__(self, key: object) -> bool:
        return key == "sequence" or super().__contains__(key)

    def get(self, key: str, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401


class LexicalSubstitutionPipeline(ParaphraserPipeline):
    """Suggests substitutes for a word or phrase in context, or for every content word.

    Args:
        preset: "default", "thorough", "fast", "paper", "paraphraser", or a dict like them. A saved model has its own.
        prompt: The text before the source sentence. T5 models get an instruction, others none.
        pack_weights: Whether to copy the weights into a layout that suits an x86 CPU. It slows the first call alone.
        branches, phrases, restrict, look_ahead, bartscore_model, similarity_model: Settings of the preset's parts.
    """

    _input_fields: tuple[str, ...] = ("target", "start", "end", "pos", "protect")
    _default_top_k: int | None = 10

    def __init__(
        self,
        model: PreTrainedModel | LazyCheckpoint,
        preset: str | Mapping[str, Any] | None = None,
        prompt: str | None = None,
        pack_weights: bool = True,
        **kwargs: Any,
    ):
        part_options = {option: kwargs.pop(option) for option in PART_OPTIONS if option in kwargs}
        super().__init__(model, **kwargs)
        self.checkpoints = Checkpoints(self.checkpoint, default_prompt(model) if prompt is None else prompt)
        self.pack_weights = pack_weights
        self.preset, build = open_preset(self.checkpoint, preset)
        if prompt is not None:
            self.preset.pop("shortcut", None)  # it would pass the paraphraser by
        for option, value in part_options.items():
            set_option(self.preset, option, value)
        self.substituter = build(self.preset, self.checkpoints)

    def __call__(self, inputs: Any, **options: Any) -> Any:
        """Suggest substitutes for the target, or for every content word if there is no target.

        Args:
            inputs: A text, a dict with `text` and any of the options up to `protect`, or an iterable of these.
            target: The word or phrase to replace. Character offsets `start` and `end` can name it instead.
            pos: "NOUN", "VERB", "ADJ" or "ADV". By default it is inferred.
            protect: Words, phrases and (start, end) spans that get no substitutes.
            top_k, threshold: The most substitutes for a word (10; None for all), and their least score.
            goal: "plain" moves short and common substitutes up the list. Their scores stay as they are.
            batch_size, progress: The number of inputs in a batch, and whether to show a progress bar.

        Returns:
            For each input, its substitutes, best first: dicts with `substitute`, `lemma`, `score`, the `edits` to make
            and the edited text as `sequence`. Without a target, dicts with `word`, `start`, `end` and `substitutes`.

        Example:
            >>> pipeline("lexical-substitution")("She is a bright student.", target="bright", top_k=3)
        """
        return super().__call__(inputs, **options)

    def _sanitize_parameters(self, **options: Any) -> tuple[dict[str, Any], ...]:
        top_k = options.get("top_k")
        if top_k is not None and (not isinstance(top_k, int) or top_k < 1):
            raise ValueError(f"top_k must be a whole number of at least 1, or None for all; got {top_k!r}.")
        if options.get("goal") not in (None, "any", "plain"):
            raise ValueError(f"goal must be 'any' or 'plain', got {options['goal']!r}.")
        return self._split_options(options, self._input_fields, ["progress"], ["top_k", "threshold", "goal"])

    def _target(self, fields: dict[str, Any], candidates: tuple[str, ...] | None = None) -> Target:
        start, end = locate_target(fields["text"], fields.get("target"), fields.get("start"), fields.get("end"))
        if end - start > MAX_TARGET_CHARACTERS:
            raise ValueError(f"The target has {end - start} characters; the limit is {MAX_TARGET_CHARACTERS}.")
        if fields["text"].endswith(("'s", "’s"), start + 1, end):
            end -= 2  # the possessive ending stays
        pos = fields.get("pos")
        return Target(fields["text"], start, end, None if pos is None else normalise_pos(pos), candidates)

    def preprocess(self, item: Any, **options: Any) -> Request:
        fields = self._fields(item, options, self._input_fields)
        text = fields["text"]
        protected = protected_offsets(text, fields.get("protect"))
        every_word = not _names_a_target(fields)
        targets = _content_words(text) if every_word else filter(_may_change, [self._target(fields)])
        placed = map(_with_particle, targets)
        return Request([entry for entry in placed if protected.isdisjoint(_offsets(entry[1]))], every_word)

    def _forward(self, requests: list[Request], batch_size: int, progress: Progress = False) -> list[dict[str, Any]]:
        targets = [target for request in requests for target, _ in request.targets]
        shown = track(targets, "Substituting", progress)
        size = max(batch_size, self.substituter.targets_at_once)
        rankings = (ranking for batch in batches(shown, size) for ranking in self.substituter(batch))
        return [{"request": own, "rankings": list(islice(rankings, len(own.targets)))} for own in requests]

    def arithmetic(self) -> AbstractContextManager:
        return rounded_arithmetic(self.device) if self.pack_weights else nullcontext()

    def postprocess(self, output: dict[str, Any], **options: Any) -> list[dict[str, Any]]:
        top_k, threshold = options.get("top_k", self._default_top_k), options.get("threshold")
        words, request = [], output["request"]
        for (_, place), ranking in zip(request.targets, output["rankings"], strict=True):
            passed = [entry for entry in ranking if threshold is None or entry[1] >= threshold]
            if options.get("goal") == "plain":
                passed.sort(key=lambda entry: _EFFORT_WEIGHT * reading_effort(entry[0].form) - entry[1])
            span = {"word": place.text[place.start : place.end], "start": place.start, "end": place.end}
            words.append({**span, "substitutes": list(islice(_suggestions(place, passed, request.every_word), top_k))})
        if request.every_word:
            return words
        return words[0]["substitutes"] if words else []

    def reword(self, sentence: str, manner: str = "close") -> str:
        """The paraphraser's own greedy rewording of one sentence, "close" or "free". Nothing checks its meaning."""
        prompts = default_prompts(self.checkpoint, self.checkpoints.prompt)
        if manner not in prompts:
            raise ValueError(f"manner must be 'close' or 'free', got {manner!r}.")
        if len(check_text(sentence)) > MAX_SENTENCE_CHARACTERS:
            raise ValueError(f"The sentence has {len(sentence):,} characters; the limit is {MAX_SENTENCE_CHARACTERS}.")
        drafts = reword(self.checkpoint, prompts[manner], [sentence])[0] if sentence.strip() else []
        return drafts[0] if drafts else sentence

    def _save_settings(self, folder: Path) -> dict[str, Any]:
        preset = save_preset(self.preset, self.substituter, self.checkpoints, folder)
        return {"prompt": self.checkpoints.prompt, "preset": preset}


class SubstituteRankingPipeline(LexicalSubstitutionPipeline):
    """Ranks the caller's own candidates for a target. It takes the arguments of `LexicalSubstitutionPipeline`."""

    _input_fields = ("target", "start", "end", "pos", "candidates")
    _default_top_k = None

    def __call__(self, inputs: Any, **options: Any) -> Any:
        """Rank `candidates`, a list of words, for the `target` or for the characters from `start` to `end`.

        The inputs, `pos`, `top_k`, `threshold`, `batch_size` and `progress` are as in "lexical-substitution".

        Returns:
            For each input, all candidates, best first: dicts with the `candidate` as given, its `substitute` in the
            target's inflection and case, and its `lemma`, `score`, `edits` and `sequence`.

        Example:
            >>> pipeline("substitute-ranking")("A bright student.", target="bright", candidates=["shiny", "smart"])
        """
        return super().__call__(inputs, **options)

    def preprocess(self, item: Any, **options: Any) -> Request:
        fields = self._fields(item, options, self._input_fields)
        candidates = fields.get("candidates")
        if not _names_a_target(fields):
            raise ValueError("Ranking needs a target: pass target=, or start= and end=.")
        if candidates is None or isinstance(candidates, str):
            raise ValueError(f"Ranking needs candidates= as a list of words, got {candidates!r}.")
        candidates = tuple(candidates)
        for candidate in candidates:
            if not 0 < len(check_text(candidate).strip()) <= MAX_TARGET_CHARACTERS:
                raise ValueError(f"A candidate needs 1 to {MAX_TARGET_CHARACTERS} characters, got {candidate[:90]!r}.")
        target = self._target(fields, tuple(dict.fromkeys(candidates)))
        return Request([(target, Place(target.text, target.start, target.end))])


def default_prompt(model: PreTrainedModel | LazyCheckpoint) -> str:
    return saved_settings(model).get("prompt", T5_PROMPT if "t5" in model.config.model_type else "")


def default_prompts(model: PreTrainedModel | LazyCheckpoint, close: str | None = None) -> dict[str, str]:
    """The prompt for each manner of rewording. Most models have one for both."""
    close = default_prompt(model) if close is None else close
    return {"close": close, "free": saved_settings(model).get("free_prompt", close)}


def _names_a_target(fields: dict[str, Any]) -> bool:
    return any(fields.get(name) is not None for name in ("target", "start", "end"))


def _analysis(text: str, start: int, end: int) -> Analysis:
    left, right = shared_window(text, start, end, _TAGGER_WORDS)
    return analyse(left, " ".join(text[start:end].split()), right)


def _may_change(target: Target) -> bool:
    """Numbers, addresses and contractions never do. A name does only if the caller gives a part of speech."""
    word = target.text[target.start : target.end]
    if (
        not is_wording(word)
        or _CONTRACTION.search(word)
        or _CONTRACTION.match(target.text, target.end, target.end + 3)
    ):
        return False
    if target.pos is None and _analysis(target.text, target.start, target.end).is_proper:
        return False
    low = max(0, target.start - _LANGUAGE_REACH)
    if any(a <= target.start - low < b for a, b in foreign_spans(target.text[low : target.end + _LANGUAGE_REACH])):
        raise ValueError(_NOT_ENGLISH)
    return True


def _content_words(text: str) -> list[Target]:
    if len(text) > MAX_SWEEP_CHARACTERS:
        raise ValueError(
            f"The text has {len(text):,} characters, and the limit without a target is {MAX_SWEEP_CHARACTERS:,}: "
            "name a target, or pass its paragraphs as a list."
        )
    rules = EditingRules(text, edit_quotations=True)  # a suggestion changes nothing until the caller takes it
    spans = [span for span in zip(rules.starts, rules.ends, strict=True) if rules.is_prose(*span)]
    targets = [Target(text, *span) for span in spans if _analysis(text, *span).is_content]
    if rules.foreign and not targets:
        raise ValueError(_NOT_ENGLISH)
    return targets


def _offsets(place: Place) -> list[int]:
    """Those that an edit may change, apart from an article's."""
    degree = degree_before(place.text, place.start, place.end, "ADV")
    return [*range(degree.start() if degree else place.start, place.end), *range(*place.particle or (0, 0))]


def _with_particle(target: Target) -> tuple[Target, Place]:
    """The target as the models should see it, and its place. A phrasal verb is replaced whole, particle and all."""
    text, start, end = target.text, target.start, target.end
    place = Place(text, start, end)
    if target.pos not in (None, "VERB") or (target.pos is None and _analysis(text, start, end).pos != "VERB"):
        return target, place
    left = shared_window(text, start, end, _TAGGER_WORDS)[0]
    span = particle_of(left, text[start:end], text[end : end + _PARTICLE_REACH])
    if span is None:
        return target, place
    first, last = end + span[0], end + span[1]
    if text[end:first].isspace():
        return replace(target, end=last, pos="VERB"), replace(place, end=last)
    head = text[max(0, start - _PARTICLE_REACH) : start]
    verb = f"{text[start:end]} {text[first:last]}"
    joined = head + verb + text[end:first].rstrip() + text[last : last + _PARTICLE_REACH]
    return Target(joined, len(head), len(head) + len(verb), "VERB"), replace(place, particle=(first, last))


def _suggestions(place: Place, ranking: Ranking, lazy: bool) -> Iterator[dict[str, Any]]:
    seen = set()
    for candidate, score in ranking:
        word, edits = fit(replace(place, pos=candidate.pos), _lower_case(candidate))
        if candidate.given is None and (word in seen or not any(edit["old"] != edit["new"] for edit in edits)):
            continue
        seen.add(word)
        given = {} if candidate.given is None else {"candidate": candidate.given}
        fields = {"substitute": word, "lemma": candidate.lemma, "score": score, "edits": edits, **given}
        yield Suggestion(fields, place.text) if lazy else {**fields, "sequence": apply_edits(place.text, edits)}


def _lower_case(candidate: Candidate) -> str:
    """A caller's own capitals stay."""
    return candidate.form if candidate.given and not candidate.given.islower() else candidate.form.lower()
