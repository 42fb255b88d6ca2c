"""Whether a hyphen at a line's end belongs to the word."""

from collections import Counter

# Zipf frequencies. A spelling that is uncommon, and far rarer than its halves, is a slip: "wellknown".
_COMMON, _FAR_RARER = 3.3, 1.5


def is_compound(left: str, right: str, spellings: Counter[str]) -> bool:
    """Tell "well-known" from "sub-stitute": by the document's own spelling, or else by that of English."""
    from wordfreq import zipf_frequency

    solid, hyphenated = spellings[(left + right).lower()], spellings[f"{left}-{right}".lower()]
    if solid != hyphenated:
        return hyphenated > solid
    if right[0].isupper() and not right.isupper():
        return True
    whole, halves = zipf_frequency(left + right, "en"), min(zipf_frequency(half, "en") for half in (left, right))
    return whole < _COMMON and halves - whole >= _FAR_RARER
