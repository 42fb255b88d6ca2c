"""How much text a keyed mark needs, whole and after damage. Reading is `paralsw.detect`."""

import statistics
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

import numpy as np

import paralsw
from paralsw.editing import threshold_for
from paralsw.watermark.payload import Payload

from ..arguments import data_arguments
from ..charts import chart
from ..corpora import CORPORA
from ..reporting import print_table
from ..watermark.damage import EDITS, edit_words, misread, shuffle_sentences
from ..watermark.marking import Sample
from ..watermark.samples import cached_gate, opening

LENGTHS = (500, 750, 1000, 1250, 1500, 2000, 2500, 3000, 4000, 5000, 6000, 8000, 10000)
_FIRST_SHOWN = LENGTHS.index(2000)  # in the table of damage
# What reaches the detector of a text of some length, which was marked with a key and a payload.
Fate = Callable[[Sample, int, paralsw.Key, Payload, Random], str]


def whole(sample: Sample, length: int, key: paralsw.Key, payload: Payload, chooser: Random) -> str:
    return sample.piece(length, chooser).mark(key, payload)


def damaged(damage: Callable[[str, Random], str]) -> Fate:
    return lambda sample, length, key, payload, chooser: damage(whole(sample, length, key, payload, chooser), chooser)


def excerpt(sample: Sample, length: int, key: paralsw.Key, payload: Payload, chooser: Random) -> str:
    words = sample.whole.mark(key, payload).split()
    first = chooser.randrange(max(1, len(words) - length))
    return " ".join(words[first : first + length])


def marked_again(sample: Sample, length: int, key: paralsw.Key, payload: Payload, chooser: Random) -> str:
    return sample.piece(length, chooser).mark(key, payload, paralsw.Key(chooser.randbytes(32)))


def rates(sample: Sample, id_bits: int, fate: Fate, trials: int) -> list[float]:
    """The share of trials that read the payload, at each length."""
    chooser, shares = Random(id_bits), list[float]()
    for length in LENGTHS:
        if shares[-2:] == [1, 1]:  # longer texts are not tried
            break
        read = 0
        for _ in range(trials):
            key = paralsw.Key(chooser.randbytes(32))
            payload = Payload(id=chooser.randrange(2 ** (id_bits - 1), 2**id_bits)) if id_bits else Payload()
            found = paralsw.detect(fate(sample, length, key, payload, chooser), key)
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


def report_lengths(samples: list[Sample], trials: int) -> dict[str, np.ndarray]:
    conditions: dict[str, tuple[int, Fate]] = {
        "Presence": (0, whole),
        "11-bit id": (11, whole),
        "32-bit id": (32, whole),
        "32-bit id, 5% of words changed": (32, damaged(partial(edit_words, share=0.05))),
        "Presence in an excerpt": (0, excerpt),
        "32-bit id in an excerpt": (32, excerpt),
    }
    shares = {name: [rates(sample, *how, trials) for sample in samples] for name, how in conditions.items()}
    rows = [
        [
            sample.corpus,
            f"{100 * len(sample.whole.safe) / len(sample.whole.draft.words):.1f}",
            *(shown(needed(s[at])) for s in shares.values()),
        ]
        for at, sample in enumerate(samples)
    ]
    rows.append(["Median", "", *(shown(statistics.median(map(needed, s))) for s in shares.values())])
    print_table(f"Words for 95% of {trials} trials", ["Corpus", "Usable sites per 100 words", *conditions], rows)
    return {name: np.mean(values, 0) for name, values in shares.items()}


def report_damage(samples: list[Sample], trials: int) -> dict[str, np.ndarray]:
    conditions = {
        f"{share:.1%} {kind}": damaged(partial(edit_words, share=share, kinds=(kind,)))
        for kind in EDITS
        for share in (0.025, 0.05, 0.1)
    }
    conditions |= {
        "Sentences shuffled": damaged(shuffle_sentences),
        "1% of letters misread": damaged(misread),
        "Marked again": marked_again,
    }
    shares = {
        name: np.array([rates(s, 32, fate, trials) for s in samples]).mean(0) for name, fate in conditions.items()
    }
    rows = [[name, *(f"{100 * share:.0f}" for share in values[_FIRST_SHOWN:])] for name, values in shares.items()]
    title = f"32-bit ids read, % of {trials * len(samples)} trials over all corpora, by words"
    print_table(title, ["Damage", *(f"{length:,}" for length in LENGTHS[_FIRST_SHOWN:])], rows)
    return shares


def main() -> None:
    parser = data_arguments(__doc__, cache="gate")
    parser.add_argument("--words", type=int, default=10_000, help="of each corpus")
    parser.add_argument("--strength")
    parser.add_argument("--trials", type=int, default=40, help="for each corpus and length")
    parser.add_argument("--pieces", type=int, default=8, help="different texts among those trials")
    parser.add_argument("--damage-trials", type=int, default=3)
    parser.add_argument("--plot", type=Path)
    arguments = parser.parse_args()
    gate, threshold = cached_gate(arguments.cache), threshold_for(arguments.strength)
    texts = {corpus: opening(corpus, arguments.words, arguments.data) for corpus in CORPORA}
    samples = [Sample(corpus, text, gate, threshold, arguments.pieces) for corpus, text in texts.items()]
    panels = [report_lengths(samples, arguments.trials)]
    if arguments.damage_trials:
        curves = report_damage(samples, arguments.damage_trials)
        panels += [{name: curves[name] for name in curves if name.endswith(EDITS) == edits} for edits in (True, False)]
    if arguments.plot:
        with chart(arguments.plot, "Words", "Read, %", panels=3) as axes:
            for panel, curves in zip(axes, panels, strict=False):
                for name, shares in curves.items():
                    panel.plot(LENGTHS, 100 * shares, label=name)
                panel.legend(fontsize=8)


if __name__ == "__main__":
    main()
