"""Suggest substitutes in a few sentences, mark a passage and read the mark back, and trace a leak of it."""

from pathlib import Path
from typing import Any

import transformers

import paralsw
from paralsw.watermark.key import Key

SENTENCES = {
    "She is a bright student.": "bright",
    "It was a big error.": "big",
    "Huge waves hit the shore.": "Huge",
    "The committee rejected both proposals.": "rejected",
    "I cannot put up with this noise any longer.": "put up with",
}
COPY_ID = 42
RECIPIENTS = ["Legal", "Finance", "The board"]


def show_substitutes() -> None:
    substitute = transformers.pipeline("lexical-substitution")
    for sentence, target in SENTENCES.items():
        results = substitute(sentence, target=target, top_k=5)
        print(f"\n{sentence}\n  {target}: " + ", ".join(f"{r['substitute']} {r['score']:.2f}" for r in results))
        print(f"  -> {results[0]['sequence']}")


def show_watermark(mark: Any, text: str, key: Key) -> None:
    marked = mark(text, key=key, id=COPY_ID, progress=True)
    print(f"\nHid the id {COPY_ID} in passage.txt with a new key, by {len(marked['edits'])} edits. The first twelve:")
    for edit in marked["edits"][:12]:
        before, after = text[: edit["start"]].split()[-5:], text[edit["end"] :].replace("\n", " ").split(" ")[:5]
        print(f"  {' '.join(before)} [{edit['old']} -> {edit['new']}]{' '.join(after)}")
    found, unmarked = (paralsw.detect(version, key=key) for version in (marked["text"], text))
    print(f"\nRead back with the key and no model: id {found.id}, p = {found.p_value:.0e}.")
    print(f"The unmarked passage gives p = {unmarked.p_value:.1g}.")
    if found.id != COPY_ID or paralsw.undo(marked["text"], marked["edits"]) != text:
        raise SystemExit("The round trip failed.")


def show_tracing(mark: Any, text: str, key: Key) -> None:
    plan = mark.plan(text, copies=len(RECIPIENTS), progress=True)
    print("\nPlanned copies of the passage for " + ", ".join(RECIPIENTS) + ".", *plan.limits().summary(), sep="\n")
    copies = {name: plan.copy_for(name, key=key) for name in RECIPIENTS}
    leaker = RECIPIENTS[1]
    words = copies[leaker].upper().split()
    found = plan.trace(" ".join(words[len(words) // 5 :]), key=key)
    print(f"\nThe copy for {leaker} leaks, in capitals and without its first fifth.", *found.summary(), sep="\n")
    if [match.recipient for match in found.matches] != [leaker]:
        raise SystemExit("The leak was not traced.")


def main() -> None:
    show_substitutes()
    mark, key = transformers.pipeline("text-watermarking"), Key.generate()
    text = Path(__file__).with_name("passage.txt").read_text(encoding="utf-8")
    show_watermark(mark, text, key)
    show_tracing(mark, text, key)


if __name__ == "__main__":
    main()
