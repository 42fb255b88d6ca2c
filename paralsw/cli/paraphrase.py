"""`paralsw paraphrase`, `augment` and `index-rules`."""

import argparse
import io
import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..corpus.delimited import holds_bare_lines
from ..corpus.json_lines import as_json
from ..corpus.rows import Outcome, Source, Texts, match_column
from ..corpus.sources import DELIMITED_SUFFIXES, is_corpus
from ..corpus.tasks import Paraphrase
from ..files.outputs import check_outputs, write_atomically
from ..files.streams import TextStream, create_text, encoding_fault
from ..files.tables import table_suffix
from ..search.criteria import NAMED_WEIGHTS, collapse
from ..search.options import BUILT_IN_RULES, DEFAULT_EVALUATIONS, METHODS, SearchOptions
from ..search.pairs import SOURCE_LABEL, Pair, inverted_pair, tsv_line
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


def add_commands(commands: Any) -> None:
    parser = add_command(commands, paraphrase, "Reword a sentence or a paragraph.")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw the candidates and their front: png, svg, pdf")
    _add_search_options(parser, top_k=5)
    jobs.add_text_input(parser)

    parser = add_command(commands, augment, "Write training pairs that lead from a paraphrase back to each line.")
    parser.add_argument("file", metavar="FILE", help="one sentence a line, gzipped or not; or - for standard input")
    parser.add_argument("-o", "--output", metavar="OUT", required=True, help="a .tsv or .jsonl file, or - for TSV")
    _add_search_options(parser, top_k=1)
    jobs.add_job_options(parser, "FILE may also be a corpus, as for `paralsw paraphrase --input`.", output=False)

    summary = "Compile PPDB or a plain rule file to an index that --rules opens at once."
    parser = add_command(commands, index_rules, summary, uses_models=False)
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("-o", "--output", type=Path, metavar="INDEX", required=True)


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


def _corpus_task(arguments: argparse.Namespace) -> Paraphrase:
    pipe = jobs.deferred(_load, arguments, "rules", "languagetool")
    return Paraphrase(pipe, top_k=arguments.top_k, protect=arguments.protect, **_search_options(arguments))


def paraphrase(arguments: argparse.Namespace) -> int:
    from ..search.plot import check_plotting, draw
    from ..search.sentences import sentence_spans

    if (name := jobs.named_corpus(arguments)) is not None:
        jobs.run_and_report(_corpus_task(arguments), name, arguments)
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


def augment(arguments: argparse.Namespace) -> int:
    task, output = _corpus_task(arguments), arguments.output
    if output == STANDARD_STREAM and arguments.json:
        raise ValueError("With --json, the pairs need a file: name one with -o.")
    if output != STANDARD_STREAM:
        check_outputs({"the pairs": output}, [arguments.file, *(arguments.rules or [])])
        if Path(output).suffix.lower() not in (".tsv", ".jsonl"):
            raise ValueError(f"The output's name must end in .tsv or .jsonl, got {Path(output).name}.")
    source = _augmented_source(arguments)
    label = match_column(SOURCE_LABEL, source.columns) or match_column("label", source.columns)
    counts = {"lines": 0, "pairs": 0}

    def write_pairs(path: Path, outcomes: Iterable[Outcome]) -> None:
        is_json = path.suffix.lower() == ".jsonl"
        with create_text(path) as file:
            file.write("" if is_json else tsv_line([*Pair._fields, *([SOURCE_LABEL] if label else [])]))
            for outcome in (outcome for outcome in outcomes if not outcome.error):
                line, results = outcome.row.read(source.text_column).text, outcome.result["paraphrases"]
                kept = {SOURCE_LABEL: json.loads(as_json(outcome.row.fields.get(label)))} if label else {}
                for pair in (inverted_pair(line, result["paraphrase"])._asdict() | kept for result in results):
                    file.write(json.dumps(pair) + "\n" if is_json else tsv_line(pair.values()))
                counts.update(lines=counts["lines"] + 1, pairs=counts["pairs"] + len(results))

    if summary := jobs.run_job(task, source, arguments, write_pairs):
        jobs.report(summary, f"lines gave {counts['pairs']:,} pairs")
        if arguments.json:
            print_json({**counts, "failed": summary.failed, "path": str(Path(output))})
    return 0


def _augmented_source(arguments: argparse.Namespace) -> Source:
    name = arguments.file
    is_table = os.path.exists(name) and is_corpus(name)
    if is_table and table_suffix(name) in DELIMITED_SUFFIXES:
        is_table = not holds_bare_lines(Path(name))
    if is_table or arguments.text_column:
        return jobs.open_source(name, arguments)
    return Texts(_read_lines(name), None if name == STANDARD_STREAM else Path(name))


def _read_lines(name: str) -> list[str]:
    """The distinct lines, all checked against the limits before any is searched."""
    from ..search.sentences import sentence_spans

    # A pipe can be read only once.
    is_file = name != STANDARD_STREAM and os.path.isfile(name)
    lines = list(map(collapse, TextStream(Path(name)) if is_file else io.StringIO(read_text(name), newline=None)))
    for number, line in enumerate(lines, 1):
        if fault := encoding_fault(line, number):
            raise ValueError(f"{name}: {fault}")
        try:
            sentence_spans(line)
        except ValueError as error:
            raise ValueError(f"{name}, line {number}: {error}") from None
    if not any(lines):
        raise ValueError(f"{name} holds no text.")
    return list(dict.fromkeys(filter(None, lines)))


def index_rules(arguments: argparse.Namespace) -> int:
    from ..search.rule_index import compile_index

    count = compile_index(arguments.file, arguments.output)
    show(arguments, {"rules": count, "path": str(arguments.output)}, [f"Indexed {count:,} rules."])
    return 0
