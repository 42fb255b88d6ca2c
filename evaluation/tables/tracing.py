"""Plans for 3,000 words of each corpus: what they withstand, how they read and what they cost."""

from functools import cache, partial

from paralsw import Plan

from ..arguments import data_arguments
from ..corpora import CORPORA, load_corpus
from ..tracing.leaks import Damage, excerpt, report_plans, report_tracing, whole_leaks
from ..tracing.merging import report_false_alarms, report_merging
from ..tracing.plans import WORDS, Planner
from ..tracing.reading import report_reading
from ..tracing.speed import report_copies, report_scaling
from ..watermark.samples import opening

PARTS = ("whole", "excerpts", "reading", "merging", "false-alarms", "speed")


def main() -> None:
    parser = data_arguments(__doc__, cache="gate")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--excerpts", nargs="+", type=int, default=[800], help="lengths to plan for")
    parser.add_argument("--corpora", nargs="+", choices=CORPORA, default=CORPORA)
    parser.add_argument("--trials", type=int, default=50, help="for each corpus and kind of leak")
    parser.add_argument("--sheet", action="store_true", help="print the substitutes that have no verdict")
    arguments = parser.parse_args()
    data, trials, planner = arguments.data, arguments.trials, Planner(arguments.data, arguments.cache)
    novel = "\n\n".join(load_corpus("pride_and_prejudice", part, data) for part in ("fit", "test"))

    @cache
    def plans(words: int | None = None) -> dict[str, Plan]:
        return {corpus: planner(corpus, words) for corpus in arguments.corpora}

    if "whole" in arguments.parts:
        report_plans("Plans without an excerpt", plans())
        damages = whole_leaks(load_corpus("imdb", "fit", data))
        report_tracing("Whole leaks", {name: (plans(), damage) for name, damage in damages.items()}, trials)
    if "excerpts" in arguments.parts:
        cases: dict[str, tuple[dict[str, Plan], Damage]] = {}
        for words in arguments.excerpts:
            made = plans(words)
            report_plans(f"Plans for excerpts of {words} words", made)
            cases[f"{words} words"] = (made, partial(excerpt, words=words))
            cases[f"{words} words, 10% changed"] = (made, partial(excerpt, words=words, share=0.1))
        report_tracing("Excerpts", cases, trials)
    if "reading" in arguments.parts:
        kinds = {f"Excerpts of {words}": plans(words) for words in arguments.excerpts}
        report_reading({"No excerpt": plans(), **kinds}, arguments.sheet)
    if "merging" in arguments.parts:
        report_merging(opening("wikitext2", 4 * WORDS, data), trials)
    if "false-alarms" in arguments.parts:
        report_false_alarms(100_000)
    if "speed" in arguments.parts:
        report_copies(opening("wikitext2", WORDS, data))
        report_scaling(novel)


if __name__ == "__main__":
    main()
