"""`paralsw substitute`."""

import argparse
from typing import Any

from ..text.words import locate_target
from .common import STANDARD_STREAM, add_command, call_options, load_pipeline, positive, print_json, read_text


def add_commands(commands: Any) -> None:
    parser = add_command(commands, "substitute", "Suggest substitutes for a word in context, or for every word.")
    parser.add_argument("text", nargs="?", metavar="TEXT", help="the text itself, or - for standard input")
    parser.add_argument("--target", metavar="WORD", help="the word or phrase to replace (default: every content word)")
    parser.add_argument("--start", type=int, metavar="N", help="the target's offset, if it occurs more than once")
    parser.add_argument("--end", type=int, metavar="N", help="the offset after its last character")
    parser.add_argument("--pos", type=str.upper, choices=["NOUN", "VERB", "ADJ", "ADV"], help="default: inferred")
    parser.add_argument("--top-k", type=positive, default=10, metavar="N", help="default: 10")
    parser.add_argument("--threshold", type=float, metavar="SCORE", help="leave out substitutes that score less")
    parser.add_argument("--preset", choices=["default", "fast", "paper", "paraphraser"])
    parser.add_argument("--phrases", action="store_true", help="let the paraphraser propose phrases too (slower)")
    parser.set_defaults(run=substitute)


def load(arguments: argparse.Namespace) -> Any:
    settings = {"preset": arguments.preset, **({"phrases": True} if arguments.phrases else {})}
    return load_pipeline("lexical-substitution", arguments, **settings)


def substitute(arguments: argparse.Namespace) -> int:
    text = read_text(STANDARD_STREAM) if arguments.text == STANDARD_STREAM else arguments.text
    where = {name: getattr(arguments, name) for name in ("target", "start", "end")}
    every_word = all(value is None for value in where.values())
    if not every_word:
        locate_target(text, **where)  # before the models load
    limits = {"top_k": arguments.top_k, "threshold": arguments.threshold}
    results = load(arguments)(text, pos=arguments.pos, **where, **limits, **call_options(arguments))
    if arguments.json:
        print_json(results)
    elif not results:
        print("No substitutes.")
    elif every_word:
        for word in results:
            print(
                f"{word['word']} ({word['start']}): {', '.join(s['substitute'] for s in word['substitutes']) or '-'}"
            )
    else:
        for result in results:
            print(f"{result['score']:5.2f}  {result['substitute']}")
    return 0
