"""Mark Pride and Prejudice with a message, by default the paper's, and read it back in another process."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from ..arguments import data_arguments
from ..reporting import print_table

MESSAGE = "Jane Austen published 'Pride and Prejudice' in 1813"


def timed_command(*arguments: object) -> tuple[dict[str, Any], float]:
    start = time.perf_counter()
    command = [sys.executable, "-m", "paralsw", *map(str, arguments), "--scheme", "exchange", "--json"]
    output = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    return json.loads(output), time.perf_counter() - start


def main() -> None:
    parser = data_arguments(__doc__)
    parser.add_argument("--message", default=MESSAGE)
    parser.add_argument("--edits", type=Path, help="write the embedding's result to this JSON file")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        novel, marked = arguments.data / "novels" / "pride_and_prejudice.txt", Path(folder) / "marked.txt"
        embedded, embedding_seconds = timed_command("embed", novel, "-o", marked, "--message", arguments.message)
        extracted, extraction_seconds = timed_command("extract", marked)
    if arguments.edits:
        arguments.edits.write_text(json.dumps(embedded), encoding="utf-8")
    if (extracted["message"], extracted["bits"]) != (arguments.message, embedded["bits"]):
        raise SystemExit(f"Extracted {extracted['message']!r}, not the message.")
    words, bits = embedded["words_used"], len(embedded["bits"])
    header = ["Bits", "Words used", "Bits per word", "Words changed", "Embedding, words/s", "Extraction, words/s"]
    speeds = [f"{words / seconds:.0f}" for seconds in (embedding_seconds, extraction_seconds)]
    print_table("Extracted exactly", header, [[bits, words, f"{bits / words:.3f}", len(embedded["edits"]), *speeds]])


if __name__ == "__main__":
    main()
