"""Filter a batch of new rewordings, and add those that pass to the set."""

import json
from collections import Counter
from pathlib import Path

from evaluation.arguments import data_arguments

from .checks import fault
from .store import FOLDER, Rewordings, load_rewordings, to_record


def passing(fields: list[str], faults: Counter[str]) -> Rewordings | None:
    """`fields` are a source, a close rewording, a free one, and any more close ones."""
    source, *written = (" ".join(field.split()) for field in fields)
    found = {text: fault(source, text) for text in written}
    faults.update(reason or "kept" for reason in found.values())
    close = dict.fromkeys(text for text in [*written[:1], *written[2:]] if not found[text])
    free = [text for text in written[1:2] if not found[text] and text not in close]
    return Rewordings(source, tuple(close), tuple(free)) if close or free else None


def main() -> None:
    parser = data_arguments(__doc__)
    parser.add_argument("batch", type=Path, help="a TSV with no header: source, close, free, any more close ones")
    arguments = parser.parse_args()
    known, faults, lines = {entry.source for entry in load_rewordings(arguments.data)}, Counter[str](), []
    for line in arguments.batch.read_text(encoding="utf-8-sig").splitlines():
        if line.strip() and (entry := passing(line.split("\t"), faults)) and entry.source not in known:
            known.add(entry.source)
            lines.append(json.dumps(to_record(entry, arguments.data), ensure_ascii=False, separators=(",", ":")))
    with (FOLDER / f"{arguments.batch.stem}.jsonl").open("a", encoding="utf-8", newline="\n") as file:
        file.writelines(line + "\n" for line in lines)
    print(f"Added {len(lines):,} sources. Rewordings: {dict(faults.most_common())}.")


if __name__ == "__main__":
    main()
