"""Find the part of speech, lemma and inflection of a word in its sentence."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

from HanTa.HanoverTagger import HanoverTagger

from .agreement import is_plural_collective
from .connectives import CONNECTIVES
from .inflection import BASE_TAG, INFLECTED_TAGS, PLURAL_NOUNS, all_lemmas, lemmas_of, listed_forms, split_head
from .lexicon import PARTS_OF_SPEECH, uses
from .words import token_spans

OTHER = "X"
_POS_NAMES = {
    **{pos: pos for pos in (*PARTS_OF_SPEECH, OTHER)},
    **{"N": "NOUN", "V": "VERB", "A": "ADJ", "J": "ADJ", "R": "ADV"},
    **{tag: pos for pos, tags in INFLECTED_TAGS.items() for tag in (*tags, BASE_TAG[pos])},
    "VBP": "VERB",
}
# The tagger uses the British National Corpus's tags.
_POS_OF_PREFIX = {"NN": "NOUN", "VV": "VERB", "VB": "VERB", "VD": "VERB", "VH": "VERB", "AJ": "ADJ", "AV": "ADV"}
_CONTENT_TAGS = ("NN", "VV", "AJ", "AV0")
# Names, unknown words, quantifiers, ordinals and "yet": what the tagger calls these is often in the lexicon too.
_OFTEN_MISTAKEN = ("NP0", "UNC", "DT0", "ORD", "ITJ", "CJC")
_MID_SENTENCE = re.compile(r"[\w,;]$")
_NEVER_CONTENT = frozenset(["not", "never", "no", "so", "too", "as", "there", "here", "more", "most", "else"])
# WordNet 3.0 has these as adjectives at most.
_UNLISTED_ADVERBS = frozenset(["online", "on-line", "offline", "off-line", "onsite", "on-site", "offsite", "off-site"])
_VOTERS = 15
# Against the peers' total vote of 1.
_TAGGER_VOTE = 0.3
_USAGE_VOTE = 0.3


@dataclass(frozen=True)
class Analysis:
    """The grammar of one word or phrase in its sentence.

    `pos` is NOUN, VERB, ADJ, ADV or X, and `tag` is the Penn Treebank tag of the form. A proper word is surely a name.
    A content word is a noun, verb, adjective or adverb that is surely not part of one.
    """

    pos: str
    tag: str
    lemma: str
    is_proper: bool
    is_content: bool
    before_clause: bool = False  # of a function word: whether a clause follows, rather than a noun phrase


@cache
def tagger() -> HanoverTagger:
    # A full path: given a bare name, the tagger would prefer a file in the working directory.
    return HanoverTagger(str(files("HanTa") / "morphmodel_en.pgz"))


def normalise_pos(pos: str) -> str:
    name = _POS_NAMES.get(pos.upper()) if isinstance(pos, str) else None
    if name is None:
        raise ValueError(f"Unknown part of speech {pos!r}; use one of {', '.join(PARTS_OF_SPEECH)}.")
    return name


@lru_cache(maxsize=1024)  # each target is analysed several times
def _tokens(text: str) -> tuple[str, ...]:
    plain = text.replace("’", "'").replace("“", '"').replace("”", '"')
    pieces = [plain[start:end] for start, end in token_spans(plain)]
    # The tagger's time grows quadratically with a word's length.
    return tuple(piece[:30].lower() if piece.isupper() and len(piece) > 1 else piece[:30] for piece in pieces)


@lru_cache(maxsize=256)  # the words of a sentence are asked for one after another
def _tags(tokens: tuple[str, ...]) -> list[str]:
    return tagger().tag_sent(list(tokens), taglevel=0)


@lru_cache(maxsize=65536)
def tag_alone(word: str) -> str:
    return tagger().analyze(word[:30])[1]


def tags_after(left: str, word: str, right: str, end: int) -> list[str]:
    """The tags of the tokens in `right[:end]`."""
    before = (*_tokens(left), *_tokens(word))
    return _tags((*before, *_tokens(right)))[len(before) : len(before) + len(_tokens(right[:end]))]


def _is_clause(tags: list[str]) -> bool:
    """Whether a finite verb comes before any mark, conjunction or second subject."""
    for number, tag in enumerate(tags):
        if (
            tag == "VM0"
            or (tag.startswith("V") and tag[-1] in "BDZ")
            or (number and tag.startswith("V") and tags[0] == "PNP")
        ):
            return bool(number)
        if tag.startswith(("PU", "CJ", "TO0", "PNQ", "DTQ")) or (number and tag == "PNP"):
            break
    return False


def analyse(left: str, word: str, right: str, pos: str | None = None, peers: Sequence[str] = ()) -> Analysis:
    """Analyse `word`, a word or phrase between `left` and `right`.

    A given `pos` overrules the tagger. `peers` are words that could stand in the same place, likeliest first: where
    the form has several readings ("runs", "read"), they vote alongside the tagger.
    """
    before, own = _tokens(left), _tokens(word)
    tags = _tags((*before, *own, *_tokens(right)))
    own_tags = tags[len(before) : len(before) + len(own)]
    bnc_tag = own_tags[0] if own_tags[0].startswith(("V", "PRP")) or " " not in word else own_tags[-1]
    form = word.lower()
    known = _uses_by_pos(form)
    is_known = any(known.values())
    votes = _votes(form, peers)
    after = tags[len(before) + len(own) :]
    if pos is None and form in _UNLISTED_ADVERBS and not (after and after[0].startswith(("N", "AJ"))):
        pos = "ADV"
    pos = pos or (OTHER if " " in form and form in CONNECTIVES else _choose_pos(bnc_tag, known, votes))
    if pos == OTHER:
        lemma, tag = form, OTHER
    else:
        head_lemmas = _readings(split_head(form, pos)[1], pos)
        likely = _likely_tags(pos, bnc_tag, tags[max(0, len(before) - 3) : len(before)])
        expected = next(tag for tag in [*likely, *head_lemmas] if tag in head_lemmas)
        tag = max(head_lemmas, key=lambda tag: votes[pos, tag] + _TAGGER_VOTE * (tag == expected))
        lemma = head_lemmas[tag].join(split_head(form, pos)[::2])
        tag = "NNS" if pos == "NOUN" and is_plural_collective(form, left, right) else tag
    in_name = _may_be_in_name(left, word, right, bnc_tag, pos, is_known)
    is_content = bnc_tag.startswith(_CONTENT_TAGS) and is_known and not in_name and form not in _NEVER_CONTENT
    is_proper = in_name and (not is_known or (bnc_tag == "NP0" and bool(_MID_SENTENCE.search(left))))
    before_clause = pos == OTHER and _is_clause(after)
    return Analysis(pos, tag, lemma, is_proper, is_content, before_clause)


def _uses_by_pos(form: str) -> dict[str, int]:
    return {pos: sum(uses(lemma, pos) for lemma in lemmas_of(form, pos)) for pos in PARTS_OF_SPEECH}


@lru_cache(maxsize=65536)
def _readings(form: str, pos: str) -> dict[str, str]:
    """The lemma for each tag that a single word can have."""
    if pos == "NOUN" and form in PLURAL_NOUNS:
        return {"NNS": form}
    lemmas = lemmas_of(form, pos)
    readings = {
        tag: lemma
        for lemma in reversed(lemmas)
        for tag in INFLECTED_TAGS[pos]
        if form in listed_forms(lemma, pos, tag) and (lemma != form or pos == "VERB")
    }
    return {**readings, BASE_TAG[pos]: form} if form in lemmas or not readings else readings


def _votes(form: str, peers: Sequence[str]) -> defaultdict[tuple[str, str], float]:
    """The peers' share for each (part of speech, tag). A peer splits its vote by how it is usually used."""
    votes: defaultdict[tuple[str, str], float] = defaultdict(float)
    others = [
        peer
        for peer in dict.fromkeys(map(str.lower, peers[:_VOTERS]))
        if all_lemmas(form).isdisjoint(all_lemmas(peer))
    ]
    for peer in others:
        counts = _uses_by_pos(peer)
        for pos in filter(counts.get, counts):
            for tag in _readings(peer, pos):
                votes[pos, tag] += counts[pos] / sum(counts.values()) / len(others)
    return votes


