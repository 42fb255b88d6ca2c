"""The paper's Table 6 with copying added, and how much each system changes and keeps."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm
from transformers import AutoModelForSequenceClassification

from paralsw.search.criteria import DEFAULT_WEIGHTS
from paralsw.search.entailment import Entailment
from paralsw.search.finalists import FinalistFilter
from paralsw.search.options import DEFAULT_EVALUATIONS
from paralsw.search.sentences import read_sentences
from paralsw.substitution.rewording import reword
from paralsw.text.edits import Edit, apply_edits

from ..arguments import data_arguments
from ..cache import Store
from ..reporting import mean, print_table
from .cgmh import cgmh
from .corpora import FILES, Example, paraphrase_sample
from .measures import REFERENCE_COLUMNS, bert_scores, bleu_cell, reference_cells, words_changed, words_replaced
from .setting import search_pipeline

# Not the model that filters the finalists.
JUDGE = ("facebook/bart-large-mnli", "d7645e127eaf1aefc7862fd59a17a5aa8558b8ce")
SYSTEMS = ("Copy", "Seq2Seq", "CGMH", "MCPG", "PTS")
UNFILTERED = "PTS without its entailment check"
BEAMS = 5
# BLEU, TER, METEOR and BERTScore of the paper's Table 6.
QUOTED = {
    "MSRP": ["20.7 76.7 21.6 65", "9.7 72.9 15.4 48", "39.3 52.4 37.2 81", "40.3 48.4 36.1 80"],
    "PAWS": ["42.4 37.6 38.9 92", "15.4 58.1 20.7 61", "55.5 24.3 49.2 93", "57.9 21.9 48.5 92"],
    "QQP": ["29.1 59.5 30.5 80", "22.5 65.0 27.0 72", "24.1 64.5 31.8 78", "25.6 58.7 31.4 78"],
    "MSCOCO": ["26.9 63.3 24.2 76", "17.3 72.6 21.9 70", "16.5 73.5 23.2 71", "17.0 69.9 22.8 64"],
    "Opusparcus": ["8.1 84.3 13.9 70", "7.6 78.9 16.8 58", "9.6 78.6 23.3 67", "9.1 70.2 22.1 66"],
}
QUOTED_SYSTEMS = ("Transformer", "CGMH", "MCPG", "PTS")


class Run:
    """Each system's first result for a source, or the source itself where it has none. All are kept in the store."""

    def __init__(self, store: Store):
        self.store = store
        self.pipe = search_pipeline(store)

    def _kept(self, key: list[Any], compute: Any) -> Any:
        if (value := self.store.get(key)) is None:
            self.store.put(key, value := compute())
        return value

    def outputs(self, source: str) -> dict[str, str]:
        outputs = self._kept(["search", source], lambda: self._search(source))
        chain = self._kept(["chain", source, outputs["PTS"]], lambda: self._cgmh(source, outputs["PTS"]))
        paraphraser = self.pipe.checkpoint, self.pipe.checkpoints.prompt
        beam = self._kept(["beam", source], lambda: [*reword(*paraphraser, [source], BEAMS)[0], source][0])
        return {"Copy": source, "Seq2Seq": beam, "CGMH": chain, **outputs}

    def _search(self, source: str) -> dict[str, str]:
        front = self.pipe.explore(source)
        unfiltered = type(front)(front.text, front.sentences, front.options, FinalistFilter())
        explorations = {"PTS": front, UNFILTERED: unfiltered, "MCPG": self.pipe.explore(source, method="mcpg")}
        firsts = {name: exploration.paraphrases(1) for name, exploration in explorations.items()}
        return {name: first[0]["paraphrase"] if first else source for name, first in firsts.items()}

    def _cgmh(self, source: str, rival: str) -> str:
        """The chain's best candidate among those that change, and then add, most nearly as many words as `rival`."""
        if rival == source:
            return source
        masked = next(iter(self.pipe.checkpoints.loaded.values()))
        changed, added = words_changed(source, rival), words_changed(rival, source)
        edits = []
        for sentence in read_sentences(source):
            text, start = sentence.text, sentence.offset
            points = cgmh(sentence, masked, self.pipe.searcher.scorer(text, 8), DEFAULT_WEIGHTS, DEFAULT_EVALUATIONS)
            points.sort(
                key=lambda point: (
                    abs(words_changed(text, point.text) - changed),
                    abs(words_changed(point.text, text) - added),
                    -DEFAULT_WEIGHTS.score(point.criteria),
                )
            )
            edits += [Edit(start=start, end=start + len(text), old=text, new=point.text) for point in points[:1]]
        return apply_edits(source, edits)

    @cached_property
    def _judge(self) -> Entailment:
        return Entailment(self.pipe.checkpoints.load(AutoModelForSequenceClassification, *JUDGE))

    def entailed(self, source: str, output: str) -> float:
        """100 if the judge finds that each follows from the other, else 0. A copy is not sent to it."""
        if output == source:
            return 100.0
        return 100.0 * (self._kept([JUDGE, source, output], lambda: self._judge.both_ways(source, output)) > 0.5)

    def bert(self, outputs: list[str], references: list[list[str]]) -> list[float]:
        return self._kept(["bertscore", outputs, references], lambda: bert_scores(outputs, references))


