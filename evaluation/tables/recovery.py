"""How much text a keyed mark needs, whole and after damage. Reading is `paralsw.detect`."""

import argparse
import multiprocessing
import re
import statistics
import sys
import textwrap
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from random import Random

import numpy as np

import paralsw
from paralsw.editing import threshold_for
from paralsw.watermark.damage import edit_words
from paralsw.watermark.keyed import OTHER_WORDS
from paralsw.watermark.keyed.embedding import Marker
from paralsw.watermark.keyed.formats import FORMAT_2
from paralsw.watermark.payload import Payload

from ..arguments import data_arguments
from ..cache import Store
from ..corpora import CORPORA, workplace_documents
from ..reporting import print_table
from ..watermark.samples import WORKPLACE, Run, Sample, load_sample

LENGTHS = (600, 800, 1000, 1400, 2000, 3000, 5000, 7000, 10000)
PAYLOADS = {"Presence": 0, "11-bit id": 11, "32-bit id": 32}
READ, EDITED, ENOUGH = "As marked", "5% of words changed", 0.9
Outcome = dict[str, float]
_store = cache(Store)
_workers = cache(partial(ProcessPoolExecutor, mp_context=multiprocessing.get_context("spawn")))


def forwarded(text: str, chooser: Random, data: Path) -> str:
    """Quoted, amid other prose, and with no headers that would show where it starts."""
    other = " ".join(chooser.sample(workplace_documents("fit", data), 12)).split()[:OTHER_WORDS]
    cut = chooser.randrange(len(other))
    return textwrap.indent(textwrap.fill(" ".join([*other[:cut], text, *other[cut:]]), 70), "> ")


def reformatted(text: str, chooser: Random) -> str:
    return textwrap.fill(re.sub(r"[^\w\s]", "", text.upper()), 70)