def _choose_pos(bnc_tag: str, known: dict[str, int], votes: dict[tuple[str, str], float]) -> str:
    tagged = _POS_OF_PREFIX.get(bnc_tag[:2], OTHER)
    if not any(known.values()) or (tagged == OTHER and bnc_tag not in _OFTEN_MISTAKEN):
        return tagged

    def support(pos: str) -> float:
        peers = max((share for (other, _), share in votes.items() if other == pos), default=0.0)
        expected = pos == tagged or (tagged == OTHER and pos == "ADV")
        return peers + _TAGGER_VOTE * expected + _USAGE_VOTE * known[pos] / sum(known.values())

    return max(filter(known.get, known), key=support)


def _likely_tags(pos: str, bnc_tag: str, preceding: list[str]) -> list[str]:
    if pos != "VERB":
        return [BASE_TAG[pos]] if bnc_tag in ("NN1", "AJ0") else list(INFLECTED_TAGS[pos])
    last = next((tag for tag in reversed(preceding) if tag not in ("AV0", "XX0")), "")
    if last.startswith(("VH", "VB")) or bnc_tag.endswith("N") or bnc_tag == "AJ0":
        return ["VBN", "VBG", "VB"]
    return ["VBD"] if bnc_tag.endswith("D") and last not in ("TO0", "VM0") else ["VB", "VBD"]


def _may_be_in_name(left: str, word: str, right: str, bnc_tag: str, pos: str, is_known: bool) -> bool:
    if not word[0].isupper():
        return False
    if word.isupper() and len(word) > 1:
        return not is_known or (pos == "NOUN" and len(word) <= 4 and not (left + right).isupper())
    begins_a_name = pos not in ("VERB", "ADV") and re.match(r" [A-Z][a-z]", right)
    return bool(_MID_SENTENCE.search(left) or bnc_tag == "NP0" or begins_a_name)
