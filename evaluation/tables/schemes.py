"""The paper's measures for the exchange scheme and BERT-NLW, and what paraphrasing does to a keyed mark."""

import argparse
import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import transformers

import paralsw
from paralsw.defaults import GATE_MODEL
from paralsw.text.edits import Edit
from paralsw.text.quotations import quoted_spans

from ..arguments import data_arguments
from ..blind_reading import Line, add_reading_options, line_for, run_reading
from ..corpora import CORPORA, load_corpus
from ..reporting import mean, print_table, resamples
from ..running import load_pipeline, parallel_map
from ..watermark.damage import split_sentences
from ..watermark.entailment import entailment
from ..watermark.exchange_samples import Sample, bit_errors, read_samples
from ..watermark.samples import opening

SECTIONS = ("payload", "recovery", "errors", "reading", "paraphrasing")
VERDICTS_FILE = Path(__file__).with_name("exchange_reading.tsv")
_EDITS_READ, _UNTOUCHED_READ = 25, 5  # of each corpus and scheme, at most


def report_payload(samples: Sequence[Sample], data: Path) -> None:
    rows: list[list[Any]] = []
    counts = []
    for sample in samples:
        whole, words = load_corpus(sample.corpus, "test", data), len(sample.text.split())
        quoted = sum(len(whole[start:end].split()) for start, end in quoted_spans(whole)) / len(whole.split())
        own = [(len(sample.text[start:end].split()), len(sites)) for (start, end), sites in sample.baseline.items()]
        rows.append([sample.corpus, f"{100 * quoted:.0f}", words, len(sample.sites), *np.sum(own, 0)])
        counts += own
    rows.append(["All", "", *np.sum([row[2:] for row in rows], 0)])
    header = ["Corpus", "Quoted, %", "Words", "Sites", "Bits per word", "BERT-NLW: words", "Sites", "Bits per word"]
    cells = [[*row[:4], f"{row[3] / row[2]:.3f}", *row[4:], f"{row[5] / row[4]:.3f}"] for row in rows]
    print_table("Payload", header, cells)
    *_, words, sites, baseline_words, baseline_sites = rows[-1]
    drawn = np.array(counts)[resamples(len(counts))].sum(1)
    ratio, ratios = (
        sites / words * own[..., 0] / own[..., 1] for own in (np.array([baseline_words, baseline_sites]), drawn)
    )
    low, high = np.percentile(ratios, [2.5, 97.5])
    print(f"\nThat is {ratio:.1f} times BERT-NLW's payload ({low:.1f} to {high:.1f} over resamples of its sentences).")


def lines_to_read(samples: Sequence[Sample]) -> list[Line]:
    """A seeded sample of each scheme's edits, each made alone, mixed with untouched words."""
    lines = []
    for sample in samples:
        words = [
            Edit(start=own.start(), end=own.end(), old=own[0], new=own[0])
            for own in re.finditer(r"(?<= )[a-z]{4,}(?= )", sample.text)
        ]
        edits = {"exchange": [site.edit for site in sample.sites], "BERT-NLW": sum(sample.baseline.values(), [])}
        for scheme, own in edits.items():
            chooser = Random(scheme)
            chosen = chooser.sample(own, min(len(own), _EDITS_READ)) + chooser.sample(words, _UNTOUCHED_READ)
            lines += [line_for(f"{scheme}/{sample.corpus}", sample.text, edit, []) for edit in chosen]
    return Random(0).sample(lines, len(lines))


def scheme_of(line: Line) -> str:
    return line.corpus.partition("/")[0]


def report_recovery(lines: Sequence[Line]) -> None:
    """Table 6: how often a masked model prefers the original word of a pair."""
    fill, rows = transformers.pipeline("fill-mask", GATE_MODEL[0], revision=GATE_MODEL[1]), []

    def is_recovered(line: Line) -> bool:
        best = fill(f"{line.left} {fill.tokenizer.mask_token}{line.right}", targets=[f" {line.old}", f" {line.new}"])[
            0
        ]
        return best["token"] == fill.tokenizer.encode(f" {line.old}", add_special_tokens=False)[0]

    for scheme in ("exchange", "BERT-NLW"):
        own = [line for line in lines if scheme_of(line) == scheme and line.old != line.new]
        pairs = [(f"{line.left} {line.old}{line.right}", f"{line.left} {line.new}{line.right}") for line in own]
        both_ways = np.minimum(entailment(pairs), entailment([pair[::-1] for pair in pairs])) > 0.5
        rows.append([scheme, len(own), mean(100.0 * is_recovered(line) for line in own), mean(100.0 * both_ways)])
    print_table("Recoverability", ["Scheme", "Edits", "Recoverable, %", "Entailed both ways, %"], rows)


