"""Search the payloads and the stretches of a text for a mark, and allow for every one that was tried.

Each hypothesis has a share of the false-alarm budget, and the shares add up to at most 1. A p-value divided by its
hypothesis's share therefore holds for the whole search. Leaving a hypothesis untried never breaks that.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from ..significance import log_bound, p_value
from .checks import BLOCK_BITS, PRESENCE_SALTS, SALTS, SIZES, TAG_SLOTS, ParityChecks, salted
from .hadamard import parity_signs, scores

_SIZE_SHARES = {0: 0.32, 1: 0.16, 2: 0.08, 3: 0.32, **dict.fromkeys(SIZES[4:], 0.02)}
_TAG_SHARE = 0.9
_PLAIN_SHARE = 0.6
_CANDIDATES, _SALTED_CANDIDATES = 256, 32
# With fewer sites for each block, no payload could be read.
_LEAST_SITES = 16
_WINDOW_SITES, _WINDOW_DOUBLINGS = 48, 6
# In nats: a little more than the best value of a block gets by chance.
_CHANCE_EVIDENCE = 6.6
_VALUES = 2**BLOCK_BITS


@dataclass(frozen=True)
class Finding:
    """One hypothesis and its evidence. Only a test of the tag `proves_payload`: blocks can be right one by one.

    `span` is the run of sites in which it was found, if that is not the whole text.
    """

    value: int
    size: int
    salt: int
    period: int
    score: int
    weights: np.ndarray
    log_share: float
    proves_payload: bool
    span: tuple[int, int] | None = None

    @property
    def payload(self) -> tuple[int, int]:
        return self.value, self.size

    @cached_property
    def log_evidence(self) -> float:
        """A quick lower bound on -log(`p_value`), by which findings are ranked."""
        return self.log_share - float(log_bound(self.score, self.weights))

    @cached_property
    def p_value(self) -> float:
        if self.log_evidence < -6:  # not worth counting
            return 1.0
        return math.exp(min(0.0, math.log(p_value(self.score, self.weights)) - self.log_share))


def could_hold(sites: int, size: int, alpha: float) -> bool:
    """Whether so many sites could verify a payload of this size, if all of them agreed."""
    return sites >= -math.log2(alpha) and (not size or sites >= _LEAST_SITES * (size + TAG_SLOTS))


def in_whole_text(checks: ParityChecks, size: int, share: float) -> Iterator[Finding]:
    distinct = checks.window(0, len(checks))
    if not size or len(distinct) >= _LEAST_SITES * (size + TAG_SLOTS):
        yield from _read(distinct, size, share, _CANDIDATES)


def in_passages(checks: ParityChecks, share: float) -> Iterator[Finding]:
    """Overlapping windows of doubling lengths, for a marked passage inside other text."""
    for size in SIZES:
        lengths = [_WINDOW_SITES * (size + TAG_SLOTS) * 2**doubling for doubling in range(_WINDOW_DOUBLINGS)]
        windows = [
            (min(first, len(checks) - length), length)
            for length in lengths
            if length < len(checks)
            for first in range(0, len(checks) - length // 2, length // 2)
        ]
        for first, length in windows:
            findings = _read(checks.window(first, first + length), size, share / len(windows), 1)
            yield from (
                replace(finding, span=(first, first + length)) for finding in findings if finding.log_evidence > 0
            )


def _read(checks: ParityChecks, size: int, share: float, candidates: int) -> Iterator[Finding]:
    """The blocks' sites rank the payloads, and the tag's sites, which had no say in that, test them."""
    blocks = checks.blocks(size)
    on_tag, on_blocks = blocks >= size, blocks < size
    many_salts = not size and candidates > 1 and len(checks) >= _LEAST_SITES * TAG_SLOTS
    log_share = math.log(share * _SIZE_SHARES[size] / checks.weights.shape[1])
    tag_masks, block_masks, rows = checks.masks[on_tag], checks.masks[on_blocks], blocks[on_blocks]
    for period, weights in enumerate(checks.weights.T):
        votes = checks.signs * weights
        by_block = scores(votes[on_blocks], block_masks, _VALUES, rows, size)
        values, block_scores = _best_values(by_block, candidates)
        if candidates == 1 and -log_bound(block_scores[0], weights[on_blocks]) < _CHANCE_EVIDENCE * size:
            continue  # of the many windows, most are not worth testing
        tags = np.array([checks.tag_of(value, size) for value in values], np.uint64)
        tag_votes = parity_signs(tag_masks, tags[:, None]) * votes[on_tag]
        for salts, tag_scores, salt_share in _by_salt(tag_votes, tag_masks, many_salts):
            ranks = np.arange(1, len(salts) + 1)
            shares = np.log((_TAG_SHARE if size else 1) / ranks / (1 / ranks).sum())
            tests = [(tag_scores, weights[on_tag], shares, True)]
            if size:
                any_payload = np.full(len(salts), math.log(1 - _TAG_SHARE) - size * math.log(_VALUES))
                tests.append((block_scores[: len(salts)] + tag_scores, weights, any_payload, False))
            for totals, coins, own_shares, proves_payload in tests:
                best = int((own_shares - log_bound(totals, coins)).argmax())
                salt, whole_share = int(salts[best]), log_share + math.log(salt_share) + own_shares[best]
                value = salted(values[best], size, salt)
                yield Finding(value, size, salt, period, int(totals[best]), coins, whole_share, proves_payload)


def _by_salt(tag_votes: np.ndarray, masks: np.ndarray, many: bool) -> Iterator[tuple[np.ndarray, np.ndarray, float]]:
    """Each candidate's salt and tag score, and a salt's share: with no salt, and then with the best of each range."""
    yield np.zeros(len(tag_votes), int), tag_votes.sum(1), _PLAIN_SHARE
    leaders = tag_votes[:_SALTED_CANDIDATES]
    ranges = [(1, SALTS), (SALTS, PRESENCE_SALTS)][: 1 + many]
    by_salt = scores(leaders, masks, ranges[-1][1], np.arange(len(leaders))[:, None], len(leaders))
    for first, stop in ranges:
        own = by_salt[:, first:stop]
        yield own.argmax(1) + first, own.max(1), (1 - _PLAIN_SHARE) / len(ranges) / (stop - first)


def _best_values(by_block: np.ndarray, count: int) -> tuple[list[int], np.ndarray]:
    """The best payloads and their scores, in order, from the score of each value of each block."""
    if count == 1:
        best = by_block.argmax(1).tolist()
        return [sum(value << (BLOCK_BITS * at) for at, value in enumerate(best))], by_block.max(1).sum(keepdims=True)
    values, totals = [0], np.zeros(1)
    for at, block in enumerate(by_block):
        leaders = np.argsort(-block, kind="stable")[:count]
        rows, columns = _leading_pairs(len(values), count)
        sums = totals[rows] + block[leaders[columns]]
        kept = np.argsort(-sums, kind="stable")[:count]
        pairs = zip(rows[kept].tolist(), leaders[columns[kept]].tolist(), strict=True)
        values, totals = [values[row] | digit << (BLOCK_BITS * at) for row, digit in pairs], sums[kept]
    return values, totals


@cache
def _leading_pairs(rows: int, count: int) -> tuple[np.ndarray, ...]:
    """The ranks in two sorted lists whose sums can be among the best `count`."""
    return np.nonzero(np.outer(np.arange(1, rows + 1), np.arange(1, count + 1)) <= count)


def best_of(findings: Iterable[Finding], payload_only: bool = False) -> Finding | None:
    eligible = [finding for finding in findings if finding.proves_payload or not payload_only]
    return max(eligible, key=lambda finding: finding.log_evidence, default=None)


def p_value_of(checks: ParityChecks, value: int, size: int) -> float:
    """The level at which the detector, given these sites as a whole text, verifies this payload."""
    finding = best_of(in_whole_text(checks, size, checks.format.whole_share), payload_only=True)
    return finding.p_value if finding is not None and finding.value == value else 1.0
