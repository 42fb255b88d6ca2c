"""Time each path beside its baseline. The slower systems read only the opening of a text."""

import argparse
import re
from collections.abc import Callable, Iterator
from functools import partial

import torch
from tqdm import tqdm

from paralsw.models.arithmetic import exact_arithmetic, rounded_arithmetic
from paralsw.text.quotations import quoted_spans

from ..arguments import data_arguments
from ..corpora import NOVELS, intent_rows, load_corpus, workplace_documents
from ..reporting import print_table
from ..running import sample
from ..systems import named, request
from . import systems
from .meter import Measurement, Run, System, measure

SECTIONS = ("target", "page", "cold", "editing", "exchange", "keyed", "novel")
# Each title, with the system whose time for a word is divided by the other's.
RATIOS = (
    ("One target with fast, in times fill-mask's time", "fast, one target", "fill-mask"),
    ("One target with default, in times fill-mask's time", "default, one target", "fill-mask"),
    ("One target with thorough, in times fill-mask's time", "thorough, one target", "fill-mask"),
    ("A page with fast, in times ConCat's speed", "ConCat", "fast"),
    ("A cold command with fast, in times a cold fill-mask script's time", "fast, cold", "fill-mask, cold"),
    ("Suggesting edits, in plain passes", "editor", "plain pass, workplace"),
    ("Exchange embedding, in times the plain loop's speed", "plain loop", "exchange"),
    ("Keyed embedding, in times BERT-NLW's speed", "BERT-NLW", "keyed"),
    ("Keyed embedding of a tenth of the novel, in plain passes", "keyed", "plain pass"),
    ("Keyed embedding of the novel, in plain passes", "keyed, novel", "plain pass"),
)


def opening(text: str, words: int) -> str:
    return text[: [word.end() for word in re.finditer(r"\S+", text)][:words][-1]]