def report_errors(samples: Sequence[Sample], arguments: argparse.Namespace) -> None:
    """Table 8: random bits are written into the first sentences of each sample, and read back."""
    pattern = re.compile(rf"(?:\S+\s+){{{arguments.error_words}}}.*?[a-z]{{3}}\.(?=\s)", re.DOTALL)
    texts, rows = [pattern.findall(sample.text)[0] for sample in samples], []
    for name, tested in (("With the test", True), ("Without it", False)):
        count = partial(bit_errors, tested=tested, cache_file=arguments.cache)
        bits, lost, wrong = np.sum(list(parallel_map(count, texts, arguments.jobs, name)), 0)
        rows.append([name, sum(len(text.split()) for text in texts), bits, lost, wrong])
    print_table("Bit errors", ["", "Words", "Bits", "Pairs not found again", "Bits read wrongly"], rows)


def report_paraphrasing(pipe: Any, data: Path, corpora: Sequence[str], words: int) -> None:
    """Mark with the real pipeline, and have the default paraphraser rewrite every sentence."""
    key, rows = paralsw.Key(bytes(32)), []
    for corpus in corpora:
        marked = pipe(opening(corpus, words, data), key=key, scheme="keyed", edit_quotations=True)
        sentences, rewritten = sorted(split_sentences(marked["text"]), key=len), []
        for first in range(0, len(sentences), 24):
            prompts = [pipe.prompt + sentence for sentence in sentences[first : first + 24]]
            inputs = pipe.tokenizer(prompts, return_tensors="pt", padding=True).to(pipe.device)
            # Left to itself it mostly copies, so it may not repeat three of the source's tokens in a row.
            ids = pipe.model.generate(
                **inputs, max_new_tokens=inputs.input_ids.shape[1], encoder_no_repeat_ngram_size=3
            )
            rewritten += pipe.tokenizer.batch_decode(ids, skip_special_tokens=True)
        kept = np.mean(
            [SequenceMatcher(None, a.split(), b.split()).ratio() for a, b in zip(sentences, rewritten, strict=True)]
        )
        after = paralsw.detect(" ".join(rewritten), key)
        rows.append([corpus, words, f"{100 * (1 - kept):.0f}", f"{marked['p_value']:.0e}", f"{after.p_value:.0e}"])
    print_table("Every sentence paraphrased", ["Corpus", "Words", "Changed, %", "p before", "p after"], rows)


def main() -> None:
    parser = data_arguments(__doc__, cache="exchange")
    parser.add_argument("--sections", nargs="+", choices=SECTIONS, default=SECTIONS)
    parser.add_argument("--words", type=int, default=1000, help="of each corpus, at least")
    parser.add_argument("--baseline-words", type=int, default=90, help="of each corpus for BERT-NLW, which is slow")
    parser.add_argument("--error-words", type=int, default=15, help="of each corpus for the bit errors, at least")
    parser.add_argument("--jobs", type=int, default=2, help="processes, with one thread each")
    add_reading_options(parser)
    arguments = parser.parse_args()
    samples = read_samples(CORPORA if set(arguments.sections) - {"paraphrasing"} else [], arguments)
    if "payload" in arguments.sections:
        report_payload(samples, arguments.data)
    if "recovery" in arguments.sections:
        report_recovery(lines_to_read(samples))
    if "errors" in arguments.sections:
        report_errors(samples, arguments)
    if "reading" in arguments.sections and (arguments.sheets or arguments.answers or VERDICTS_FILE.exists()):
        run_reading(lines_to_read(samples), VERDICTS_FILE, arguments, scheme_of)
    if "paraphrasing" in arguments.sections:
        report_paraphrasing(load_pipeline("text-watermarking"), arguments.data, ["pride_and_prejudice"], 2500)


if __name__ == "__main__":
    main()
