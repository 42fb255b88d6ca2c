"""How much text a keyed mark needs, whole and after damage.

The gate judges each site once, in its unedited sentence, so that many keys can be tried. Reading is `paralsw.detect`.
"""

import statistics
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

import numpy as np

import paralsw
from paralsw.text.edits import apply_edits
from paralsw.watermark.gate import threshold_for
from paralsw.watermark.keyed.checks import Checks, encode
from paralsw.watermark.keyed.draft import Change, Draft
from paralsw.watermark.payload import Payload

from ..charts import chart
from ..corpora import CORPORA
from ..reporting import print_table
from ..watermark.damage import EDITS, edit_words, misread, shuffle_sentences
from ..watermark.samples import cached_gate, common_arguments, draft_of

LENGTHS = (500, 1000, 1500, 2000, 3000, 4000, 5000, 6000, 8000, 10000)
Damage = Callable[[str, Random], str]


class Marker:
    def __init__(self, draft: Draft, safe: list[Change]):
        self.draft, self.safe = draft, safe

    def changes(self, key: paralsw.Key, payload: Payload) -> set[int]:
        agreement = Checks.of(self.draft.sites, key).agreement(*encode(payload))
        return {number for number, change in enumerate(self.safe) if agreement[change.site] < 0}

    def mark(self, key: paralsw.Key, payload: Payload, second_key: paralsw.Key | None = None) -> str:
        made = self.changes(key, payload)
        if second_key:  # the worst case: the second marker's gate lets every edit be turned back
            wanted = self.changes(second_key, Payload())
            made = wanted | {number for number in made if not self._reversible(self.safe[number])}
        return apply_edits(self.draft.text, [edit for number in made for edit in self.safe[number].edits])

    def _reversible(self, change: Change) -> bool:
        return bool(self.draft.swaps.get(change.swap.target))


def whole(text: str, chooser: Random) -> str:
    return text


def rates(marker: Marker, id_bits: int, damage: Damage | None, trials: int) -> list[float]:
    """The share of trials that read the payload, at each length. With no `damage`, another key marks it again."""
    chooser, texts = Random(id_bits), []
    for _ in range(trials):
        key, second_key = (paralsw.Key(chooser.randbytes(32)) for _ in range(2))
        payload = Payload(id=chooser.randrange(2 ** (id_bits - 1), 2**id_bits)) if id_bits else Payload()
        texts.append((key, payload, marker.mark(key, payload, None if damage else second_key).split()))
    shares: list[float] = []
    for length in LENGTHS:
        if shares[-2:] == [1, 1]:  # longer texts are not tried
            break
        read = 0
        for key, payload, words in texts:
            first = chooser.randrange(max(1, len(words) - length))
            found = paralsw.detect((damage or whole)(" ".join(words[first : first + length]), chooser), key)
            if found.id not in (None, payload.id):
                raise SystemExit("An id was read that had not been embedded.")
            read += found.detected and found.id == payload.id
        shares.append(read / trials)
    return shares + [1.0] * (len(LENGTHS) - len(shares))


def needed(shares: list[float]) -> float:
    """The shortest length from which on 95% of the trials succeed."""
    return next((length for at, length in enumerate(LENGTHS) if min(shares[at:]) >= 0.95), float("inf"))


def shown(words: float) -> str:
    return f"{words:,.0f}" if words <= LENGTHS[-1] else f"over {LENGTHS[-1]:,}"


def report_lengths(markers: dict[str, Marker], trials: int) -> dict[str, np.ndarray]:
    conditions: dict[str, tuple[int, Damage]] = {
        "Presence": (0, whole),
        "11-bit id": (11, whole),
        "32-bit id": (32, whole),
        "32-bit id, 5% of words changed": (32, partial(edit_words, share=0.05)),
    }
    shares = {name: [rates(marker, *how, trials) for marker in markers.values()] for name, how in conditions.items()}
    rows = [
        [
            corpus,
            f"{100 * len(marker.safe) / len(marker.draft.words):.1f}",
            *(shown(needed(s[at])) for s in shares.values()),
        ]
        for at, (corpus, marker) in enumerate(markers.items())
    ]
    rows.append(["Median", "", *(shown(statistics.median(map(needed, s))) for s in shares.values())])
    print_table(f"Words for 95% of {trials} trials", ["Corpus", "Usable sites per 100 words", *conditions], rows)
    return {name: np.mean(values, 0) for name, values in shares.items()}


def report_damage(markers: dict[str, Marker], trials: int) -> dict[str, np.ndarray]:
    conditions: dict[str, Damage | None] = {
        f"{share:.1%} {kind}": partial(edit_words, share=share, kinds=(kind,))
        for kind in EDITS
        for share in (0.025, 0.05, 0.1)
    }
    conditions |= {"Sentences shuffled": shuffle_sentences, "1% of letters misread": misread, "Marked again": None}
    shares = {
        name: np.mean([rates(m, 32, how, trials) for m in markers.values()], 0) for name, how in conditions.items()
    }
    rows = [[name, *(f"{100 * share:.0f}" for share in values[3:])] for name, values in shares.items()]
    title = f"32-bit ids read, % of {trials * len(markers)} trials over all corpora, by words"
    print_table(title, ["Damage", *(f"{length:,}" for length in LENGTHS[3:])], rows)
    return shares


def main() -> None:
    parser = common_arguments(__doc__)
    parser.add_argument("--words", type=int, default=10_000, help="of each corpus")
    parser.add_argument("--strength")
    parser.add_argument("--trials", type=int, default=40, help="for each corpus and length")
    parser.add_argument("--damage-trials", type=int, default=3)
    parser.add_argument("--plot", type=Path)
    arguments = parser.parse_args()
    gate, threshold, markers = cached_gate(arguments.cache), threshold_for(arguments.strength), {}
    for corpus in CORPORA:
        draft = draft_of(corpus, arguments.words, arguments.data)
        markers[corpus] = Marker(draft, draft.choose(range(len(draft.sites)), gate, threshold, together=False))
    panels = [report_lengths(markers, arguments.trials)]
    if arguments.damage_trials:
        damaged = report_damage(markers, arguments.damage_trials)
        panels += [
            {name: damaged[name] for name in damaged if name.endswith(EDITS) == edits} for edits in (True, False)
        ]
    if arguments.plot:
        with chart(arguments.plot, "Words in the excerpt", "Read, %", panels=3) as axes:
            for panel, curves in zip(axes, panels, strict=False):
                for name, shares in curves.items():
                    panel.plot(LENGTHS, 100 * shares, label=name)
                panel.legend(fontsize=8)


if __name__ == "__main__":
    main()
