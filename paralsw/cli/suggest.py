"""`paralsw suggest`."""

import argparse
from typing import Any

from ..editing import check_suggestion_length
from ..editing.goals import GOALS
from ..workflows.suggestions import suggest_edits
from .common import add_command, call_options, load_pipeline, offer_files, read_document, show
from .embed import add_editing_options
from .reports import add_report_option, check_with_report, write_report


def add_commands(commands: Any) -> None:
    parser = add_command(commands, suggest, "Suggest other wordings that keep a document's meaning.")
    offer_files(parser.add_argument("file", metavar="FILE", help="a document, or - for standard input"))
    parser.add_argument("--goal", choices=list(GOALS), help="plain: easier to read; variety: fewer repeated words")
    add_editing_options(parser)
    add_report_option(parser, "the suggestions in the text")


def suggest(arguments: argparse.Namespace) -> int:
    document = read_document(arguments.file)
    check_suggestion_length(document.text)
    check_with_report(arguments.report, {}, [arguments.file, arguments.model])
    options = {name: getattr(arguments, name) for name in ("goal", "strength", "edit_quotations")}
    found = suggest_edits(load_pipeline("edit-suggestion", arguments), document, **options, **call_options(arguments))
    write_report(arguments.report, found.page)
    show(arguments, found.places, [*(f"{context}  ->  {new}" for context, _, new in found.rows()), found.summary])
    return 0
