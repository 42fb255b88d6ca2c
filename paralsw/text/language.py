"""Find the paragraphs that are not English, from their commonest words and their script.

Documents lock these paragraphs, and stored plans and exchange marks depend on what was locked, so the verdicts must
not change between releases. That rules out a library. py3langid finds more short foreign sentences (95% against 56%
of 1,520, where neither refused any of 8,216 English lines), but would make such marks unreadable, and it adds 0.6 s
and 110 MB to each command. pycld2 is light, but refuses English such as "play modern psychedelia".
"""

import re
from collections.abc import Iterator

from .paragraphs import PARAGRAPH
from .words import Span

# Each list leaves out the words that are also common on the other side, such as "a", "in", "die", "was" and "on".
_ENGLISH = frozenset(
    """
    the and that with this from have has were been are not you your they their them his she it its which who what when
    there would could should will can but by at be or if of to our about than then these those into said
    """.split()
)
_FOREIGN = frozenset(
    """
    le la les un une des du de et est en que qui ne pas dans pour sur avec ce cette ces il elle ils nous vous je au aux
    sont mais ou où à été être plus se ses leur très comme tout
    el los las una del y es por para con su sus al lo como más pero está esta este fue muy sin sobre entre cuando
    os um uma da dos das em não na nos com ao é são foi mais seu sua você também
    di che è non per della delle dei degli gli nel nella alla sono si più anche questo ha
    der das und ist nicht ein eine einen einem einer dem den mit von zu auf für sich auch es ich sie wir wird werden
    sind im aus bei nach oder aber wie dass zum zur über noch nur
    het een van dat niet zijn voor op te ook aan er maar om bij naar dit wordt hij ik zij
    och att det som är på för av inte har jag ett og ikke til af jeg ble blev fra að sem við
    ja ei oli että joka mutta kun niin hän myös ovat tai ning
    się nie jest że jak ale od przez dla czy jako jsou že pro nebo které byl sa sú za ili koji kao
    și în cu pe nu este pentru din az egy és hogy nem meg volt csak
    ve bir bu için ile olarak çok daha gibi
    yang dan dengan untuk ini itu tidak dari dalam akan pada ke ang ng mga ya wa kwa katika và của là không có những
    ut cum quod sed ad qui quae sunt esse enim nec atque els amb més yn yr ac mae
    """.split()
)
_LINE = re.compile(r"[^\r\n]+")
# Whole words only: the "de" of an address or an identifier is no evidence.
_WORD = re.compile(r"""(?<![^\s(“„«‘"'’])[^\W\d_]+(?![^\s)”“»’"',.;:!?]|\.\w)""")
_LATIN = re.compile("[A-Za-zÀ-ÖØ-öø-ɏḀ-ỿ]")
_OTHER_SCRIPT = re.compile("[\u0386-\u1cff\u1f00-\u1fff\u3040-\u9fff\uac00-\ud7af]")
_BEYOND_ASCII = re.compile("[À-\u1fff\u3040-\ud7af]")
_LEAST_FOREIGN_WORDS, _LEAST_OTHER_LETTERS = 3, 12
_LEAST_FOREIGN_SHARE = 0.1
# With this share of accented words, a paragraph needs no words from the list.
_ACCENTED_SHARE, _LEAST_ACCENTED = 0.25, 4
_SHORT_GAP = 200


def foreign_spans(text: str) -> list[Span]:
    """The runs of paragraphs, or of lines, that are not English. A foreign phrase in an English line is not one."""
    spans: list[Span] = []
    for start, end in _foreign_blocks(text):
        # A heading or a short reply between two foreign paragraphs belongs to them.
        if spans and start - spans[-1][1] < _SHORT_GAP and not _english_words(text[spans[-1][1] : start]):
            start = spans.pop()[0]
        spans.append((start, end))
    return spans


def _foreign_blocks(text: str) -> Iterator[Span]:
    for paragraph in PARAGRAPH.finditer(text):
        if not _may_be_foreign(paragraph[0]):
            continue
        lines = list(_LINE.finditer(text, *paragraph.span()))
        whole = _is_foreign(paragraph[0])
        for line in lines:
            # Many files have a paragraph on each line, and no blank lines.
            if (whole and _english_words(line[0]) < _LEAST_FOREIGN_WORDS) or _is_foreign(line[0]):
                yield line.span()


def _may_be_foreign(block: str) -> bool:
    """A quick test that most English fails."""
    listed = len(_FOREIGN.intersection(block.split()))
    return listed >= _LEAST_FOREIGN_WORDS - 1 or bool(_BEYOND_ASCII.search(block))


def _english_words(block: str) -> int:
    return sum(word in _ENGLISH for word in _WORD.findall(block.lower()))


def _is_foreign(block: str) -> bool:
    other = 0 if block.isascii() else len(_OTHER_SCRIPT.findall(block))
    if other >= _LEAST_OTHER_LETTERS and other > len(_LATIN.findall(block)):
        return True
    words = _WORD.findall(block)
    # Capitalised words are left out, since names come from every language.
    common = [word for word in words if word in _FOREIGN]
    accented = [word for word in words if not word.isascii() and word.islower()]
    by_words = len(set(common)) >= _LEAST_FOREIGN_WORDS and len(common) >= _LEAST_FOREIGN_SHARE * len(words)
    by_accents = len(accented) >= max(_LEAST_ACCENTED, _ACCENTED_SHARE * len(words))
    if not (by_words or by_accents) or 2 * sum(word.islower() for word in words) < len(words):
        return False
    return max(len(common), len(accented)) > 3 * _english_words(block)
