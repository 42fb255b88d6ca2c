"""Suggest substitutes in a few sentences, then mark a passage and read the mark back."""

from pathlib import Path

import transformers

import paralsw

SENTENCES = {
    "She is a bright student.": "bright",
    "It was a big error.": "big",
    "Huge waves hit the shore.": "Huge",
    "The committee rejected both proposals.": "rejected",
    "I cannot put up with this noise any longer.": "put up with",
}
COPY_ID = 42


def show_substitutes() -> None:
    substitute = transformers.pipeline("lexical-substitution")
    for sentence, target in SENTENCES.items():
        results = substitute(sentence, target=target, top_k=5)
        print(f"\n{sentence}\n  {target}: " + ", ".join(f"{r['substitute']} {r['score']:.2f}" for r in results))
        print(f"  -> {results[0]['sequence']}")


def show_watermark() -> None:
    text = Path(__file__).with_name("passage.txt").read_text(encoding="utf-8")
    key = paralsw.Key.generate()
    marked = transformers.pipeline("text-watermarking")(text, key=key, id=COPY_ID, progress=True)
    print(f"\nHid the id {COPY_ID} in passage.txt with a new key, by {len(marked['edits'])} edits. The first twelve:")
    for edit in marked["edits"][:12]:
        before, after = text[: edit["start"]].split()[-5:], text[edit["end"] :].replace("\n", " ").split(" ")[:5]
        print(f"  {' '.join(before)} [{edit['old']} -> {edit['new']}]{' '.join(after)}")
    found, unmarked = (paralsw.detect(version, key=key) for version in (marked["text"], text))
    print(f"\nRead back with the key and no model: id {found.id}, p = {found.p_value:.0e}.")
    print(f"The unmarked passage gives p = {unmarked.p_value:.1g}.")
    if found.id != COPY_ID or paralsw.undo(marked["text"], marked["edits"]) != text:
        raise SystemExit("The round trip failed.")


if __name__ == "__main__":
    transformers.logging.set_verbosity_error()
    show_substitutes()
    show_watermark()
