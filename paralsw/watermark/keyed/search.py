"""Find a key's voting marks in one format, on one budget of false alarms for the first and one for all the others."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..key import Key
from .checks import SIZES, TAG_SLOTS, ParityChecks, decode, log_ratio
from .decoding import Finding, best_of, in_passages, in_whole_text
from .formats import KeyedFormat
from .sites import Words
from .versions import LEAST_SITES, versions_in

# For further marks, the whole text's share goes to what the known marks leave of it, in two rounds.
_REST_SHARES = (2 / 3, 1 / 3)


class Search:
    """`best` is the strongest evidence of a mark. `proof` is the finding that verifies its payload, if one does."""

    def __init__(self, checks: ParityChecks, versions: Sequence[np.ndarray], alpha: float):
        self.checks, self.versions, self.alpha = checks, versions, alpha
        findings = self._as_whole_text(checks, checks.format.whole_share)
        self.proof = self._proof(findings)
        if not self.proof:
            findings += self._in_windows
            self.proof = self._proof(findings)
            findings += (one for one in self._in_versions if not self.proof or one.payload == self.proof.payload)
            self.proof = self._proof(findings)
        leaders = filter(None, (best_of(findings, payload_only) for payload_only in (True, False)))
        self.best = min(leaders, key=lambda finding: finding.p_value)
        self.detected = self.best.p_value <= alpha

    @classmethod
    def of(cls, words: Words, format: KeyedFormat, key: Key, alpha: float) -> "Search":
        sites = words.sites(format)
        return cls(ParityChecks.of(sites, format, key), versions_in(words.text, sites), alpha)

    @cached_property
    def marks(self) -> list[Finding]:
        """One finding for each payload. The first mark's leads, even if its payload is not verified."""
        if not self.proof:
            return [self.best] if self.detected else []
        marks = {self.proof.payload: self.proof}
        fresh = self._proofs([*self._in_windows, *self._in_versions])
        explained = np.zeros(len(self.checks), bool)
        explained[slice(*self.stretch(self.proof, among_others=True))] = True
        found = list(fresh)
        for share in (self.checks.format.whole_share * part for part in _REST_SHARES):
            for finding in fresh:
                explained[slice(*self.stretch(finding, among_others=True))] = True
            gaps = list(_gaps(explained))
            fresh = [
                replace(proof, span=gap)
                for gap in gaps
                if (proof := self._proof(self._as_whole_text(self.checks.window(*gap), share / len(gaps))))
            ]
            found += fresh
            if not fresh:
                break
        for finding in self._proofs(found):
            marks.setdefault(finding.payload, finding)
        return list(marks.values())

    def stretch(self, finding: Finding, among_others: bool = False) -> tuple[int, int]:
        """The run of sites that has the most evidence, as (first, stop)."""
        low, high = 0, len(self.checks)
        if among_others and finding.span:  # a look at the whole text for each of many marks would not be linear
            first, stop = finding.span
            low, high = max(low, 2 * first - stop), min(high, 2 * stop - first)
        near = self.checks.take(np.arange(low, high))
        ratios = log_ratio(near.agreement(*finding.payload, finding.salt) * near.weights[:, finding.period])
        if among_others and finding.size >= TAG_SLOTS:  # long payloads may have most of their blocks in common
            ratios[near.blocks(finding.size) < finding.size] = 0
        totals = np.append(0, ratios.cumsum())
        stop = max(1, int((totals - np.minimum.accumulate(totals)).argmax()))
        return low + int(totals[:stop].argmin()), low + stop

    @property
    def _parts_share(self) -> float:
        """Windows give up half of it only in a text that has versions."""
        return self.checks.format.parts_share / (2 if self.versions else 1)

    @cached_property
    def _in_windows(self) -> list[Finding]:
        return list(in_passages(self.checks, self._parts_share))

    @cached_property
    def _in_versions(self) -> list[Finding]:
        return [
            replace(finding, span=(int(rows[0]), int(rows[-1]) + 1))
            for rows in self.versions
            for finding in self._as_whole_text(self.checks.take(rows), self._parts_share / len(self.versions))
        ]

    def _as_whole_text(self, checks: ParityChecks, share: float) -> list[Finding]:
        """Each size in turn, until one verifies a payload."""
        findings: list[Finding] = []
        for size in SIZES:
            findings += in_whole_text(checks, size, share)
            if self._proof(findings):
                break
        return findings

    def _proof(self, findings: Iterable[Finding]) -> Finding | None:
        best = best_of(findings, payload_only=True)
        return best if best and best.p_value <= self.alpha and decode(*best.payload) else None

    def _proofs(self, findings: Iterable[Finding]) -> list[Finding]:
        """The best finding for each payload that is verified."""
        by_payload: dict[tuple[int, int], list[Finding]] = {}
        for finding in findings:
            by_payload.setdefault(finding.payload, []).append(finding)
        return [proof for own in by_payload.values() if (proof := self._proof(own))]


def _gaps(explained: np.ndarray) -> Iterator[tuple[int, int]]:
    """The runs of sites that no mark explains, and that could hold one."""
    edges = np.flatnonzero(np.diff(explained, prepend=True, append=True)).reshape(-1, 2)
    return ((first, stop) for first, stop in edges.tolist() if stop - first >= LEAST_SITES)
