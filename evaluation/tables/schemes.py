"""The paper's measures for both of our schemes and for BERT-NLW, on the opening of each corpus's test part."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

import paralsw
from paralsw.editing import threshold_for
from paralsw.editing.readings import Question
from paralsw.editing.swaps import Swap
from paralsw.text.edits import Edit, apply_edits
from paralsw.text.windows import context_window
from paralsw.watermark.exchange.coder import ExchangeCoder
from paralsw.watermark.exchange.exchangeability import ExchangeabilityTest, _Trial
from paralsw.watermark.exchange.words import Place

from ..arguments import data_arguments
from ..corpora import CORPORA
from ..reporting import mean, print_table
from ..running import load_pipeline
from ..watermark.bert_nlw import BertNlw
from ..watermark.damage import split_sentences
from ..watermark.entailment import entailment
from ..watermark.samples import cached_gate, draft_of, opening

# A text, and for each of its sites the edits that would turn it.
Sites = tuple[str, list[Sequence[Edit]]]
_MOST_CHECKED = 25  # edits of each corpus


class NoExchangeabilityTest(ExchangeabilityTest):
    """A word's first substitute is its partner, whether or not it leads back."""

    def _run(self, places: Sequence[Place]) -> list[tuple[str | None, float]]:
        trials = [_Trial(place, fit) for place, fit in zip(places, self._fits(places), strict=True)]
        return [(first, float("inf")) for first in self._first_substitutes(trials, [place.word for place in places])]


def exchange_sites(text: str, test: ExchangeabilityTest) -> list[tuple[Edit, str]]:
    """Each site's edit and its present bit."""
    sites = [(site, site.place.start, site.place.word) for site in ExchangeCoder(test).sites(text)]
    return [(Edit(start=at, end=at + len(old), old=old, new=s.words[1 - int(s.bit)]), s.bit) for s, at, old in sites]


def bit_errors(text: str, sites: list[tuple[Edit, str]], test: ExchangeabilityTest) -> list[bool]:
    bits = Random(0).choices("01", k=len(sites))
    marked = apply_edits(text, [edit for (edit, own), bit in zip(sites, bits, strict=True) if own != bit])
    read = [bit for _, bit in exchange_sites(marked, test)]
    return [read[at : at + 1] != [bit] for at, bit in enumerate(bits)]


def measures(name: str, samples: list[Sites], cache_file: Path) -> list[object]:
    questions = []
    for text, sites in samples:
        for edits in sites[:_MOST_CHECKED]:
            start, end = edits[0]["start"], edits[-1]["end"]
            left, right = context_window(text, start, end, 20)
            new = " ".join(edit["new"] for edit in edits)
            questions.append(Question(left, text[start:end], new, right, Swap("", "", 0), False, False))
    readings = cached_gate(cache_file).reader.read(questions)
    pairs = [(f"{q.left} {q.old}{q.right}", f"{q.left} {q.new}{q.right}") for q in questions]
    both_ways = np.minimum(entailment(pairs), entailment([pair[::-1] for pair in pairs])) > 0.5
    words, sentences = (sum(len(split(text)) for text, _ in samples) for split in (str.split, split_sentences))
    count = sum(len(sites) for _, sites in samples)
    rates = [f"{count / words:.3f}", f"{count / sentences:.2f}"]
    return [name, words, count, *rates, mean(100.0 * (readings[:, 0] > readings[:, 1])), mean(100.0 * both_ways)]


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
    parser = data_arguments(__doc__, cache="gate")
    parser.add_argument("--words", type=int, default=300, help="of each corpus")
    parser.add_argument("--baseline-words", type=int, default=80, help="of each corpus for BERT-NLW, which is slow")
    arguments = parser.parse_args()
    # The scheme's own model, and not the default paraphraser, has to run both with and without the test.
    pipe, gate = load_pipeline("text-watermarking", scheme="exchange", model=None), cached_gate(arguments.cache)
    untested = NoExchangeabilityTest(pipe.checkpoint, pipe.prompt, pipe.test.context)
    samples: dict[str, list[Sites]] = {"keyed": [], "exchange": [], "BERT-NLW": []}
    errors, baseline = [], BertNlw()
    for corpus in CORPORA:
        draft = draft_of(corpus, arguments.words, arguments.data)
        changes = draft.choose(range(len(draft.sites)), gate, threshold_for(None), together=False)
        samples["keyed"].append((draft.text, [change.edits for change in changes]))
        samples["exchange"].append((draft.text, [[edit] for edit, _ in exchange_sites(draft.text, pipe.test)]))
        errors += bit_errors(draft.text, exchange_sites(draft.text, untested), untested)
        for sentence in split_sentences(opening(corpus, arguments.baseline_words, arguments.data)):
            samples["BERT-NLW"].append((sentence, [[edit] for edit in baseline.sites(sentence)]))
    header = ["Scheme", "Words", "Sites", "Sites per word", "Per sentence", "Recoverable, %", "Entailed both ways, %"]
    print_table("All six corpora", header, [measures(name, own, arguments.cache) for name, own in samples.items()])
    print(f"\nWithout the exchangeability test, {100 * np.mean(errors):.0f}% of {len(errors)} bits are read wrongly.")
    report_paraphrasing(load_pipeline("text-watermarking"), arguments.data, ["pride_and_prejudice"], 2500)


if __name__ == "__main__":
    main()