def groups(arguments: argparse.Namespace) -> Iterator[dict[str, Run]]:
    """The systems that take turns with each other."""
    # The half that nothing was fitted on comes first.
    whole = "\n\n".join(load_corpus(arguments.novel, part, arguments.data) for part in ("test", "fit"))
    whole = opening(whole, arguments.novel_words or len(whole))
    # Every tenth paragraph has the novel's own density of sites, which its first tenth need not have.
    tenth, sections = "\n\n".join(whole.split("\n\n")[::10]), arguments.sections

    def baseline(mode: Callable, system: System) -> System:
        return partial(systems.in_arithmetic, mode, system) if arguments.same_arithmetic else system

    plain_pass = baseline(exact_arithmetic, systems.plain_pass)
    if "target" in sections:
        items = [request(item, gold_pos=False) for item in sample("ls07", "test", arguments.data, arguments.targets)]
        yield {"fill-mask": Run(baseline(rounded_arithmetic, systems.fill_mask), items)} | {
            f"{name}, one target": Run(partial(systems.one_target, named(name)), items) for name in arguments.presets
        }
    if "page" in sections:
        page = [opening(tenth, arguments.page_words)]
        yield {
            "ConCat": Run(baseline(rounded_arithmetic, partial(systems.word_by_word, named("ConCat"))), page),
            "fast": Run(partial(systems.all_words, named("fast")), page),
            "default": Run(partial(systems.all_words, named("default")), [opening(tenth, arguments.default_words)]),
        }
    if "cold" in sections:
        starts = [{"text": "She is a bright student.", "start": 9, "end": 15}] * arguments.starts
        yield {"fill-mask, cold": Run(systems.cold_fill_mask, starts), "fast, cold": Run(systems.cold_command, starts)}
    if "editing" in sections:
        texts = [opening(text, 100) for text in workplace_documents("test", arguments.data)[: arguments.documents]]
        rows = intent_rows("snips", "test", arguments.data)
        yield {
            "plain pass, workplace": Run(plain_pass, texts),
            "editor": Run(systems.editor, texts),
            "augmentation": Run(systems.augmentation, [rows[:: len(rows) // arguments.rows][: arguments.rows]]),
        }
    if "exchange" in sections:
        # The scheme leaves quotations alone, and much of a novel is spoken.
        narration = "\n\n".join(paragraph for paragraph in tenth.split("\n\n") if not any(quoted_spans(paragraph)))
        text = [opening(narration, arguments.exchange_words)]
        yield {"plain loop": Run(systems.plain_loop, text), "exchange": Run(systems.exchange, text)}
    if "keyed" in sections or "novel" in sections:
        yield {
            "BERT-NLW": Run(systems.bert_nlw, [opening(tenth, arguments.bert_nlw_words)]),
            "plain pass": Run(plain_pass, [opening(tenth, arguments.pass_words)]),
            "keyed": Run(systems.keyed, [tenth]),
        } | ({"keyed, novel": Run(systems.keyed, [whole])} if "novel" in sections else {})


def check_outputs(found: dict[str, Measurement]) -> None:
    for ours, theirs in (("exchange", "plain loop"), ("fast", "ConCat")):
        if ours in found and found[ours].output != found[theirs].output:
            raise SystemExit(f"{ours} and {theirs} did not do the same work, so their times cannot be compared.")
        if ours in found and not found[ours].output:
            raise SystemExit(f"{ours} found nothing to change, so there is no work to time. Give it more words.")


def system_rows(found: dict[str, Measurement]) -> Iterator[list[object]]:
    for name, own in found.items():
        times = (own.seconds, own.cpu_seconds, own.words / own.cpu_seconds, own.start_up, own.peak_gigabytes)
        share = f"{own.arithmetic_seconds / own.cpu_seconds:.0%}" if own.arithmetic_seconds else ""
        yield [name, f"{own.words:,}", *(f"{value:.1f}" for value in times), share]


def ratio_rows(found: dict[str, Measurement]) -> Iterator[list[str]]:
    for title, *names in RATIOS:
        if found.keys() >= set(names):
            one, other = (found[name] for name in names)
            ratios = (one.seconds / other.seconds, one.cpu_seconds / other.cpu_seconds)
            yield [title, *(f"{ratio * other.words / one.words:.2f}" for ratio in ratios)]


def main() -> None:
    parser = data_arguments(__doc__)
    parser.add_argument("--sections", nargs="+", choices=SECTIONS, default=SECTIONS)
    parser.add_argument("--novel", choices=NOVELS, default="wuthering_heights")
    parser.add_argument("--presets", nargs="+", default=["fast", "default", "thorough"], help="for one target")
    parser.add_argument(
        "--same-arithmetic", action="store_true", help="let fill-mask, ConCat and the plain pass multiply as we do"
    )
    parser.add_argument("--arithmetic", action="store_true", help="count the time inside models, which slows them")
    for name, default, meaning in (
        ("targets", 40, "LS07 items, asked for one at a time"),
        ("starts", 3, "cold starts of each command"),
        ("documents", 3, "workplace texts, of which the editor reads 100 words each"),
        ("rows", 8, "SNIPS requests to augment"),
        ("page-words", 300, "for fast and ConCat"),
        ("default-words", 50, "for the default preset"),
        ("exchange-words", 120, "for the exchange scheme and its plain loop"),
        ("bert-nlw-words", 80, "for BERT-NLW"),
        ("pass-words", 4000, "for the plain pass"),
        ("novel-words", 0, "of the novel; 0 is all of it"),
    ):
        parser.add_argument(f"--{name}", type=int, default=default, help=meaning)
    arguments = parser.parse_args()
    found: dict[str, Measurement] = {}
    for runs in tqdm(list(groups(arguments)), "Sections"):
        found |= measure(runs, arguments.arithmetic)
    check_outputs(found)
    header = ["System", "Words", "Wall s", "CPU s", "Words a CPU second", "Start-up, s", "Peak GB", "Arithmetic"]
    print_table(f"Threads: {torch.get_num_threads()}", header, system_rows(found))
    print_table("Side by side", ["Measure", "By wall time", "By CPU time"], ratio_rows(found))


if __name__ == "__main__":
    main()
