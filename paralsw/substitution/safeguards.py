"""The substitutes that are never offered however well they fit."""

import re
from functools import lru_cache

from ..text.inflection import lemmas_of
from ..text.lexicon import PARTS_OF_SPEECH, has_lemma, sense_shares, synset

_NEGATIONS = frozenset(["no", "not", "never", "neither", "nor", "none", "nothing", "nobody"])

# Within a line, words in different groups state different facts. Commas join the words of one group, which
# may stand for each other whatever WordNet says.
_CONTRASTS = """
monday tuesday wednesday thursday friday saturday sunday weekend
january february march april may june july august september october november december
spring,springtime summer,summertime autumn,fall winter,wintertime
second minute hour day week fortnight month year decade century millennium
hourly daily weekly monthly quarterly yearly,annual,annually
morning,dawn,daybreak noon,midday afternoon evening,night,nighttime,dusk midnight
yesterday today,tonight tomorrow
breakfast lunch,luncheon dinner,supper
north,northern,northward south,southern,southward east,eastern,eastward west,western,westward northeast northwest southeast southwest
left right
husband wife son daughter father,dad,daddy,papa mother,mom,mum,mommy,mama brother sister uncle aunt nephew niece cousin grandfather,grandpa grandmother,grandma boyfriend girlfriend grandson granddaughter
man,boy,gentleman,male,guy,lad,husband,father,son,brother,king,prince,sir woman,girl,lady,female,gal,lass,wife,mother,daughter,sister,queen,princess,madam
red,crimson,scarlet orange yellow green blue purple,violet pink brown black white gray,grey
one two three four five six seven eight nine ten eleven twelve,dozen twenty hundred thousand million billion trillion
first second third fourth fifth sixth seventh eighth ninth tenth last
once twice thrice
inch foot yard mile millimeter,millimetre centimeter,centimetre meter,metre kilometer,kilometre
ounce pound ton,tonne gram kilogram,kilo
dollar cent,penny pound euro yen
gold silver bronze copper iron steel
hand foot arm leg
apple orange pear peach banana
before,until,till,earlier,previously after,since,later,afterwards
because,since,as although,though,despite,but unless
if,when,whenever unless
with without
above,over,up below,under,beneath,underneath,down
in,into,inside,within out,outside
to,toward,towards from
always,usually,often,frequently,generally sometimes,occasionally rarely,seldom
good,great,excellent,fine,wonderful bad,poor,awful,terrible,horrible
pass,succeed,win fail,lose
live,survive die
profit,gain loss
buyer,purchaser seller,vendor
input output
rise,increase,climb,grow,soar,surge,raise,gain fall,drop,decline,decrease,sink,plunge,lower,reduce,shrink
postpone,delay,defer cancel
new,late,recent old
fast,quick,rapid,swift,speedy,prompt slow,gradual,sluggish
specious,spurious,fallacious,false,bogus,misleading,deceptive,flawed,fake,wrong plausible,valid,sound,true,credible,convincing,genuine,correct,reasonable,logical,persuasive,compelling
cheap,inexpensive,affordable expensive,costly,pricey
easy,simple difficult,hard,tough
high,tall,big,large,great,huge low,small,little,tiny
long,lengthy short,brief
strong,powerful weak,feeble
safe,secure dangerous,risky,hazardous
required,mandatory,compulsory,necessary optional,voluntary
accept,approve,allow,permit,grant reject,refuse,deny,forbid,ban,prohibit
buy,purchase sell
lend,loan borrow
online offline,overseas,abroad,locally
"""  # noqa: E501
_GROUPS = [
    {word: number for number, group in enumerate(line.split()) for word in group.split(",")}
    for line in _CONTRASTS.strip().splitlines()
]
# WordNet's files of animals, body parts, food, plants and substances: a sister there is another thing altogether.
_CONCRETE_TOPICS = frozenset([5, 8, 13, 20, 27])
# Rare senses make nearly any two verbs opposites, so the opposition has to hold in this share of their uses.
_OPPOSED_SHARE = 0.02
# Slurs and obscenities that WordNet lacks or does not mark in their main sense.
_OFFENSIVE = frozenset(
    """
    ass asshole bastard bitch bitchy bollocks bullshit chink cock colored coloured coon crap crappy cripple crippled
    cunt dick dyke fag faggot fuck fucked fucker fucking gook gringo gyp gypsy half-breed homo kike midget mongoloid
    mulatto negro negroid nigga nigger oriental piss pissed pussy queer retard retarded shit shitty slut spastic
    spic squaw tit tranny twat wanker welsh whore
    """.split()
)


