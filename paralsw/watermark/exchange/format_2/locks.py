"""Code, markup and quotations, in which no word is tested."""

import re

BLANK = "\0"
_IN_PARAGRAPH = r"(?:[^\n]|\n(?!\n))"
_OPENS = r"(?<![^ \n\t(\[—–*_\0-])"
# Each pattern is applied to what those before it have left, so a quotation mark in code opens nothing.
_PATTERNS = [
    "|".join(
        [
            r"\A(?:---|\+\+\+)\n.{0,5000}?\n(?:---|\+\+\+|\.\.\.)",
            r"(?P<fence>`{3,}+|~{3,}+).*?(?:(?P=fence)|\Z)",
            r"<(?P<tag>pre|code|script|style|blockquote|q)[ \n>].*?(?:</(?P=tag)>|\Z)",
            r"\\begin\{(?P<environment>verbatim|lstlisting|minted|alltt|equation|align|quote|quotation)\*?\}"
            r".*?(?:\\end\{(?P=environment)|\Z)",
            r"^\t[^\n]*",
            rf"^(?:(?:[-*+]|[0-9]+[.)]) )?>{_IN_PARAGRAPH}*+",
            rf"``{_IN_PARAGRAPH}*?(?:``|''|(?=\n\n)|\Z)",
            r"`[^`]{1,500}`",
            r"</?[a-z!%?][^<>]{0,500}>",
            r"\[[^\[\]]{0,200}\](?:\([^()]{0,500}\))?",
            r"\{[^{}]{0,500}\}",
            r"\(\([^()]{0,100}\)\)",
            r"\$\$[^$]{0,500}\$\$|\$[^ \n0-9$][^$]{0,200}(?<![ \n])\$",
        ]
    ),
    rf'(?:{_OPENS}"|"(?=[a-z])|«){_IN_PARAGRAPH}*?(?:["»]|(?=\n\n)|\Z)',
    # An apostrophe that stands for lost letters opens nothing, and one that may end a plural closes nothing.
    rf"{_OPENS}'(?!(?:s|tis|twas|twill|em|til|cause|bout|n|[0-9][0-9]s?)\b)(?=[a-z0-9_*])"
    rf"{_IN_PARAGRAPH}*?(?:(?<!s)'(?![a-z0-9])|'(?=[.,;:!?)])|(?=\n\n)|\Z)",
]
_LOCKS = [re.compile(pattern, re.ASCII | re.DOTALL | re.IGNORECASE | re.MULTILINE) for pattern in _PATTERNS]


def blank_locked(outline: str) -> str:
    """Overwrite what is locked with `BLANK`. Quotation marks are straight, and an indented line starts with a tab."""
    for lock in _LOCKS:
        outline = lock.sub(lambda match: BLANK * len(match[0]), outline)
    return outline
