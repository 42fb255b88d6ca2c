"""`make table-pictures`: how well OCR reads pictures of copies, and whether they are still traced."""

import os
import re
import time
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from rapidfuzz.distance import Levenshtein

from paralsw import Key, Plan, read_document
from paralsw.documents import open_document
from paralsw.tracing.candidates import Candidates
from paralsw.tracing.planner import make_plan

from ..arguments import data_arguments
from ..running import parallel_map
from ..sample_pictures import browser, photo, saved, scanned, screenshot
from ..tracing.models import CachedModels
from ..tracing.plans import OFFICE, documents, plans_for, repeatable

KEY = Key(bytes(range(32)))
A4_WIDTH, DOTS = 794, 200 / 96  # in a browser's points, and the pixels to each at 200 dots an inch


def pictures(chromium: Any, text: str) -> dict[str, bytes]:
    paper = "font: 11pt/1.15 serif; margin: 2cm"
    page = screenshot(chromium, text, paper, A4_WIDTH, DOTS)
    columns = screenshot(chromium, text, f"{paper}; columns: 2; gap: 6mm; text-align: justify", A4_WIDTH, DOTS)
    dark = "font: 16px/1.4 sans-serif; color: #ddd; background: #111"
    return {
        "Desktop screenshot, 15-pixel type": saved(screenshot(chromium, text, "font: 15px/1.4 sans-serif", 1280)),
        "Desktop screenshot, 11-pixel type": saved(screenshot(chromium, text, "font: 11px/1.15 serif", 1280)),
        "Long phone screenshot, dark, as JPEG": saved(screenshot(chromium, text, dark, 390, 2).convert("RGB"), "JPEG"),
        "Noisy scan, 3° askew, as PDF": saved(scanned(page), "PDF"),
        "The same in two columns": saved(scanned(columns), "PDF"),
        "Slanted photo, turned by EXIF": photo(page),
    }


def letter_plan(data: Path, cache_file: Path) -> Plan:
    letter = read_document(data / "workplace" / "letter.docx")
    candidates = Candidates(letter.text, CachedModels(cache_file), letter.locked, seams=letter.seams)
    return repeatable(make_plan(candidates, copies=len(OFFICE)))


def recognised(data: bytes) -> tuple[str, float]:
    """The picture's text, and the CPU seconds that it took."""
    start = time.process_time()
    return open_document(data, "picture").text, time.process_time() - start


def compared(plan: Plan, recipient: str, text: str) -> Counter[str]:
    copy = plan.copy_for(recipient, KEY)
    words, found = (re.findall(r"\w+", own) for own in (copy, text))
    sites, seen = ({(reading.site, reading.wording) for reading in plan.readings(own)} for own in (copy, text))
    return Counter(
        copies=1,
        words=len(words),
        errors=Levenshtein.distance(words, found),
        sites=len(sites),
        read=len(seen & sites),
        misread=len(seen - sites),
        traced=int([match.recipient for match in plan.trace(text, KEY, OFFICE).matches] == [recipient]),
    )


def main() -> None:
    parser = data_arguments(__doc__, cache="tracing")
    parser.add_argument("--documents", type=int, default=2, help="workplace documents, besides the letter")
    parser.add_argument("--jobs", type=int, default=2)
    arguments = parser.parse_args()
    planned = plans_for(documents(arguments.data, arguments.documents), arguments.cache, arguments.jobs, None)
    plans = {"letter.docx": letter_plan(arguments.data, arguments.cache), **planned}
    with browser() as chromium:
        leaks = [
            (plan, recipient, kind, data)
            for plan, recipient in zip(filter(None, plans.values()), OFFICE, strict=False)
            for kind, data in pictures(chromium, plan.copy_for(recipient, KEY)).items()
        ]
    os.environ["OMP_NUM_THREADS"] = "1"
    texts = parallel_map(recognised, [data for *_, data in leaks], arguments.jobs, "Reading")
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for (plan, recipient, kind, _), (text, seconds) in zip(leaks, texts, strict=True):
        totals[kind].update(compared(plan, recipient, text), milliseconds=round(1000 * seconds))
    print("| Picture | Word accuracy | Sites read | Sites misread | Copies traced | CPU seconds for 1,000 words |")
    print("|---|---|---|---|---|---|")
    for kind, total in totals.items():
        cells = [
            f"{1 - total['errors'] / total['words']:.1%}",
            f"{total['read']} of {total['sites']}",
            str(total["misread"]),
            f"{total['traced']} of {total['copies']}",
            f"{total['milliseconds'] / total['words']:.0f}",
        ]
        print(f"| {kind} | {' | '.join(cells)} |")
    print(
        f"\nThe copies have {total['words']:,} words. Without a plan: {[name for name in plans if not plans[name]]}."
    )


if __name__ == "__main__":
    main()
