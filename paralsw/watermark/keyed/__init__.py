"""The keyed scheme. docs/formats-keyed.md specifies it. Reading a mark needs no model, so only embedding imports one.

A mark has one of two codings. In "voting", every site is a vote, so the mark survives editing. In "exact", the letters
of a passage add up to the payload, which takes a third of the text but survives no change of a word.
"""

DEFAULT_ALPHA = 1e-6
# Every mark that is written can be read with this many other words before and after it.
OTHER_WORDS = 2000
