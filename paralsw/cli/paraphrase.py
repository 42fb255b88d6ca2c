"""`paralsw paraphrase`, `augment` and `index-rules`."""

import argparse
import gzip
import io
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..corpus.rows import Outcome, Texts
from ..corpus.streams import create_text
from ..corpus.tasks import Paraphrase
from ..corpus.team import Team
from ..files.decoding import MAX_BYTES, decode
from ..files.outputs import check_outputs, write_atomically
from ..search.criteria import NAMED_WEIGHTS, collapse
from ..search.options import BUILT_IN_RULES, DEFAULT_EVALUATIONS, METHODS, SearchOptions
from ..search.pairs import as_json_lines, as_tsv, inverted_pair
from . import jobs
from .common import (
    STANDARD_STREAM,
    add_command,
    call_options,
    load_pipeline,
    positive,
    print_json,
    read_text,
)


def add_commands(commands: Any) -> None:
    parser = add_command(commands, "paraphrase", "Reword a sentence or a paragraph.")
    parser.add_argument("text", nargs="?", metavar="TEXT", help="the text itself, or - for standard input")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw the candidates and their front: png, svg, pdf")
    _add_search_options(parser, top_k=5)
    parser.set_defaults(run=paraphrase)

    parser = add_command(commands, "augment", "Write training pairs that lead from a paraphrase back to each line.")
    parser.add_argument("file", metavar="FILE", help="one sentence a line, gzipped or not; or - for standard input")
    parser.add_argument("-o", "--output", metavar="OUT", required=True, help="a .tsv or .jsonl file, or - for TSV")
    _add_search_options(parser, top_k=1)
    jobs.add_job_options(parser, "With --text-column, FILE is a corpus, as for `paralsw paraphrase --input`.")
    parser.set_defaults(run=augment)

    summary = "Compile PPDB or a plain rule file to an index that --rules opens at once."
    parser = commands.add_parser("index-rules", help=summary, description=summary)
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("-o", "--output", type=Path, metavar="INDEX", required=True)
    parser.add_argument("--json", action="store_true", help="print one JSON value")
    parser.set_defaults(run=index_rules)


def _add_search_options(parser: argparse.ArgumentParser, top_k: int) -> None:
    add = parser.add_argument
    add("--method", choices=METHODS, help="default: pts")
    add("--top-k", type=positive, default=top_k, metavar="N", help=f"default: {top_k}")
    add("--weights", metavar="W", help=f"{', '.join(NAMED_WEIGHTS)}, or three numbers such as 3,4,0.15")
    add("--confidence", type=float, metavar="P", help=f"lower allows more edits (default: {SearchOptions.confidence})")
    add("--evaluations", type=positive, metavar="N", help=f"candidates a sentence (default: {DEFAULT_EVALUATIONS})")
    add("--seconds", type=float, metavar="S", help="search each sentence for this long")
    add("--seed", type=int, metavar="N", help="default: 0")
    sources = ", ".join(["default", *BUILT_IN_RULES])
    add("--rules", action="append", metavar="SOURCE", help=f"{sources}, or a rule file or index; may be repeated")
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

    text = read_text(STANDARD_STREAM) if arguments.text == STANDARD_STREAM else arguments.text
    options = _search_options(arguments)
    sentence_spans(text)  # refuses an overlong text before the models load
    if arguments.plot:
        check_plotting(arguments.plot.suffix[1:].lower())
        check_outputs({"the plot": arguments.plot}, arguments.rules or [])
    exploration = _load(arguments).explore(text, **options, **call_options(arguments))
    results = exploration.paraphrases(arguments.top_k)
    if arguments.plot:
        write_atomically(arguments.plot, draw(exploration, arguments.plot.suffix[1:].lower()))
    if arguments.json:
        print_json(results)
    else:
        print("\n".join(f"{r['score']:5.2f}  {r['paraphrase'].strip()}" for r in results) or "No paraphrases.")
    return 0


def augment(arguments: argparse.Namespace) -> int:
    task, output = corpus_task(arguments), arguments.output
    if output == STANDARD_STREAM and arguments.json:
        raise ValueError("With --json, the pairs need a file: name one with -o.")
    if output != STANDARD_STREAM:
        check_outputs({"the pairs": output}, [arguments.file, *(arguments.rules or [])])
        if Path(output).suffix.lower() not in (".tsv", ".jsonl"):
            raise ValueError(f"The output's name must end in .tsv or .jsonl, got {Path(output).name}.")
    source = (
        jobs.open_source(arguments.file, arguments) if arguments.text_column else Texts(_read_lines(arguments.file))
    )
    counts = {"lines": 0, "pairs": 0}

    def write_pairs(path: Path, outcomes: Iterable[Outcome]) -> None:
        is_json = path.suffix.lower() == ".jsonl"
        with create_text(path) as file:
            file.write("" if is_json else as_tsv([]))
            for outcome in (outcome for outcome in outcomes if not outcome.error):
                line = outcome.row.read(source.text_column).text
                pairs = [inverted_pair(line, result["paraphrase"]) for result in outcome.result["paraphrases"]]
                file.write(as_json_lines(pairs) if is_json else as_tsv(pairs, header=False))
                counts.update(lines=counts["lines"] + 1, pairs=counts["pairs"] + len(pairs))

    summary = jobs.run_job(task, source, arguments, write_pairs)
    if Team.launched().leads:
        jobs.report(summary, source, f"lines gave {counts['pairs']:,} pairs")
        jobs.require_a_result(summary)
        if arguments.json:
            print_json({**counts, "failed": summary.failed, "path": str(Path(output))})
    return 0


def _read_lines(name: str) -> list[str]:
    """The distinct lines, all checked against the limits before any is searched."""
    from ..search.sentences import sentence_spans

    if name.lower().endswith(".gz"):
        with gzip.open(name) as file:
            text = decode(file.read(MAX_BYTES + 1), name)[0]
    else:
        text = read_text(name)
    lines = [collapse(line) for line in io.StringIO(text, newline=None)]
    for number, line in enumerate(lines, 1):
        try:
            sentence_spans(line)
        except ValueError as error:
            raise ValueError(f"{name}, line {number}: {error}") from None
    if not any(lines):
        raise ValueError(f"{name} holds no text.")
    return list(dict.fromkeys(filter(None, lines)))


def index_rules(arguments: argparse.Namespace) -> int:
    from ..search.rule_index import compile_index

    check_outputs({"the index": arguments.output}, [arguments.file])
    count = compile_index(arguments.file, arguments.output)
    if arguments.json:
        print_json({"rules": count, "path": str(arguments.output)})
    else:
        print(f"Indexed {count:,} rules.")
    return 0
