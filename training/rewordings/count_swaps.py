"""Count which lemmas and phrases replace which in the close rewordings, and write the table into the package."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from evaluation.arguments import data_arguments
from paralsw.substitution.habits import HABIT_FILES
from paralsw.text.inflection import lemmas_of, split_head
from paralsw.text.lexicon import PARTS_OF_SPEECH, has_lemma
from paralsw.text.tagging import OTHER, analyse
from paralsw.text.words import TOKEN, is_wording

from ..tables import write_table
from .store import edits_between, load_rewordings

_MOST_WORDS = 3
# An entry that the lexicon lacks may be a slip of the alignment, so it has to recur.
_LEAST_UNLISTED = 2


def swaps(source: str, rewording: str) -> Iterator[tuple[int, int, str]]:
    """The span of each replaced word or phrase, and its substitute. A run that keeps its length is paired by word."""
    for edit in edits_between(source, rewording):
        old, new = list(TOKEN.finditer(source, edit["start"], edit["end"])), edit["new"].split()
        if not (is_wording(edit["old"].strip()) and is_wording(edit["new"].strip())):
            continue
        if len(old) == len(new) <= _MOST_WORDS:
            yield from ((*word.span(), other.lower()) for word, other in zip(old, new, strict=True))
        elif min(len(old), len(new)) == 1 and max(len(old), len(new)) <= _MOST_WORDS:
            yield old[0].start(), old[-1].end(), " ".join(new).lower()


def _lemma(wording: str, pos: str, inflected: bool) -> str | None:
    if not inflected and has_lemma(wording, pos):
        return wording
    before, head, after = split_head(wording, pos)
    if lemmas := lemmas_of(head, pos):
        return before + lemmas[0] + after
    is_new_word = not any(lemmas_of(head, other) for other in PARTS_OF_SPEECH)
    return wording if not inflected and (is_new_word or (pos == "ADV" and before)) else None


def count_swaps(data: Path) -> list[tuple[str, str, str, int]]:
    """(part of speech, target, substitute, count) rows."""
    counts: Counter[tuple[str, str, str]] = Counter()
    for entry in load_rewordings(data):
        source = entry.source
        for start, end, new in (swap for text in entry.close for swap in swaps(source, text)):
            target = analyse(source[:start].rstrip(), source[start:end], source[end:])
            inflected = len(target.tag) > 2
            if target.pos != OTHER and (lemma := _lemma(new, target.pos, inflected)) and lemma != target.lemma:
                counts[target.pos, target.lemma, lemma] += 1
    return [(*key, n) for key, n in sorted(counts.items()) if n >= _LEAST_UNLISTED or has_lemma(key[2], key[0])]


def main() -> None:
    parser = data_arguments(__doc__)
    rows = count_swaps(parser.parse_args().data)
    write_table(HABIT_FILES["rewordings"], ("\t".join(map(str, row)) for row in rows))


if __name__ == "__main__":
    main()