def report(run: Run, samples: dict[str, list[Example]], outputs: dict[str, dict[str, str]]) -> None:
    overlap, change, gaps = [], [], []
    everything = [example for examples in samples.values() for example in examples]
    for name, examples in {**samples, "All": everything}.items():
        sources, references = [e.source for e in examples], [e.references for e in examples]
        written = {system: [outputs[source][system] for source in sources] for system in (*SYSTEMS, UNFILTERED)}
        entailed = {system: list(map(run.entailed, sources, texts)) for system, texts in written.items()}
        for system in SYSTEMS:
            texts = written[system]
            if name in samples:
                overlap.append([name, system, *reference_cells(texts, references, run.bert(texts, references))])
            if system != "Copy":
                shares = [mean(map(measure, sources, texts)) for measure in (words_changed, words_replaced)]
                copies = sum(map(str.__eq__, sources, texts))
                own_bleu = bleu_cell(texts, [[source] for source in sources])
                change.append([name, system, copies, *shares, own_bleu, mean(entailed[system])])
        for system, cells in zip(QUOTED_SYSTEMS, QUOTED.get(name, []), strict=False):
            overlap.append([name, f"*{system}, quoted*", *cells.split()])
        gaps.append([name, *(mean(np.subtract(entailed[system], entailed["CGMH"])) for system in ("PTS", UNFILTERED))])
    print_table("Against the references", ["Set", "System", *REFERENCE_COLUMNS], overlap)
    columns = ["Copies", "Words changed", "Words replaced", "BLEU against the source", "Two-way entailment"]
    print_table("Against the source", ["Set", "System", *columns], change)
    print_table("Two-way entailment above CGMH's, paired", ["Set", "PTS", UNFILTERED], gaps)


def main() -> None:
    parser = data_arguments(__doc__, cache="paraphrasing")
    parser.add_argument("--sets", nargs="+", choices=list(FILES), default=list(FILES)[:4])
    parser.add_argument("--items", type=int, default=25, help="for each set")
    parser.add_argument("--outputs", type=Path, help="write every system's outputs to this JSON file, for reading")
    arguments = parser.parse_args()
    samples = {name: paraphrase_sample(name, arguments.data, arguments.items) for name in arguments.sets}
    run = Run(Store(arguments.cache))
    sources = [example.source for examples in samples.values() for example in examples]
    outputs = {source: run.outputs(source) for source in tqdm(sources, "Paraphrasing", mininterval=30)}
    if arguments.outputs:
        arguments.outputs.write_text(json.dumps(outputs, indent=1), encoding="utf-8")
    report(run, samples, outputs)


if __name__ == "__main__":
    main()
