"""The commands' CPU time and memory, each in a process of its own."""

import string
import subprocess
import sys
import tempfile
from pathlib import Path

import docx

from paralsw import Key

from ..reporting import print_table
from .plans import NAMES, OFFICE, evenly_planned

_WORDS_PER_SITE, _PLANS, _PLANNED_WORDS = 25, 1000, 3000
# Started by a small process, since a child's peak memory begins at its parent's.
_MEASURE = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL); "
    "used = resource.getrusage(resource.RUSAGE_CHILDREN); print(used.ru_utime + used.ru_stime, used.ru_maxrss)"
)


def cost(command: str, folder: Path) -> tuple[float, float]:
    """CPU seconds, and peak MB on Linux."""
    arguments = [sys.executable, "-c", _MEASURE, sys.executable, "-m", "paralsw", *command.split()]
    seconds, kilobytes = subprocess.run(arguments, cwd=folder, check=True, stdout=subprocess.PIPE).stdout.split()
    return float(seconds), int(kilobytes) / 1024


def report_copies(text: str) -> None:
    rows, document, text = [], docx.Document(), " ".join(text.split(" ")[:_PLANNED_WORDS])
    for paragraph in text.split("\n\n"):
        document.add_paragraph(paragraph)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        Key.generate().save(folder / "key")
        (folder / "names").write_text("\n".join(NAMES))
        (folder / "report.txt").write_text(text, encoding="utf-8")
        document.save(str(folder / "report.docx"))
        for suffix in ("txt", "docx"):
            commands = [
                f"plan report.{suffix} -o {suffix}.plan",
                f"copies report.{suffix} --plan {suffix}.plan --key key --recipients names -o {suffix}",
            ]
            rows.append([suffix, *(f"{cost(command, folder)[0]:.1f}" for command in commands)])
    print_table("CPU seconds for 3,000 words", ["Format", "`plan`", "`copies`, 1,000 of them"], rows)


def shifted(text: str, shift: int) -> str:
    """A text that repeats nothing of this one, unless the shift is 0."""
    letters = string.ascii_lowercase
    return text.lower().translate(str.maketrans(letters, letters[shift:] + letters[:shift]))


def report_many_plans(texts: list[str]) -> None:
    """The documents of 600 words or more, again and again with their letters shifted, with a site in 12 words."""
    key, long = Key(bytes(32)), [text for text in texts if len(text.split()) >= 600]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        key.save(folder / "key")
        for number in range(_PLANS):
            plan = evenly_planned(shifted(long[number % len(long)], number // len(long)), 12)
            plan.record(OFFICE, key)
            plan.save(folder / f"{number}.plan")
        (folder / "leak.txt").write_text(plan.copy_for(OFFICE[0], key), encoding="utf-8")
        seconds, megabytes = cost("trace leak.txt --plan . --key key", folder)
    header = ["Plans", "CPU seconds", "Peak MB"]
    print_table("`trace` of a whole copy among many plans", header, [[_PLANS, f"{seconds:.1f}", f"{megabytes:.0f}"]])


def report_scaling(novel: str) -> None:
    rows, key = [], Key(bytes(32))
    for count in (1, 3, 10):
        plan = evenly_planned("\n\n".join(shifted(novel, shift) for shift in range(count)), _WORDS_PER_SITE)
        plan.record(NAMES, key)
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            key.save(folder / "key")
            plan.save(folder / "plan")
            (folder / "leak.txt").write_text(plan.copy_for(NAMES[0], key), encoding="utf-8")
            seconds, megabytes = cost("trace leak.txt --plan plan --key key", folder)
        rows.append([count, f"{plan.limits().words:,}", f"{len(plan.sites):,}", f"{seconds:.1f}", f"{megabytes:.0f}"])
    print_table("`trace` of a whole copy among 1,000", ["Novels", "Words", "Sites", "CPU seconds", "Peak MB"], rows)
