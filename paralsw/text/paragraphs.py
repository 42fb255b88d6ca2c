"""Cut a text at its blank lines."""

import re

PARAGRAPH = re.compile(r"(?:[^\r\n]+|(?:\r\n|\r(?!\n)|\n)(?![^\S\r\n]*[\r\n]))+")
