"""The paper's Table 6 with copying added, and how much each system changes and keeps."""

from functools import cached_property
from typing import Any

from tqdm import tqdm
from transformers import AutoModelForMaskedLM, AutoModelForSequenceClassification

from paralsw.batching import batches
from paralsw.defaults import GATE_MODEL
from paralsw.search.cloud import Point, pareto_front
from paralsw.search.criteria import DEFAULT_WEIGHTS, Criteria
from paralsw.search.entailment import Entailment
from paralsw.search.exploration import Exploration
from paralsw.search.options import DEFAULT_EVALUATIONS, SearchOptions
from paralsw.search.searcher import SentenceSearch
from paralsw.search.sentences import read_sentences
from paralsw.substitution.rewording import reword
from paralsw.text.edits import Edit, apply_edits

from ..cache import Store
from ..reporting import mean, print_table
from .cgmh import cgmh
from .corpora import FILES, Example, paraphrase_sample
from .measures import REFERENCE_COLUMNS, bert_scores, reference_cells, words_changed, words_replaced
from .setting import paraphrasing_arguments, warm_pipeline

# Not the model that filters the finalists.
JUDGE = ("facebook/bart-large-mnli", "d7645e127eaf1aefc7862fd59a17a5aa8558b8ce")
SYSTEMS = ("Copy", "Seq2Seq", "CGMH", "MCPG", "PTS")
_BATCH_SIZE = 10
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

    def __init__(self, store: Store, dtype: str, confidence: float):
        self.store, self.dtype, self.confidence = store, dtype, confidence

    @cached_property
    def pipe(self) -> Any:
        return warm_pipeline("paraphrase-search", self.dtype)

    def records(self, sources: list[str]) -> list[dict[str, Any]]:
        key = ["comparison", self.dtype, self.confidence]
        if missing := [source for source in sources if self.store.get([*key, source]) is None]:
            self.pipe.drafts.read_ahead([sentence for source in missing for sentence in read_sentences(source)])
            drafts = reword(self.pipe.checkpoint, self.pipe.prompts["free"], missing)
            for source, own in zip(missing, drafts, strict=True):
                self.store.put([*key, source], self._record(source, [*own, source][0]))
        return [self.store.get([*key, source]) for source in sources]

    def _record(self, source: str, draft: str) -> dict[str, Any]:
        outputs, searches = {"Copy": source, "Seq2Seq": draft}, {}
        for method in ("PTS", "MCPG"):
            options = SearchOptions(method=method.lower(), confidence=self.confidence)
            found = [own for one in read_sentences(source) if (own := self.pipe.searcher(one, options, 8))]
            first = Exploration(source, found, options, self.pipe.finalists).paraphrases(1)
            outputs[method] = first[0]["paraphrase"] if first else source
            searches[method] = [_search_figures(own) for own in found]
        outputs["CGMH"] = self._cgmh(source, outputs["PTS"])
        texts = sorted({*outputs.values()} - {source})
        verdicts = (self._judge.log_odds(source, texts).amin(1) > 0).tolist() if texts else []
        entailed = {source: True, **dict(zip(texts, verdicts, strict=True))}
        return {"outputs": outputs, "searches": searches, "entailed": {s: entailed[t] for s, t in outputs.items()}}

    def _cgmh(self, source: str, rival: str) -> str:
        """The chain's best candidate among those that change, and then add, most nearly as many words as `rival`."""
        if rival == source:
            return source
        masked = self.pipe.checkpoints.load(AutoModelForMaskedLM, *GATE_MODEL)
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


def _search_figures(search: SentenceSearch) -> dict[str, Any]:
    gain = max(DEFAULT_WEIGHTS.score(p.criteria) for p in search.cloud) - DEFAULT_WEIGHTS.score(search.source.criteria)
    return {"gain": gain, "front": [point.criteria for point in search.front], "scored": len(search.cloud)}


def method_cells(records: list[dict[str, Any]]) -> list[object]:
    """Over the sentences that have more candidates than the budget: below it, both methods score them all."""
    pairs = [pair for own in records for pair in zip(own["searches"]["PTS"], own["searches"]["MCPG"], strict=True)]
    large = [pair for pair in pairs if pair[0]["scored"] == DEFAULT_EVALUATIONS]
    differ = mean(100 * (own["outputs"]["PTS"] != own["outputs"]["MCPG"]) for own in records)
    shares: list[list[float]] = [[], []]
    for pair in large:
        fronts = [[Point("", Criteria(*criteria)) for criteria in own["front"]] for own in pair]
        joint = {point.criteria for point in pareto_front(fronts[0] + fronts[1])}
        for share, front in zip(shares, fronts, strict=True):
            share.append(100 * len(joint & {point.criteria for point in front}) / len(joint))
    ahead = [[100 * (pair[at]["gain"] > pair[1 - at]["gain"] + 1e-6) for pair in large] for at in (0, 1)]
    return [differ, f"{len(large)} of {len(pairs)}", *(mean(own) if own else "" for own in (*ahead, *shares))]


def report(samples: dict[str, list[Example]], records: dict[str, dict[str, Any]]) -> None:
    overlap, change, methods = [], [], []
    everything = [example for examples in samples.values() for example in examples]
    for name, examples in {**samples, "All": everything}.items():
        sources, references = [e.source for e in examples], [e.references for e in examples]
        own = [records[source] for source in sources]
        for system in SYSTEMS:
            texts = [record["outputs"][system] for record in own]
            if name in samples:
                overlap.append([name, system, *reference_cells(texts, references, bert_scores(texts, references))])
            if system != "Copy":
                shares = [mean(map(measure, sources, texts)) for measure in (words_changed, words_replaced)]
                entailed = mean(100 * record["entailed"][system] for record in own)
                change.append([name, system, sum(map(str.__eq__, sources, texts)), *shares, entailed])
        for system, cells in zip(QUOTED_SYSTEMS, QUOTED.get(name, []), strict=False):
            overlap.append([name, f"*{system}, quoted*", *cells.split()])
        methods.append([name, *method_cells(own)])
    columns = ["Copies", "Words changed", "Words replaced", "Two-way entailment"]
    print_table("Against the source", ["Set", "System", *columns], change)
    columns = ["First results differ", "Large lattices", "PTS scores higher", "MCPG does", "PTS's front", "MCPG's"]
    print_table("PTS and MCPG, %", ["Set", *columns], methods)
    print_table("Against the references", ["Set", "System", *REFERENCE_COLUMNS], overlap)


def main() -> None:
    parser = paraphrasing_arguments(__doc__)
    parser.add_argument("--sets", nargs="+", choices=list(FILES), default=list(FILES)[:4])
    parser.add_argument("--items", type=int, default=100, help="for each set")
    parser.add_argument("--confidence", type=float, default=SearchOptions.confidence)
    arguments = parser.parse_args()
    samples = {name: paraphrase_sample(name, arguments.data, arguments.items) for name in arguments.sets}
    run = Run(Store(arguments.cache), arguments.dtype, arguments.confidence)
    records: dict[str, dict[str, Any]] = {}
    # The sets take turns, so that a run that was stopped can be reported with fewer items.
    turns = zip(*(batches([e.source for e in own], _BATCH_SIZE) for own in samples.values()), strict=False)
    for sources in tqdm([batch for turn in turns for batch in turn], "Paraphrasing", mininterval=30):
        records |= zip(sources, run.records(sources), strict=True)
    report(samples, records)


if __name__ == "__main__":
    main()
