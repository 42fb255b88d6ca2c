"""`make table-documents`: what `paralsw extract` takes in each format, for one novel and for ten."""

import html
import os
import random
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Iterator
from pathlib import Path

from evaluation import sample_files
from evaluation.arguments import data_arguments
from evaluation.corpora import load_corpus
from paralsw import Key
from paralsw.batching import batches

LINES_PER_PAGE, WORDS_PER_RUN = 50, 8


def lengthened(paragraphs: list[str], times: int) -> list[str]:
    """Later copies have their words shuffled, since the detector would skip a repeat."""
    chooser = random.Random(0)
    others = (chooser.sample(words, len(words)) for words in map(str.split, paragraphs * (times - 1)))
    return paragraphs + [" ".join(words) for words in others]


def as_docx(paragraphs: list[str]) -> bytes:
    def runs(text: str) -> list[str]:
        pieces = (html.escape(" ".join(words), quote=False) for words in batches(text.split(), WORDS_PER_RUN))
        return [sample_files.run(f"{piece} ", '<w:lang w:val="en-GB"/>') for piece in pieces]

    return sample_files.docx("".join(sample_files.paragraph(*runs(text)) for text in paragraphs))


def as_pdf(paragraphs: list[str]) -> bytes:
    lines = [line for text in paragraphs for line in textwrap.wrap(text, 90)]
    return sample_files.pdf([["A Novel", *page, str(n)] for n, page in enumerate(batches(lines, LINES_PER_PAGE), 1)])


WRITERS = {
    ".txt": lambda paragraphs: "\n\n".join(paragraphs).encode(),
    ".md": lambda paragraphs: "\n\n".join(paragraphs).encode(),
    ".html": lambda paragraphs: "".join(f"<p>{html.escape(text)}</p>\n" for text in paragraphs).encode(),
    ".docx": as_docx,
    ".pdf": as_pdf,
}
# A child's peak memory starts from its parent's, so the command is run by a small process in between.
MEASURE = """
import resource, subprocess, sys
assert subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode == 1, "expected: no mark found"
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))
"""


def cost(path: Path, key_file: Path) -> Iterator[float]:
    """CPU seconds and peak megabytes."""
    command = [sys.executable, "-m", "paralsw", "extract", str(path), "--key", str(key_file)]
    environment = {**os.environ, "OMP_NUM_THREADS": "1"}
    return map(float, subprocess.check_output([sys.executable, "-c", MEASURE, *command], env=environment).split())


def main() -> None:
    data = data_arguments(__doc__).parse_args().data
    novel = "\n\n".join(load_corpus("dracula", part, data) for part in ("fit", "test")).split("\n\n")
    print(f"The novel has {sum(len(text.split()) for text in novel):,} words.\n")
    print("| Format | One novel | Ten novels | Time ratio | Memory ratio |\n|---|---|---|---|---|")
    texts = [novel, lengthened(novel, 10)]
    with tempfile.TemporaryDirectory() as folder:
        Key.generate().save(key_file := Path(folder, "owner.key"))
        for suffix, write in WRITERS.items():
            path, costs = Path(folder, f"novel{suffix}"), []
            for paragraphs in texts:
                path.write_bytes(write(paragraphs))
                costs.append(tuple(cost(path, key_file)))
            cells = [f"{seconds:.1f} s, {megabytes:.0f} MB" for seconds, megabytes in costs]
            ratios = [f"{long / short:.1f}" for short, long in zip(*costs, strict=True)]
            print(f"| `{suffix}` | {' | '.join(cells + ratios)} |", flush=True)


if __name__ == "__main__":
    main()
