"""Compile a made-up file of the size and format of PPDB 2.0 XL, and open its index in a new process."""

import gzip
import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from wordfreq import top_n_list

from paralsw.search.rule_index import compile_index

from ..arguments import data_arguments
from ..reporting import print_table

_FEATURES = " ".join(f"Feature{number}=0.12345" for number in range(39))
_PARAPHRASES_PER_PHRASE = 5
# The peak that getrusage reports is inherited from the parent on Linux, so the child reads its own.
_OPEN = """
import json, re, sys, time
start = time.perf_counter()
from paralsw.search.rule_index import RuleIndex
index = RuleIndex(sys.argv[1])
opened = time.perf_counter()
phrases = json.load(sys.stdin)
found = sum(bool(list(index.paraphrases(phrase))) for phrase in phrases)
peak = int(re.search(r"VmHWM:\\s+(\\d+)", open("/proc/self/status").read())[1]) / 1000
print(json.dumps([opened - start, (time.perf_counter() - opened) / len(phrases), peak, found == len(phrases)]))
"""


def write_ppdb(path: Path, rules: int) -> list[str]:
    """Write `rules` rules and a fifth as many "Independent" ones, and return some of their phrases."""
    rng, vocabulary, some = random.Random(0), top_n_list("en", 30_000), list[str]()
    with gzip.open(path, "wt", compresslevel=1, encoding="utf-8") as file:
        for _ in range(rules // _PARAPHRASES_PER_PHRASE):
            phrase = " ".join(rng.choices(vocabulary, k=rng.randint(1, 3)))
            for label in ["Equivalence"] * _PARAPHRASES_PER_PHRASE + ["Independent"]:
                other = " ".join(rng.choices(vocabulary, k=rng.randint(1, 3)))
                features = f"PPDB2.0Score={1 + 4 * rng.random():.5f} {_FEATURES}"
                file.write(f"[NP] ||| {phrase} ||| {other} ||| {features} ||| 0-0 ||| {label}\n")
            if len(some) < 2000:
                some.append(phrase)
    return some


def main() -> None:
    parser = data_arguments(__doc__, cache="paraphrasing")
    parser.add_argument("--rules", type=int, default=5_510_000, help="a few come out as repeats")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        source, index = Path(folder) / "ppdb.gz", Path(folder) / "ppdb.sqlite"
        phrases = write_ppdb(source, arguments.rules)
        start = time.process_time()
        count = compile_index(source, index)
        compiling, size = time.process_time() - start, index.stat().st_size / 1e6
        output = subprocess.check_output([sys.executable, "-c", _OPEN, index], input=json.dumps(phrases), text=True)
    opening, lookup, peak, complete = json.loads(output)
    if not complete:
        raise SystemExit("The index lacks some of the file's phrases.")
    header = ["Rules", "Compiling, s", "On disk, MB", "Opening with imports, s", "One look-up, ms", "Peak memory, MB"]
    cells = [f"{count:,}", f"{compiling:.0f}", f"{size:.0f}", f"{opening:.2f}", f"{1000 * lookup:.2f}", f"{peak:.0f}"]
    print_table("The rule index", header, [cells])


if __name__ == "__main__":
    main()
