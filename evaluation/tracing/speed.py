"""The commands' CPU time and memory, each in a process of its own."""

import string
import subprocess
import sys
import tempfile
from pathlib import Path

import docx

from paralsw import Key, Plan
from paralsw.tracing.sites import PlanSite
from paralsw.tracing.words import Words

from ..reporting import print_table
from .plans import NAMES

_WORDS_PER_SITE = 25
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
    rows, document = [], docx.Document()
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


def novels(novel: str, count: int) -> str:
    """Each with its letters shifted by one more, so that none repeats another."""
    letters = string.ascii_lowercase
    shifts = (str.maketrans(letters, letters[shift:] + letters[:shift]) for shift in range(count))
    return "\n\n".join(novel.lower().translate(shift) for shift in shifts)


def report_scaling(novel: str) -> None:
    rows, key = [], Key(bytes(32))
    for count in (1, 3, 10):
        words = Words(novels(novel, count))
        places = enumerate(range(0, len(words), _WORDS_PER_SITE), 1)
        sites = [PlanSite(n, (at,), words.text[slice(*words.span(at, at + 1))], ("substitute",)) for n, at in places]
        plan = Plan.of(words.text, sites)
        plan.record(NAMES, key)
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            key.save(folder / "key")
            plan.save(folder / "plan")
            (folder / "leak.txt").write_text(plan.copy_for(NAMES[0], key), encoding="utf-8")
            seconds, megabytes = cost("trace leak.txt --plan plan --key key", folder)
        rows.append([count, f"{len(words):,}", f"{len(sites):,}", f"{seconds:.1f}", f"{megabytes:.0f}"])
    print_table("`trace` of a whole copy among 1,000", ["Novels", "Words", "Sites", "CPU seconds", "Peak MB"], rows)
