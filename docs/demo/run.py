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
MESSAGE = "Jo"


def show_substitutes() -> None:
    substitute = transformers.pipeline("lexical-substitution")
    for sentence, target in SENTENCES.items():
        results = substitute(sentence, target=target, top_k=5)
        print(f"\n{sentence}\n  {target}: " + ", ".join(f"{r['substitute']} {r['score']:.2f}" for r in results))
        print(f"  -> {results[0]['sequence']}")


def show_watermark() -> None:
    text = Path(__file__).with_name("passage.txt").read_text(encoding="utf-8")
    marked = transformers.pipeline("text-watermarking", scheme="exchange")(text, message=MESSAGE, progress=True)
    print(f"\nHid {MESSAGE!r} in passage.txt by changing {len(marked['edits'])} of {marked['words_used']} words:")
    for edit in marked["edits"]:
        before, after = text[: edit["start"]].split()[-5:], text[edit["end"] :].replace("\n", " ").split(" ")[:5]
        print(f"  {' '.join(before)} [{edit['old']} -> {edit['new']}]{' '.join(after)}")
    found = transformers.pipeline("watermark-extraction")(marked["text"], progress=True)
    print(f"\nRead back from the marked text alone: {found['message']!r}")
    if found["message"] != MESSAGE or paralsw.undo(marked["text"], marked["edits"]) != text:
        raise SystemExit("The round trip failed.")


if __name__ == "__main__":
    transformers.logging.set_verbosity_error()
    show_substitutes()
    show_watermark()
