"""`paralsw extract`."""

import argparse
from typing import Any

from .. import corpus
from ..watermark.schemes import newest
from ..workflows.checks import check_document
from . import jobs
from .common import call_options, load_pipeline, read_document, show
from .messages import say
from .reports import add_report_option, check_with_report, write_report
from .schemes import add_scheme_command, scheme_options

NO_MARK = 1


def add_commands(commands: Any) -> None:
    summary = "Read a mark. For the exchange scheme, name the --model and --protect that embedding had."
    parser = add_scheme_command(commands, extract, summary)
    add_report_option(parser, "the evidence")
    jobs.add_job_options(parser, f"FILE may be {jobs.KINDS}.")


def _load(arguments: argparse.Namespace) -> Any:
    return load_pipeline("watermark-extraction", arguments, scheme=arguments.scheme)


def extract(arguments: argparse.Namespace) -> int:
    needs_model = newest(arguments.scheme).reads_with_model
    if jobs.file_is_corpus(arguments):
        return _extract_corpus(arguments, needs_model)
    document, options = read_document(arguments.file), scheme_options(arguments)
    check_with_report(arguments.report, {}, [arguments.file, arguments.key, arguments.model])
    pipe = _load(arguments) if needs_model else None
    verdicts = check_document(document, pipe, arguments.scheme, **options, **call_options(arguments))
    write_report(arguments.report, verdicts[0].page)
    first, *others = ({**own.found, **({"part": own.part.name} if own.origin else {})} for own in verdicts)
    if others:
        first["others"] = [*first["others"], *others]
    first["by_ocr"] = document.by_ocr
    show(arguments, first, [line for verdict in verdicts for line in (*verdict.origin, *verdict.lines())])
    return 0 if first["detected"] else NO_MARK


def _extract_corpus(arguments: argparse.Namespace, needs_model: bool) -> int:
    options = scheme_options(arguments)
    if needs_model:
        pipe = jobs.deferred(_load, arguments, "scheme")
        task: corpus.Task = corpus.ExtractExchange(pipe, protect=arguments.protect, **options)
    else:
        task = corpus.Extract(scheme=arguments.scheme, **options)
    writer = jobs.write_verdicts if arguments.output is None else None
    if (summary := jobs.run_and_report(task, arguments.file, arguments, "read", writer)) is None:
        return 0
    correction = f"; p-values are corrected for {summary.texts:,}" if "p_value" in task.shapes else ""
    say([f"Texts with a mark: {summary.detected:,}{correction}."], aside=True)
    return 0 if summary.detected else NO_MARK
