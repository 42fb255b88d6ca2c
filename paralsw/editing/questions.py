"""Tell a question by its word order, since people often leave out the question mark."""

import re

_AUXILIARY = r"(?:am|is|are|was|were|do|does|did|has|have|had|can|could|will|would|shall|should|may|might|must|\w+n't)"
_PRONOUN = r"(?:i|you|he|she|it|we|they|there)\b"
_INVERTED = re.compile(rf"\b{_AUXILIARY} {_PRONOUN}")
_UPRIGHT = re.compile(rf"\b{_PRONOUN}(?: {_AUXILIARY}\b|'\w)")
# "Do", "have" and "don't" also open orders, so they need a pronoun after them.
_YES_OR_NO = re.compile(rf"^(?!(?:do|have|don't)\b){_AUXILIARY} |(?:^|, )(?!do it|don't){_AUXILIARY} {_PRONOUN}")
_OPEN = re.compile(
    rf"(?:^|, )(?:(?:when|where|why)(?: {_AUXILIARY}\b|'s)|(?:for )?(?:what|how)\b)|^(?:which|who|whose)\b"
)


def keeps_mood(old: str, new: str) -> bool:
    """Whether a lower-case sentence that asks still asks, and one that states still states."""
    if _INVERTED.search(old) and not _INVERTED.search(new) and len(_UPRIGHT.findall(new)) > len(_UPRIGHT.findall(old)):
        return False  # "what time is it" became "what time it is"
    if _YES_OR_NO.search(old) or _OPEN.search(old):
        return bool(_YES_OR_NO.search(new) or _OPEN.search(new))
    return not _YES_OR_NO.search(new)
