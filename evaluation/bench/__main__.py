"""Time each path beside its baseline. All read the same text, and the slower ones only its opening."""

import argparse
import re
from collections.abc import Iterator
from functools import partial

import torch
from tqdm import tqdm

from ..arguments import data_arguments
from ..corpora import NOVELS, load_corpus
from ..reporting import print_table
from ..systems import named
from . import systems
from .meter import CLOCKS, Measurement, System, measure, multiply_rate

# A name, the system, its text, and whether it is ours.
Run = tuple[str, System, str, bool]
SECTIONS = ("substitution", "exchange", "keyed", "novel")


def opening(text: str, words: int) -> str:
    return text[: [word.end() for word in re.finditer(r"\S+", text)][:words][-1]]


def runs(arguments: argparse.Namespace) -> Iterator[Run]:
    # The half that nothing was fitted on comes first.
    whole = "\n\n".join(load_corpus(arguments.novel, part, arguments.data) for part in ("test", "fit"))
    whole = opening(whole, arguments.novel_words or len(whole))
    # Every tenth paragraph has the novel's own density of sites, which its first tenth need not have.
    tenth, sections = "\n\n".join(whole.split("\n\n")[::10]), arguments.sections
    if "substitution" in sections:
        page = opening(tenth, arguments.page_words)
        yield "ConCat", partial(systems.word_by_word, named("ConCat")), page, False
        yield "fast", partial(systems.all_words, named("fast")), page, True
        if arguments.default_words:
            text = opening(tenth, arguments.default_words)
            yield "default", partial(systems.all_words, named("default")), text, True
    if "exchange" in sections:
        yield "plain loop", systems.plain_loop, opening(tenth, arguments.exchange_words), False
        yield "exchange", systems.exchange, opening(tenth, arguments.exchange_words), True
    if "keyed" in sections:
        yield "BERT-NLW", systems.bert_nlw, opening(tenth, arguments.bert_nlw_words), False
    if "keyed" in sections or "novel" in sections:
        yield "plain pass", systems.plain_pass, opening(tenth, arguments.pass_words), False
        yield "keyed", systems.keyed, tenth, True
    if "novel" in sections:
        yield "keyed, novel", systems.keyed, whole, True


def check_outputs(found: dict[str, Measurement]) -> None:
    for ours, theirs in (("exchange", "plain loop"), ("fast", "ConCat")):
        if ours in found and found[ours].output != found[theirs].output:
            raise SystemExit(f"{ours} and {theirs} did not do the same work, so their times cannot be compared.")


def system_rows(found: dict[str, Measurement], rate: float) -> Iterator[list[object]]:
    for name, own in found.items():
        targets = f"{len(own.output) / own.seconds:.1f}" if isinstance(own.output, list) else ""
        speed = [f"{own.words:,}", f"{own.seconds:.1f}", f"{own.words_per_second:.1f}", targets]
        shares = [own.arithmetic_seconds / own.seconds, own.operations / rate / own.seconds]
        cost = [f"{own.start_up:.0f}", f"{own.peak_gigabytes:.1f}"]
        yield [name, *speed, *cost, *(f"{share:.0%}" if share else "" for share in shares)]
    if plain := found.get("plain pass"):
        seconds = plain.output / rate
        yield ["limit of one pass", f"{plain.words:,}", f"{seconds:.1f}", f"{plain.words / seconds:.1f}", *[""] * 5]


def ratio_rows(found: dict[str, Measurement]) -> Iterator[list[str]]:
    for title, faster, slower in (
        ("Exchange embedding, times the plain loop's speed", "exchange", "plain loop"),
        ("Keyed embedding, times BERT-NLW's speed", "keyed", "BERT-NLW"),
        ("Keyed embedding of a tenth, times a plain pass's time", "plain pass", "keyed"),
        ("Keyed embedding of the novel, times a plain pass's time", "plain pass", "keyed, novel"),
        ("All words of a page with fast, times ConCat's speed", "fast", "ConCat"),
    ):
        if faster in found and slower in found:
            yield [title, f"{found[faster].words_per_second / found[slower].words_per_second:.1f}"]
    if ours := [own for own in found.values() if own.operations]:
        together = sum(own.arithmetic_seconds for own in ours) / sum(own.seconds for own in ours)
        least = min(own.arithmetic_seconds / own.seconds for own in ours)
        yield ["Time inside model arithmetic, all our paths", f"{together:.0%}"]
        yield ["Time inside model arithmetic, the least of them", f"{least:.0%}"]
    if novel := found.get("keyed, novel"):
        growth = 10 * found["keyed"].words_per_second / novel.words_per_second
        yield ["Peak GB to mark the novel and read it back", f"{novel.peak_gigabytes:.1f}"]
        yield ["Ten times the text, times as long", f"{growth:.1f}"]


def main() -> None:
    parser = data_arguments(__doc__)
    parser.add_argument("--sections", nargs="+", choices=SECTIONS, default=SECTIONS)
    parser.add_argument("--novel", choices=NOVELS, default="wuthering_heights")
    parser.add_argument("--clock", choices=CLOCKS, default="wall", help="cpu suits one thread on a busy machine")
    for name, default, system in (
        ("page", 300, "fast and ConCat"),
        ("default", 50, "the default preset; 0 leaves it out"),
        ("exchange", 120, "the exchange scheme and its plain loop"),
        ("bert-nlw", 80, "BERT-NLW"),
        ("pass", 4000, "the plain pass"),
        ("novel", 0, "the novel; 0 is all of it"),
    ):
        parser.add_argument(f"--{name}-words", type=int, default=default, help=f"for {system}")
    arguments = parser.parse_args()
    rate, found = multiply_rate(arguments.clock), {}
    for name, system, text, ours in tqdm(list(runs(arguments)), "Systems"):
        found[name] = measure(system, text, arguments.clock, metered=ours)
    check_outputs(found)
    setting = f"threads: {torch.get_num_threads()}, {arguments.clock} time, {rate / 1e9:.0f} GFLOPS at best"
    header = ["System", "Words", "Seconds", "Words/s", "Targets/s", "Start-up, s", "Peak GB", "Arithmetic", "Of limit"]
    print_table(f"{arguments.novel} ({setting})", header, system_rows(found, rate))
    print_table("Side by side", ["Measure", "Measured"], ratio_rows(found))


if __name__ == "__main__":
    main()
