"""Logits processors for a greedy `generate()` in which several rows reword the same source."""

import math
from collections import defaultdict
from collections.abc import Sequence

import torch
from transformers import LogitsProcessor

from .prefix_tree import Tokens

# The log-probability that a phrase's first token gains until the phrase is written.
_PHRASE_BONUS = 1.5
# No row leaves the others for a token that is less likely than this.
_LEAST_FORK = math.log(0.02)
_FORKS = 8


def _starts(part: Tokens, whole: Tokens) -> list[int]:
    return [at for at in range(len(whole) - len(part) + 1) if whole[at : at + len(part)] == part]


class KeepPhrases(LogitsProcessor):
    """Steers each row towards the phrases that it lacks, finishes those that it begins, and rations other tokens.

    A row that still ends without a phrase is the caller's to drop: made to go on, it would only ramble.

    Args:
        source: The tokens of the sentence, among which the phrases stand.
        limits: How often each token of the vocabulary may be written.
        longest, end: A row of `longest` tokens gets the `end` token.
    """

    def __init__(self, source: Tokens, phrases: Sequence[Tokens], limits: torch.Tensor, longest: int, end: int):
        self.phrases, self.limits, self.longest, self.end = phrases, limits, longest, end
        # A phrase has surely begun once a row has an opening of it that the source continues in no other way.
        self.next_token = {
            phrase[:length]: phrase[length]
            for phrase in phrases
            for length in range(2, len(phrase))
            if _starts(phrase[:length], source) == _starts(phrase, source)
        }

    def __call__(self, input_ids: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        limits = self.limits.to(scores.device)
        is_spent = (input_ids[:, :, None] == input_ids[:, None]).sum(2) >= limits[input_ids]
        scores = scores.masked_fill(limits == 0, -math.inf)
        scores.scatter_(1, input_ids, scores.gather(1, input_ids).masked_fill(is_spent, -math.inf))
        for row, tokens in enumerate(map(tuple, input_ids[:, 1:].tolist())):
            begun = [self.next_token[start] for start in self.next_token if tokens[-len(start) :] == start]
            if forced := [self.end] if len(tokens) >= self.longest else begun:
                scores[row] = -math.inf
                scores[row, forced[0]] = 0
            elif tokens:
                due = (one for one in self.phrases if len(_starts(one, tokens)) < self.phrases.count(one))
                for token in {phrase[tokens[-1] == phrase[0] and len(phrase) > 1] for phrase in due}:
                    scores[row, token] += _PHRASE_BONUS
        return scores


class SpreadRows(LogitsProcessor):
    """Shares the rows that have written the same tokens among the likely next ones, as seats are shared by votes.

    Beams differ only in a word or two, and samples stray into unlikely words. These rows part early, where the shape
    of the sentence is decided, and a row that is alone takes the likeliest token from then on.

    Args:
        spread: 1 shares the rows in proportion to the probabilities, and more favours the less likely tokens.
        costs: The log-probability that each token of the vocabulary loses first.
    """

    def __init__(self, spread: float, costs: torch.Tensor):
        self.spread, self.costs = spread, costs

    def __call__(self, input_ids: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        alike = defaultdict(list)
        for row, tokens in enumerate(input_ids[:, 1:].tolist()):
            alike[tuple(tokens)].append(row)
        distinct = scores[[rows[0] for rows in alike.values()]] - self.costs.to(scores.device)
        best = distinct.log_softmax(1).topk(min(_FORKS, scores.shape[1]))
        chosen = torch.full_like(scores, -math.inf)
        for rows, options, values in zip(alike.values(), best.indices.tolist(), best.values.tolist(), strict=True):
            least = min(_LEAST_FORK, values[0])
            votes = {token: value for token, value in zip(options, values, strict=True) if value >= least}
            seats = dict.fromkeys(votes, 0)
            for row in rows:
                token = max(votes, key=lambda token: votes[token] - self.spread * math.log(1 + 2 * seats[token]))
                seats[token] += 1
                chosen[row, token] = 0
        return chosen


class ByRows(LogitsProcessor):
    """Gives each run of rows its own processors. `runs` holds the number of rows and the processors of each."""

    def __init__(self, runs: Sequence[tuple[int, Sequence[LogitsProcessor]]], end: int):
        self.runs, self.end = runs, end

    def __call__(self, input_ids: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        first = 0
        is_open = (input_ids[:, 1:] != self.end).all(1).tolist()
        for count, processors in self.runs:
            if rows := [row for row in range(first, first + count) if is_open[row]]:
                own = scores[rows]
                for processor in processors:
                    own = processor(input_ids[rows], own)
                scores[rows] = own
            first += count
        return scores
