"""Whole leaks and excerpts, damaged in several ways, traced among 1,000 recipients."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from random import Random

import numpy as np

from paralsw import Key, Plan
from paralsw.text.edits import apply_edits

from ..reporting import print_table
from ..watermark.damage import edit_words, misread, shuffle_sentences, split_sentences
from .plans import NAMES

Damage = Callable[[str, Random], str]


def excerpt(text: str, chooser: Random, words: int, share: float = 0.0) -> str:
    every = text.split()
    first = chooser.randrange(len(every) - words + 1)
    return edit_words(" ".join(every[first : first + words]), chooser, share)


def retyped(text: str, chooser: Random) -> str:
    return misread(re.sub(r"[^\w\s]", "", text).lower(), chooser, 0.005)


def commented(text: str, chooser: Random, comments: list[str]) -> str:
    return " ".join(f"{sentence} {chooser.choice(comments)}" for sentence in split_sentences(text))


def whole_leaks(commentary: str) -> dict[str, Damage]:
    return {
        "As it is": lambda text, _: text,
        **{f"{share:.0%} of words changed": partial(edit_words, share=share) for share in (0.1, 0.2, 0.3)},
        "Sentences shuffled": shuffle_sentences,
        "Retyped without case or punctuation": retyped,
        "OCR errors in 5% of letters": partial(misread, share=0.05),
        "A comment after each sentence": partial(commented, comments=split_sentences(commentary)),
    }


def outcomes(plan: Plan, damage: Damage, trials: int) -> Iterator[tuple[bool, bool]]:
    """Whether the right one is named, and whether another is."""
    chooser = Random(0)
    for _ in range(trials):
        key, guilty = Key(chooser.randbytes(32)), chooser.choice(NAMES)
        copy = apply_edits(plan.text, next(plan.edits_for([guilty], key)))
        named = {match.recipient for match in plan.trace(damage(copy, chooser), key, NAMES).matches}
        yield guilty in named, bool(named - {guilty})


def report_tracing(title: str, cases: dict[str, tuple[dict[str, Plan], Damage]], trials: int) -> None:
    rows, corpora = [], list(next(iter(cases.values()))[0])
    for name, (plans, damage) in cases.items():
        results = np.array([list(outcomes(plan, damage, trials)) for plan in plans.values()])
        named = [f"{100 * share:.0f}" for share in results[..., 0].mean(1)]
        rows.append([name, *named, f"{100 * results[..., 0].mean():.1f}", results[..., 1].sum()])
    header = ["Leak", *corpora, "All", "Innocents named"]
    print_table(f"{title}: the right one of 1,000 is named at p <= 1e-6, % of {trials} trials each", header, rows)


def report_plans(title: str, plans: dict[str, Plan]) -> None:
    rows = []
    for corpus, plan in plans.items():
        limits, copies = plan.limits(), plan.edits_for(NAMES, Key(bytes(32)))
        counts = [sum(max(len(e["old"].split()), len(e["new"].split())) for e in edits) for edits in copies]
        edited = [f"{100 * count / len(plan.text.split()):.2f}" for count in (np.mean(counts), max(counts))]
        withstood = [f"{100 * limits.damage:.0f}", limits.most_excerpts, limits.any_excerpt]
        rows.append([corpus, limits.sites, limits.doubtful, f"{limits.bits:.0f}", *edited, *withstood])
    header = ["Corpus", "Sites", "Less sure", "Bits", "Edited, %: mean", "most"]
    print_table(title, [*header, "Stated damage, %", "95% of excerpts", "any"], rows)
