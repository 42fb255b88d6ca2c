"""A reading of the plans' substitutes. `--sheet` lists those that have no verdict in reading.tsv."""

from pathlib import Path
from random import Random

from paralsw import Plan

from ..reporting import mean, print_table

VERDICTS_FILE = Path(__file__).with_name("reading.tsv")
SAMPLE = 100

# Corpus, word number, old, new.
Line = tuple[str, str, str, str]


def sample(plans: dict[str, Plan], doubtful: bool) -> dict[Line, str]:
    """Substitutes with their sentences. Each is drawn by a lot of its own, so a small change keeps most of them."""
    lines = {
        (corpus, str(site.places[0] + 1), site.old, new): plan.sentence(site)
        for corpus, plan in plans.items()
        for site in plan.sites
        if site.doubtful == doubtful
        for new in site.substitutes
    }
    drawn = sorted(lines, key=lambda line: Random(" ".join(line)).random())[:SAMPLE]
    return {line: lines[line] for line in sorted(drawn)}


def report_reading(kinds: dict[str, dict[str, Plan]], sheet: bool) -> None:
    stored = [row.split("\t") for row in VERDICTS_FILE.read_text(encoding="utf-8").splitlines()[1:]]
    verdicts = {tuple(row[:4]): int(row[4]) for row in stored}
    samples = {
        f"{kind}, {label}": sample(plans, doubtful)
        for kind, plans in kinds.items()
        for doubtful, label in [(False, "ordinary sites"), (True, "less sure sites")]
    }
    unread = {line: sentence for own in samples.values() for line, sentence in own.items() if line not in verdicts}
    for line, sentence in unread.items() if sheet else ():
        print(*line, sentence, sep="\t")
    rows = []
    for kind, lines in samples.items():
        read = [100 * verdicts[line] for line in lines if line in verdicts]
        rows.append([kind, len(read), len(lines) - len(read), mean(read) if read else ""])
    print_table("Model-labelled", ["Plan", "Read", "No verdict", "Natural, and means the same, %"], rows)
