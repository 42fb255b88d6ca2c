"""Excerpts and whole leaks, damaged in several ways, traced among 40 recipients."""

import bisect
import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from random import Random

import numpy as np

from paralsw import Key, Plan
from paralsw.text.edits import apply_edits
from paralsw.watermark.damage import edit_words

from ..reporting import print_table
from ..watermark.damage import misread, shuffle_sentences, split_sentences
from .plans import OFFICE

Damage = Callable[[str, Random], str]
Plans = Mapping[str, Plan | None]
_PROOF_LENGTHS, _PROOF_SHARE = range(100, 1201, 25), 0.9


def excerpt(text: str, chooser: Random, words: int, damage: Damage = lambda text, _: text) -> str:
    every = text.split()
    first = chooser.randrange(max(0, len(every) - words) + 1)
    return damage(" ".join(every[first : first + words]), chooser)


def retyped(text: str, chooser: Random) -> str:
    return misread(re.sub(r"[^\w\s]", "", text).lower(), chooser, 0.005)


def commented(text: str, chooser: Random, comments: list[str]) -> str:
    return " ".join(f"{sentence} {chooser.choice(comments)}" for sentence in split_sentences(text))


def quoted(text: str, chooser: Random) -> str:
    """Fragments of 8 to 25 words, with up to 5 left out between them, and one word in each put in brackets."""
    words, fragments = text.split(), []
    while words:
        own, words = words[: (length := chooser.randint(8, 25))], words[length + chooser.randint(1, 5) :]
        own[chooser.randrange(len(own))] = "[the firm]"
        fragments.append(" ".join(own))
    return " ... ".join(fragments)


def excerpts() -> dict[str, Damage]:
    damages: dict[str, Damage] = {
        "retyped without case or punctuation": retyped,
        "2% of letters misread": partial(misread, share=0.02),
        "5% of words changed": partial(edit_words, share=0.05),
        "cut into fragments with ellipses and brackets": quoted,
    }
    return {
        **{f"{words} words": partial(excerpt, words=words) for words in (100, 150, 200, 300, 450)},
        **{f"200 words, {name}": partial(excerpt, words=200, damage=own) for name, own in damages.items()},
    }


def whole_leaks(commentary: str) -> dict[str, Damage]:
    return {
        "A whole copy": lambda text, _: text,
        **{f"{share:.0%} of words changed": partial(edit_words, share=share) for share in (0.1, 0.2)},
        "Sentences shuffled": shuffle_sentences,
        "Retyped without case or punctuation": retyped,
        "5% of letters misread": partial(misread, share=0.05),
        "A comment after each sentence": partial(commented, comments=split_sentences(commentary)),
        "An excerpt of 200 words": partial(excerpt, words=200),
    }


def outcomes(plans: Plans, damage: Damage, trials: int) -> Iterator[tuple[bool, ...]]:
    """Whether the right one is first, is named and is contradicted, and whether another is a lead and is named."""
    chooser = Random(0)
    for plan in (plan for plan in plans.values() for _ in range(trials)):
        if plan is None:
            yield (False,) * 5
            continue
        key, guilty = Key(chooser.randbytes(32)), chooser.choice(OFFICE)
        copy = apply_edits(plan.text, next(plan.edits_for([guilty], key)))
        found = plan.trace(damage(copy, chooser), key, OFFICE)
        named, leads = ([own.recipient for own in accused] for accused in (found.matches, found.leads))
        wrong = (bool(set(accused) - {guilty}) for accused in (leads, named))
        yield [*named, *leads][:1] == [guilty], guilty in named, guilty in found.contradicted, *wrong


def report_tracing(title: str, plans: Plans, damages: dict[str, Damage], trials: int) -> None:
    rows = []
    for name, damage in damages.items():
        results = np.array(list(outcomes(plans, damage, trials)))
        by_document = 100 * results[:, 0].reshape(len(plans), trials).mean(1)
        shares = [f"{100 * share:.1f}" for share in results[:, :2].mean(0)]
        rows.append([name, shares[0], f"{by_document.min():.0f}", shares[1], *results[:, 2:].sum(0)])
    header = ["Leak", "Right one first, %", "In the worst document, %", "Named, %", "Right one contradicted"]
    print_table(f"{title}: {trials * len(plans)} trials each", [*header, "Wrong leads", "Wrongly named"], rows)


def report_words_for_proof(plans: Plans, trials: int) -> None:
    def is_enough(words: int) -> bool:
        return bool(
            np.mean([own[1] for own in outcomes(plans, partial(excerpt, words=words), trials)]) >= _PROOF_SHARE
        )

    at = bisect.bisect_left(_PROOF_LENGTHS, True, key=is_enough)
    length = _PROOF_LENGTHS[at] if at < len(_PROOF_LENGTHS) else "No length of"
    print(f"\n{length} words name the right one in {_PROOF_SHARE:.0%} of trials.", flush=True)


def report_other_documents(plans: Plans, others: list[str]) -> None:
    key, made = Key(bytes(32)), [plan for plan in plans.values() if plan]
    verdicts = [plan.trace(text, key, OFFICE).verdict for plan in made for text in others if text != plan.text]
    print(f"\n{verdicts.count('other_document')} of {len(verdicts)} leaks of another document are called that.")


def report_plans(title: str, plans: Plans) -> None:
    rows: list[list[object]] = []
    for name, plan in plans.items():
        if plan is None:
            rows.append([name, "refused"])
            continue
        own = plan.limits()
        counts = [own.words, own.sites, own.doubtful - own.reworded, own.reworded, f"{100 * own.bits / own.words:.1f}"]
        rows.append([name, *counts, f"{100 * own.edited:.1f}", own.lead_excerpt, own.most_excerpts])
    header = ["Document", "Words", "Sites", "Less sure", "Reworded", "Bits in 100 words", "Edited, %"]
    print_table(title, [*header, "Stated words for a lead", "for proof"], rows)
