"""Plans for workplace test documents and 40 recipients: what they withstand, how they read and what they cost."""

from functools import cache

from ..arguments import data_arguments
from ..blind_reading import add_reading_options, run_reading
from ..corpora import load_corpus, workplace_documents
from ..tracing import leaks
from ..tracing.merging import report_merging, report_wrong_leads
from ..tracing.plans import documents, plans_for
from ..tracing.reading import VERDICTS_FILE, flag_of, lines_to_read
from ..tracing.speed import report_copies, report_many_plans, report_scaling

PARTS = ("plans", "excerpts", "whole", "reading", "merging", "wrong-leads", "speed")
_MADE_UP_PLANS = 20


def main() -> None:
    parser = data_arguments(__doc__, cache="tracing")
    add_reading_options(parser)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--excerpt", type=int, default=200, help="the length to plan for")
    parser.add_argument("--documents", type=int, default=4)
    parser.add_argument("--trials", type=int, default=50, help="for each document and kind of leak")
    parser.add_argument("--jobs", type=int, default=1)
    arguments = parser.parse_args()
    data, trials, parts = arguments.data, arguments.trials, arguments.parts

    @cache
    def plans(excerpt: int | None = arguments.excerpt) -> leaks.Plans:
        return plans_for(documents(data, arguments.documents), arguments.cache, arguments.jobs, excerpt)

    if "plans" in parts:
        leaks.report_plans(f"Plans for excerpts of {arguments.excerpt} words", plans())
    if "excerpts" in parts:
        leaks.report_tracing("Excerpts", plans(), leaks.excerpts(), trials)
        leaks.report_words_for_proof(plans(), trials)
        leaks.report_other_documents(plans(), workplace_documents("test", data))
    if "whole" in parts:
        leaks.report_plans("Plans without an excerpt", plans(None))
        leaks.report_tracing("Their leaks", plans(None), leaks.whole_leaks(load_corpus("imdb", "fit", data)), trials)
    if "reading" in parts:
        sample = lines_to_read(plans())
        for group in (flag_of, lambda line: "all"):
            run_reading(sample, VERDICTS_FILE, arguments, group)
    if "merging" in parts:
        report_merging(load_corpus("wikitext2", "test", data)[:100_000], trials)
    if "wrong-leads" in parts:
        report_wrong_leads(documents(data, _MADE_UP_PLANS).values(), trials, arguments.jobs)
    if "speed" in parts:
        report_many_plans([text for part in ("fit", "test") for text in workplace_documents(part, data)])
        report_scaling("\n\n".join(load_corpus("pride_and_prejudice", part, data) for part in ("fit", "test")))
        report_copies(load_corpus("wikitext2", "test", data))


if __name__ == "__main__":
    main()
