"""List the words that the exchange scheme's format 2 may replace or write. The list names no substitutes.

The format pins the list by its digest. If a newer lexicon or library gives another, that can only serve a new format.
"""

import argparse
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

from transformers import AutoTokenizer
from wordfreq import top_n_list

from paralsw.defaults import PARAPHRASER_BASE
from paralsw.editing.facts import is_fact
from paralsw.text.inflection import BASE_TAG, INFLECTED_TAGS, PLURAL_NOUNS, all_lemmas, frequency, inflect, lemmas_of
from paralsw.text.lexicon import PARTS_OF_SPEECH, sense_counts, sense_shares, synset, uses
from paralsw.text.spelling import respell
from paralsw.text.surface import indefinite_article
from paralsw.watermark.exchange.format_2.words import WORDS_SHA256

from .tables import write_and_compare

_COMMONEST, _LEAST_SHARE_OF_USES = 40_000, 0.05
# WordNet's files of animals, body parts, foods, plants, quantities, substances and times. The nearest word to one of
# these is another thing, and not another name for it.
_THINGS = (5, 8, 13, 20, 23, 27, 28)
# The same goes for the less common words for people: "landlord" and "tenant".
_PEOPLE, _COMMON_PERSON = 18, 4.2
_FUNCTION_WORDS = {
    "CC": "but yet",
    "DT": "each every",
    "IN": "although though because since until till while whilst beneath underneath",
    "RB": "also just very",
    "PRP": "someone somebody anyone anybody everyone everybody",
}
_NEVER = frozenset(
    """
    about above across after again against ago all along also and any are around away back been before behind being
    below between both but can did does doing done down each either else even ever every few fewer for forth had has
    have having her here him his how its just least less like more most much near next now off once one only onto other
    others our out over own past per same she since some still such than that the their them then there these they this
    those through too under unless upon very via was well were what when where whether which who whom why with within
    yes yet you your always never sometimes today tomorrow tonight yesterday daily weekly monthly yearly annual
    annually last double north south east west northern southern eastern western left right top bottom upper lower
    front rear inside outside black white red green blue yellow brown gray pink purple orange gold golden silver man
    men woman women boy boys girl girls lady ladies gentleman gentlemen male males female females mother mothers father
    fathers mom dad parent parents son sons daughter daughters brother brothers sister sisters husband wife wives uncle
    aunt cousin nephew niece grandmother grandfather king queen prince princess sir lord actor actors actress going got
    gotten let lets
    folks guy guys kid kids buddy buddies cop cops temps combo info stuff gonna super awesome idiot stupid
    """.split()
)
_TAKE_INFINITIVE = frozenset(
    """
    afford agree aim appear attempt begin cease choose claim commence continue decide decline demand deserve desire
    elect endeavor expect fail forget happen help hesitate hope intend learn long love manage mean need offer opt plan
    pledge prefer prepare pretend proceed promise propose refuse remember seek seem start strive struggle swear tend
    threaten try use vow want wish ability able chance capacity decision eager effort likely opportunity ready willing
    """.split()
)
CONTRASTS_FILE = Path(__file__).with_name("exchange_contrasts.txt")


def tags_of(form: str) -> list[str]:
    """The Penn tags that the form has in more than a few of its uses."""
    counts: Counter[str] = Counter()
    for pos in PARTS_OF_SPEECH:
        for lemma in lemmas_of(form, pos)[:1]:
            tags = [tag for tag in (BASE_TAG[pos], *INFLECTED_TAGS[pos]) if inflect(lemma, pos, tag) == form]
            topics = (*_THINGS, *[_PEOPLE] * (frequency(lemma) < _COMMON_PERSON))
            things = sum(share for sense, share in sense_shares(lemma, pos).items() if synset(sense).topic in topics)
            if all(synset(sense).offensive for sense in list(sense_counts(lemma, pos))[:1]):
                return []
            counts.update({"THING" if things > 0.6 else tag: uses(lemma, pos) for tag in tags})
    if "NN" in counts and form not in PLURAL_NOUNS:
        del counts["NNS"]  # a mass noun is listed as its own plural
    if not counts or counts.most_common(1)[0][0] == "THING":
        return []
    return sorted(tag for tag in counts if tag != "THING" and counts[tag] >= _LEAST_SHARE_OF_USES * counts.total())


@cache
def _contrasts() -> list[list[str]]:
    return [line.split() for line in CONTRASTS_FILE.read_text(encoding="utf-8").splitlines() if line[0] != "#"]


def opposites_of(form: str) -> set[str]:
    """The lemmas opposed to any sense of the form. An adjective also has those of the senses that are like it."""
    senses = {sense for pos in PARTS_OF_SPEECH for lemma in lemmas_of(form, pos) for sense in sense_counts(lemma, pos)}
    opposed = {far for sense in senses for near in (sense, *synset(sense).similar) for far in synset(near).opposite}
    groups = (group for group in _contrasts() if not all_lemmas(form).isdisjoint(group))
    listed = {lemma for sense in opposed for near in (sense, *synset(sense).similar) for lemma in synset(near).lemmas}
    return listed.union(*groups)


def is_usable(form: str) -> bool:
    is_plain = len(form) > 2 and form.isascii() and form.isalpha() and form.islower()
    if not is_plain or is_fact(form) or form in _NEVER:
        return False
    return respell(form, "British") == form == respell(form, "American")


def word_lines() -> list[str]:
    tokenizer = AutoTokenizer.from_pretrained(PARAPHRASER_BASE[0], revision=PARAPHRASER_BASE[1])
    forms = (form for form in top_n_list("en", _COMMONEST) if is_usable(form))
    forms = (form for form in forms if len(tokenizer.tokenize(form)) == 1)
    tags = {form: own for form in forms if (own := tags_of(form))}
    tags |= {form: [tag] for tag, own in _FUNCTION_WORDS.items() for form in own.split()}
    forms_of, barred = defaultdict(set), defaultdict(set)
    for form in tags:
        for lemma in all_lemmas(form):
            forms_of[lemma].add(form)
    for form in tags:
        for other in (other for lemma in all_lemmas(form) | opposites_of(form) for other in forms_of[lemma]):
            if other != form and set(tags[form]) & set(tags[other]):
                barred[min(form, other)].add(max(form, other))
    to = {form: "" if all_lemmas(form).isdisjoint(_TAKE_INFINITIVE) else "to" for form in tags}
    return [
        "\t".join([form, indefinite_article(form), " ".join(tags[form]), to[form], " ".join(sorted(barred[form]))])
        for form in sorted(tags)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="a .tsv.gz file")
    write_and_compare(parser.parse_args().output, word_lines(), WORDS_SHA256, "list of format 2")


if __name__ == "__main__":
    main()
