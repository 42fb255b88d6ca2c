"""Function words, and which of them can stand for which."""

PREPOSITIONS = frozenset(
    """
    about across after against along around as at away back by down for from in into of off on onto out over through
    to toward towards up upon with
    """.split()
)
# Each line has one meaning. Words before the bar take a clause, and words after it a noun phrase.
_MEANINGS = """
because,since,as,given that,seeing that|because of,due to,owing to,thanks to,on account of,as a result of
although,though,even though,while,whilst,despite the fact that|despite,in spite of,notwithstanding
if,provided that,providing that,as long as,so long as,in the event that,assuming that|in the event of,in case of
while,whilst,whereas|
while,whilst,as,when|during,throughout
when,whenever,once,as soon as|
before|before,prior to,ahead of,in advance of
after,once|after,following,subsequent to
until,till|until,till,up to,up until
so,so that,in order that|
unless,except if,except when|except,except for,apart from,aside from,other than,besides
|about,regarding,concerning,with regard to,with respect to,in relation to,as to
|next to,beside,alongside,near,close to
|instead of,in place of,rather than,in lieu of
|as well as,in addition to,along with,together with,besides,and
|in accordance with,in line with,according to,in keeping with
|by means of,through,via,by way of
"""
_BEFORE_A_VERB = ("to", "in order to", "so as to")
_GROUPS = [[side.split(",") if side else [] for side in line.split("|")] for line in _MEANINGS.strip().splitlines()]
# Prepositions of place and direction have too many meanings to list, so a model chooses among them.
_OPEN_CHOICE = PREPOSITIONS | frozenset(
    """
    above amid among amongst behind below beneath beside between beyond inside like near outside throughout under
    underneath via within concerning regarding
    """.split()
)
# Those that can be a target or a substitute, though WordNet lacks most of them.
CONNECTIVES = frozenset(
    [*_OPEN_CHOICE, *_BEFORE_A_VERB, "but", "whether", *(word for sides in _GROUPS for side in sides for word in side)]
)


def equivalents(target: str, before_clause: bool) -> list[str]:
    """The function words that share a meaning with `target`, and take what it takes."""
    if target in _BEFORE_A_VERB[1:]:
        return list(_BEFORE_A_VERB)
    as_used, otherwise = (
        [word for sides in _GROUPS if target in sides[side] for word in sides[side]]
        for side in (not before_clause, before_clause)
    )
    # A single word used otherwise has another meaning: "since 2010", "as a nurse".
    return as_used or (otherwise if " " in target else [])


def can_stand_for(word: str, target: str, before_clause: bool) -> bool:
    if word in equivalents(target, before_clause):
        return True
    return not before_clause and word in _OPEN_CHOICE and target in _OPEN_CHOICE
