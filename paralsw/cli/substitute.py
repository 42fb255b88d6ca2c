"""`paralsw substitute`."""

import argparse
from typing import Any

from .. import corpus
from ..text.words import locate_target
from . import jobs
from .common import STANDARD_STREAM, add_command, call_options, load_pipeline, positive, read_text, show


def add_commands(commands: Any) -> None:
    parser = add_command(commands, substitute, "Suggest substitutes for a word in context, or for every word.")
    parser.add_argument("--target", metavar="WORD", help="the word or phrase to replace (default: every content word)")
    parser.add_argument("--start", type=int, metavar="N", help="the target's offset, if it occurs more than once")
    parser.add_argument("--end", type=int, metavar="N", help="the offset after its last character")
    parser.add_argument("--pos", type=str.upper, choices=["NOUN", "VERB", "ADJ", "ADV"], help="default: inferred")
    parser.add_argument("--top-k", type=positive, default=10, metavar="N", help="default: 10")
    parser.add_argument("--threshold", type=float, metavar="SCORE", help="leave out substitutes that score less")
    parser.add_argument("--goal", choices=["any", "plain"], help="plain: short and common substitutes first")
    parser.add_argument("--preset", choices=["default", "fast", "paper", "paraphraser", "thorough"])
    parser.add_argument("--phrases", action="store_true", help="let the paraphraser propose phrases too (slower)")
    jobs.add_text_input(parser, {name: f"{name}_column" for name in ("target", "start", "end", "pos")})


def _load(arguments: argparse.Namespace) -> Any:
    settings = {"preset": arguments.preset, **({"phrases": True} if arguments.phrases else {})}
    return load_pipeline("lexical-substitution", arguments, **settings)


def substitute(arguments: argparse.Namespace) -> int:
    where = {name: getattr(arguments, name) for name in ("target", "start", "end")}
    options = {**where, "pos": arguments.pos, "top_k": arguments.top_k, "threshold": arguments.threshold}
    options |= {"goal": arguments.goal} if arguments.goal else {}
    if (name := jobs.named_corpus(arguments)) is not None:
        pipe = jobs.deferred(_load, arguments, "preset", "phrases")
        task = corpus.Substitute(pipe, jobs.columns(arguments), protect=arguments.protect, **options)
        jobs.run_and_report(task, name, arguments)
        return 0
    text = read_text(STANDARD_STREAM) if arguments.text == STANDARD_STREAM else arguments.text
    every_word = all(value is None for value in where.values())
    if not every_word:
        locate_target(text, **where)  # before the models load
    pipe = _load(arguments)
    from ..models.arithmetic import has_bfloat16  # only now, as it needs torch

    pipe.pack_weights = has_bfloat16(pipe.device)  # one call would not repay the other kind of packing
    results = pipe(text, **options, **call_options(arguments))
    lines = [_word_line(own) if every_word else f"{own['score']:5.2f}  {own['substitute']}" for own in results]
    show(arguments, results, lines or ["No substitutes."])
    return 0


def _word_line(word: dict[str, Any]) -> str:
    return f"{word['word']} ({word['start']}): {', '.join(own['substitute'] for own in word['substitutes']) or '-'}"
