"""`paralsw augment`: variants of labelled rows, or pairs on which to train a paraphraser."""

import argparse
import io
import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..corpus import Augment, Summary
from ..corpus.delimited import holds_bare_lines
from ..corpus.json_lines import as_json
from ..corpus.rows import Outcome, Source, Texts, match_column
from ..corpus.sources import DELIMITED_SUFFIXES, is_corpus
from ..files.outputs import check_outputs
from ..files.streams import TextStream, create_text, encoding_fault
from ..files.tables import table_suffix
from ..search.criteria import collapse
from ..search.options import AugmentationOptions
from ..search.pairs import SOURCE_LABEL, Pair, inverted_pair, tsv_line
from . import jobs
from .common import STANDARD_STREAM, add_command, load_pipeline, positive, print_json, read_text
from .messages import say
from .paraphrase import add_search_options, corpus_task

_PAIRS_PER_LINE = 1
_FOR_PAIRS = ("top_k", "method", "weights", "evaluations", "seconds", "rules", "languagetool")


def add_commands(commands: Any) -> None:
    summary = "Write variants of labelled rows (--count), or training pairs that lead from a paraphrase to each line."
    parser = add_command(commands, augment, summary)
    parser.add_argument(
        "file", metavar="FILE", help="one sentence a line, gzipped or not; for pairs, - is standard input"
    )
    outputs = (
        "variants: .jsonl, .csv, .tsv, .parquet, a new folder, or - for JSON Lines; pairs: .tsv, .jsonl, or - for TSV"
    )
    parser.add_argument("-o", "--output", metavar="OUT", required=True, help=outputs)
    about = (
        f"Of the search's options, only --seed and --confidence (default: {AugmentationOptions.confidence}) apply. "
        "Rows may have a text with spans, or tokens with tags."
    )
    add = parser.add_argument_group("variants", about).add_argument
    add("--count", type=positive, metavar="N", help="write up to N variants of each row, with its other columns")
    add("--spans-column", metavar="NAME", help="spans that keep their words (default: spans, if there is one)")
    add_search_options(parser, _PAIRS_PER_LINE)
    jobs.add_job_options(parser, "FILE may also be a corpus, as for `paralsw paraphrase --input`.", output=False)


def augment(arguments: argparse.Namespace) -> int:
    if arguments.count is not None:
        _write_variants(arguments)
    elif arguments.spans_column is not None:
        raise ValueError("--spans-column is for variants, and pairs have no spans: give --count N too.")
    else:
        _write_pairs(arguments)
    return 0


def _write_variants(arguments: argparse.Namespace) -> None:
    if given := jobs.first_given(arguments, _FOR_PAIRS):
        raise ValueError(f"{given} is for pairs, and --count writes variants: leave one of them out.")
    if arguments.file == STANDARD_STREAM:
        raise ValueError("With --count, the rows are read more than once: name a file in place of standard input.")
    if arguments.output == STANDARD_STREAM and arguments.json:
        raise ValueError("With --json, the variants need a file: name one with -o.")
    options = {
        name: value for name in ("count", "confidence", "seed") if (value := getattr(arguments, name)) is not None
    }
    AugmentationOptions(**options)  # before the models load
    columns = {} if arguments.spans_column is None else {"spans": arguments.spans_column}
    task = Augment(jobs.deferred(_load, arguments), columns, protect=arguments.protect, **options)
    if summary := jobs.run_job(task, jobs.open_source(arguments.file, arguments, tagged=True), arguments):
        if arguments.json:
            jobs.print_summary(summary)
        jobs.report(summary, f"rows gave {summary.variants:,} variants")
        say(_remarks(summary, arguments.count), aside=True)


def _load(arguments: argparse.Namespace) -> Any:
    return load_pipeline("text-augmentation", arguments)


def _remarks(summary: Summary, count: int) -> list[str]:
    lines = [f"Rows with fewer than {count}: {summary.with_fewer:,}, of which {summary.with_none:,} got none."]
    if summary.emptied:
        lines.append(
            f"Null in the variants, since they describe the old words: {', '.join(map(repr, summary.emptied))}."
        )
    return lines


def _write_pairs(arguments: argparse.Namespace) -> None:
    arguments.top_k = arguments.top_k or _PAIRS_PER_LINE
    task, output = corpus_task(arguments), arguments.output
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
