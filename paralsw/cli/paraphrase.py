"""`paralsw paraphrase` and `index-rules`."""

import argparse
from pathlib import Path
from typing import Any

from ..corpus.tasks import Paraphrase
from ..files.outputs import check_outputs, write_atomically
from ..search.criteria import NAMED_WEIGHTS
from ..search.options import BUILT_IN_RULES, DEFAULT_EVALUATIONS, METHODS, SearchOptions
from . import jobs
from .common import (
    STANDARD_STREAM,
    add_command,
    call_options,
    load_pipeline,
    offer_files,
    positive,
    print_json,
    read_text,
    show,
)

_TOP_K = 5


def add_commands(commands: Any) -> None:
    parser = add_command(commands, paraphrase, "Reword a sentence or a paragraph.")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw the candidates and their front: png, svg, pdf")
    add_search_options(parser, _TOP_K)
    parser.set_defaults(top_k=_TOP_K)
    jobs.add_text_input(parser)

    summary = "Compile PPDB or a plain rule file to an index that --rules opens at once."
    parser = add_command(commands, index_rules, summary, uses_models=False)
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("-o", "--output", type=Path, metavar="INDEX", required=True)


def add_search_options(parser: argparse.ArgumentParser, top_k: int) -> None:
    add = parser.add_argument
    add("--method", choices=METHODS, help="default: pts")
    add("--top-k", type=positive, metavar="N", help=f"default: {top_k}")
    add("--weights", metavar="W", help=f"{', '.join(NAMED_WEIGHTS)}, or numbers such as 3,4,0.15")
    add("--confidence", type=float, metavar="P", help=f"lower allows more edits (default: {SearchOptions.confidence})")
    add("--evaluations", type=positive, metavar="N", help=f"candidates a sentence (default: {DEFAULT_EVALUATIONS})")
    add("--seconds", type=float, metavar="S", help="search each sentence for this long")
    add("--seed", type=int, metavar="N", help="default: 0")
    sources = ", ".join(["default", *BUILT_IN_RULES])
    rules = add(
        "--rules", action="append", metavar="SOURCE", help=f"{sources}, or a rule file or index; may be repeated"
    )
    offer_files(rules)
    add("--languagetool", metavar="URL", help="check the finalists' grammar on this LanguageTool server")


def _search_options(arguments: argparse.Namespace) -> dict[str, Any]:
    names = ("method", "weights", "confidence", "evaluations", "seconds", "seed")
    options = {name: getattr(arguments, name) for name in names if getattr(arguments, name) is not None}
    SearchOptions(**options)  # before the models load
    return options


def _load(arguments: argparse.Namespace) -> Any:
    return load_pipeline("paraphrase-search", arguments, rules=arguments.rules, languagetool=arguments.languagetool)


def corpus_task(arguments: argparse.Namespace) -> Paraphrase:
    pipe = jobs.deferred(_load, arguments, "rules", "languagetool")
    return Paraphrase(pipe, top_k=arguments.top_k, protect=arguments.protect, **_search_options(arguments))


def paraphrase(arguments: argparse.Namespace) -> int:
    from ..search.plot import check_plotting, draw
    from ..search.sentences import sentence_spans

    if (name := jobs.named_corpus(arguments)) is not None:
        jobs.run_and_report(corpus_task(arguments), name, arguments)
        return 0
    text = read_text(STANDARD_STREAM) if arguments.text == STANDARD_STREAM else arguments.text
    options = _search_options(arguments)
    sentence_spans(text)  # refuses an overlong text before the models load
    if arguments.plot:
        check_plotting(arguments.plot.suffix[1:].lower())
        check_outputs({"the plot": arguments.plot}, [arguments.model, STANDARD_STREAM, *(arguments.rules or [])])
    exploration = _load(arguments).explore(text, **options, **call_options(arguments))
    results = exploration.paraphrases(arguments.top_k)
    if arguments.plot:
        write_atomically(arguments.plot, draw(exploration, arguments.plot.suffix[1:].lower()))
    if arguments.json:
        print_json(results)
    else:
        print("\n".join(f"{r['score']:5.2f}  {r['paraphrase'].strip()}" for r in results) or "No paraphrases.")
    return 0


def index_rules(arguments: argparse.Namespace) -> int:
    from ..search.rule_index import compile_index

    count = compile_index(arguments.file, arguments.output)
    show(arguments, {"rules": count, "path": str(arguments.output)}, [f"Indexed {count:,} rules."])
    return 0