def half(text: str, chooser: Random) -> str:
    words = text.split()
    return " ".join(words[chooser.randrange(len(words) // 2) :][: len(words) // 2])


def fates(data: Path) -> dict[str, Callable[[str, Random], str]]:
    return {
        READ: lambda text, chooser: text,
        "Reformatted": reformatted,
        "In a thread": partial(forwarded, data=data),
        EDITED: partial(edit_words, share=0.05),
        "Half of it": half,
    }


def trial(arguments: argparse.Namespace, id_bits: int, tried: Sequence[str], run: Run) -> Outcome:
    """Mark the run with a key of its own, and say after which fates the payload is read."""
    name = [FORMAT_2, id_bits, tried, run.text, [(own.edits, round(own.safety, 3)) for own in run.safe]]
    if (outcome := _store(arguments.cache).get(name)) is None:
        chooser, (draft, judge) = Random(f"{id_bits} {run.text}"), run.prepared()
        key = paralsw.Key(chooser.randbytes(32))
        payload = Payload(id=chooser.randrange(2 ** (id_bits - 1), 2**id_bits)) if id_bits else Payload()
        result = Marker(key, judge).mark(draft, payload, threshold_for(arguments.strength))
        outcome = dict.fromkeys(tried, 0.0)
        if result:
            outcome |= {"edits": len(result["edits"]), "voting": result["coding"] == "voting"}
            for fate in tried:
                found = paralsw.detect(fates(arguments.data)[fate](result["text"], chooser), key)
                if found.payloads - {payload, Payload()}:
                    raise ValueError("An id was read that had not been embedded.")
                outcome[fate] = payload in found.payloads
        _store(arguments.cache).put(name, outcome)
    return outcome


def trials(arguments: argparse.Namespace, id_bits: int, tried: Sequence[str], runs: Sequence[Run]) -> Outcome:
    """The means. Those of `edits` and `voting` are over the runs that took a mark."""
    outcomes = list(_workers(arguments.jobs).map(partial(trial, arguments, id_bits, list(tried)), runs))
    names = {name for outcome in outcomes for name in outcome}
    return {name: float(np.mean([own[name] for own in outcomes if name in own])) for name in names}


def by_length(
    arguments: argparse.Namespace, sample: Sample, id_bits: int, tried: Sequence[str], count: int
) -> dict[int, Outcome]:
    """From a length that is hopeless, up to the first at which enough of the marks survive editing."""
    found: dict[int, Outcome] = {}
    for length in (own for own in LENGTHS if 31 * id_bits <= own <= len(sample.words)):
        found[length] = trials(arguments, id_bits, tried, sample.runs(length, count))
        print(sample.corpus, id_bits, length, found[length], file=sys.stderr)
        if found[length][EDITED] >= ENOUGH:
            break
    return found


def report_workplace(arguments: argparse.Namespace, sample: Sample) -> None:
    tried, rows = list(fates(arguments.data)), []
    for name in ("Presence", "32-bit id"):
        for length, own in by_length(arguments, sample, PAYLOADS[name], tried, arguments.runs).items():
            shares = (f"{100 * own.get(column, 0):.0f}" for column in (*tried, "voting"))
            rows.append([name, f"{length:,}", *shares, f"{own.get('edits', 0):.0f}"])
    header = ["Payload", "Words", *tried, "Voting, of those marked", "Edits"]
    print_table(f"Marks read, % of {arguments.runs} runs of joined workplace documents", header, rows)


def report_documents(arguments: argparse.Namespace, sample: Sample) -> None:
    shares = [f"{trials(arguments, bits, [READ], sample.documents)[READ]:.0%}" for bits in PAYLOADS.values()]
    median = statistics.median(len(own.text.split()) for own in sample.documents)
    row = [len(sample.documents), f"{median:,.0f}", f"{_usable(sample):.1f}", *shares]
    print_table("Documents that take a mark", ["Documents", "Median words", "Places in 100 words", *PAYLOADS], [row])


def _usable(sample: Sample) -> float:
    return 100 * len({change.span[0] for change in sample.safe}) / len(sample.words)


def report_corpora(arguments: argparse.Namespace, samples: Sequence[Sample]) -> None:
    rows = []
    for sample in samples:
        curves = [by_length(arguments, sample, bits, [READ, EDITED], arguments.corpus_runs) for bits in (0, 32)]
        needed = [
            next((f"{length:,}" for length, own in curve.items() if own[fate] >= ENOUGH), f"over {max(curve):,}")
            for fate in (READ, EDITED)
            for curve in curves
        ]
        rows.append([sample.corpus, f"{_usable(sample):.1f}", *needed])
    header = ["Corpus", "Places in 100 words", "Presence", "32-bit id", "Presence, edited", "32-bit id, edited"]
    print_table(f"Words for {ENOUGH:.0%} of {arguments.corpus_runs} runs", header, rows)


def main() -> None:
    parser = data_arguments(__doc__, cache="gate")
    parser.add_argument("--parts", nargs="+", choices=["runs", "documents", "corpora"])
    parser.add_argument("--split", choices=["fit", "test"], default="test", help="of the workplace documents")
    parser.add_argument("--strength")
    parser.add_argument("--runs", type=int, default=100, help="of each length, of workplace prose")
    parser.add_argument("--corpus-runs", type=int, default=10, help="of each length, for each other corpus")
    parser.add_argument("--words", type=int, default=5000, help="of each other corpus")
    parser.add_argument("--jobs", type=int, default=2, help="processes")
    arguments = parser.parse_args()
    parts, threshold = arguments.parts or ["runs", "documents", "corpora"], threshold_for(arguments.strength)

    @cache
    def sample(corpus: str) -> Sample:
        settings = (arguments.words, arguments.data, arguments.cache, threshold, arguments.jobs)
        return load_sample(corpus, arguments.split, *settings)

    if "runs" in parts:
        report_workplace(arguments, sample(WORKPLACE))
    if "documents" in parts:
        report_documents(arguments, sample(WORKPLACE))
    if "corpora" in parts:
        report_corpora(arguments, list(map(sample, CORPORA)))
    _workers(arguments.jobs).shutdown()


if __name__ == "__main__":
    main()