def changes_a_fact(target: str, lemma: str, pos: str) -> bool:
    """Whether `lemma` is an opposite of `target`, or another member of its class (north/south, cat/dog)."""
    if (lemma in _NEGATIONS) != (target in _NEGATIONS):
        return True
    # WordNet gives few adverbs an opposite, but their adjectives have one.
    adjectives = (_adjective_of(target), _adjective_of(lemma)) if pos == "ADV" else (target, lemma)
    if adjectives != (target, lemma) and changes_a_fact(*adjectives, "ADJ"):
        return True
    if listed := [line[target] != line[lemma] for line in _GROUPS if target in line and lemma in line]:
        return any(listed)
    if any(
        word == prefix + other for word, other in ((target, lemma), (lemma, target)) for prefix in ("un", "non", "dis")
    ):
        return not sense_shares(target, pos).keys() & sense_shares(lemma, pos).keys()
    friends, opposites, rivals = _standing(target, pos)
    senses = sense_shares(lemma, pos)
    if not friends.isdisjoint(senses):
        return False
    opposed = sum(share * opposites.get(number, 0.0) for number, share in senses.items())
    return opposed > _OPPOSED_SHARE or _concrete_topic(lemma, pos) in rivals


@lru_cache(maxsize=65536)
def are_opposed(old: str, new: str) -> bool:
    """Whether one lower-case wording in place of another `changes_a_fact`, read as any part of speech."""
    return any(
        changes_a_fact(target, lemma, pos)
        for pos in PARTS_OF_SPEECH
        for target in lemmas_of(old, pos)[:1]
        for lemma in lemmas_of(new, pos)[:1]
    )


def _adjective_of(adverb: str) -> str:
    stems = (re.sub(ending, new, adverb) for ending, new in (("ily$", "y"), ("ly$", ""), ("ly$", "le"), ("ally$", "")))
    return next((stem for stem in stems if stem != adverb and has_lemma(stem, "ADJ")), adverb)


def _concrete_topic(lemma: str, pos: str) -> int | None:
    main = next(iter(sense_shares(lemma, pos).items()), None)
    return synset(main[0]).topic if main and main[1] > 0.6 and synset(main[0]).topic in _CONCRETE_TOPICS else None


@lru_cache(maxsize=4096)
def _standing(target: str, pos: str) -> tuple[set[int], dict[int, float], set[int]]:
    """The senses that a word may stand for, how often others oppose it, and its topic if that is concrete."""
    friends: set[int] = set()
    opposites: dict[int, float] = {}
    for number, share in sense_shares(target, pos).items():
        sense = synset(number)
        friends.update([number, *sense.similar, *sense.narrower], _ancestors(number))
        heads = [sense, *(synset(peer) for peer in sense.similar if len(sense.similar) == 1 and pos != "VERB")]
        for other in (other for head in heads for other in head.opposite):
            opposites[other] = 1.0
            for near in synset(other).narrower if pos == "VERB" else synset(other).similar:
                opposites[near] = opposites.get(near, 0.0) + share
    topic = _concrete_topic(target, pos)
    return friends, opposites, set() if topic is None else {topic}


def _ancestors(number: int) -> set[int]:
    found: set[int] = set()
    parents = set(synset(number).broader)
    while parents:
        found |= parents
        parents = {other for parent in parents for other in synset(parent).broader} - found
    return found


@lru_cache(maxsize=65536)
def is_offensive(lemma: str, pos: str) -> bool:
    share = sum(share for number, share in sense_shares(lemma, pos).items() if synset(number).offensive)
    return share > 0.3 or not _OFFENSIVE.isdisjoint(lemma.split())
