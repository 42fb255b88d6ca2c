"""The exchangeability test (section 4.1): two words are exchangeable where each is the other's first substitute."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch

from ....batching import batches
from ....models.checkpoints import Checkpoint, prediction_head
from ....models.decoder import PrefixDecoder
from ....models.encoder import Segment, encode
from ....progress import Progress, track
from ..precision import DoublePrecision
from ..sites import Site
from .words import Place, find_places

T5_PROMPT = "Paraphrase this sentence: "
CONTEXT_MODEL = ("FacebookAI/roberta-base", "e2da8e2f811d1448a5b465c236feacd80ffbac7b")
# Batch size, threads and hardware move a float32 log-probability by about 1e-4 at most.
CLOSE_CALL = 2e-3
_PIECE_TOKENS = 48  # so that the oddest text stays within the masked model's 512 positions


@dataclass(frozen=True)
class Thresholds:
    top_k: int = 50  # a substitute's first token is among the paraphraser's likeliest
    least_fit: float = -7.5  # both words' log-probabilities in the masked sentence reach this
    widest_gap: float = 2.5  # and differ by no more: a word that is far likelier belongs to a fixed phrase


@dataclass
class _Trial:
    """One place's test, with the narrowest margin by which any of its comparisons was decided."""

    place: Place
    fit: torch.Tensor
    margin: float = float("inf")

    def at_least(self, value: float, bound: float) -> bool:
        self.margin = min(self.margin, abs(value - bound))
        return value >= bound


def _masked_row(context: Checkpoint, place: Place) -> tuple[list[int], int]:
    """What the masked model reads, and where in it the place is."""
    row, position = list(context.codec.opening), 0
    for number, piece in enumerate(place.around):
        row += [*([context.tokenizer.mask_token_id] if number else []), *context.codec.right(piece)[:_PIECE_TOKENS]]
        if number == place.gap:
            position = len(row)
    return row + context.codec.closing, position


class ExchangeabilityTest:
    """The paraphraser sees the prefix and the word. A masked model first strikes the rivals that do not fit."""

    def __init__(self, paraphraser: Checkpoint, prompt: str, context: Checkpoint):
        self.decoder = PrefixDecoder(paraphraser, prompt, restrict="last")
        self.context, self.head = context, prediction_head(context)
        self.thresholds = Thresholds()

    def sites(self, text: str, protect: Sequence[str], batch_size: int, progress: Progress = False) -> Iterator[Site]:
        """The text's sites in order, found as they are asked for."""
        places = find_places(text, protect)
        for batch in batches(track(list(places), "Reading", progress) if progress else places, batch_size):
            for place, partner in zip(batch, self.partners(batch), strict=True):
                if partner is not None:
                    yield Site(place.start, place.word, partner)

    @torch.inference_mode()
    def partners(self, places: Sequence[Place]) -> list[str | None]:
        """For each place, the word that is exchangeable with the one that stands there, if any."""
        partners = []
        for place, (partner, margin) in zip(places, self._run(places), strict=True):
            if margin < CLOSE_CALL:
                with DoublePrecision():
                    ((partner, _),) = self._run([place])
            partners.append(partner)
        return partners

    def _run(self, places: Sequence[Place]) -> list[tuple[str | None, float]]:
        trials = [_Trial(place, fit) for place, fit in zip(places, self._fits(places), strict=True)]
        firsts = self._first_substitutes(trials, [place.word for place in places])
        returns = self._first_substitutes(trials, firsts)
        return [
            (first if back == trial.place.word else None, trial.margin)
            for trial, first, back in zip(trials, firsts, returns, strict=True)
        ]

    def _fits(self, places: Sequence[Place]) -> torch.Tensor:
        """The masked model's log-probabilities at each place, shape (places, vocabulary)."""
        rows = [_masked_row(self.context, place) for place in places]
        states = encode(self.context.model, [Segment(row, [position]) for row, position in rows])
        return self.head(torch.cat([own[-1] for own in states])).log_softmax(-1).cpu()

    def _fitting_rivals(self, trial: _Trial, word: str) -> list[str]:
        def fit(form: str) -> float:
            return float(trial.fit[self.context.codec.word(form)[0]])

        return [
            rival
            for rival in trial.place.rivals(word)
            if trial.at_least(min(fit(word), fit(rival)), self.thresholds.least_fit)
            and trial.at_least(self.thresholds.widest_gap, abs(fit(word) - fit(rival)))
        ]

    def _first_substitutes(self, trials: Sequence[_Trial], words: Sequence[str | None]) -> list[str | None]:
        """FirstSub of equation 5, for each word in its trial's place."""
        asked = [
            (number, word, rivals)
            for number, word in enumerate(words)
            if word is not None and (rivals := self._fitting_rivals(trials[number], word))
        ]
        firsts: list[str | None] = [None] * len(trials)
        if not asked:
            return firsts
        prefixes = self.decoder.prefill([(trials[number].place.prefix, word, "") for number, word, _ in asked])
        for (number, _, rivals), prefix in zip(asked, prefixes, strict=True):
            trial, tokens = trials[number], {rival: self.decoder.codec.word(rival) for rival in rivals}
            likely = [rival for rival in rivals if self._in_top_k(trial, prefix.next_log_probs, tokens[rival][0])]
            if len(likely) > 1:
                rows = self.decoder.score(prefix, [tokens[rival] for rival in likely])
                ranked = sorted((-float(row.sum()), rival) for row, rival in zip(rows, likely, strict=True))
                trial.at_least(ranked[1][0], ranked[0][0])
                likely = [ranked[0][1]]
            firsts[number] = likely[0] if likely else None
        return firsts

    def _in_top_k(self, trial: _Trial, log_probs: torch.Tensor, token: int) -> bool:
        others = log_probs.index_fill(0, torch.tensor(token), -torch.inf)
        last_in = others.topk(min(self.thresholds.top_k, len(others))).values[-1]
        return trial.at_least(float(log_probs[token]), float(last_in))
