"""The paper's watermark (section 4), in format 1.

Marked text has to decode years from now. So this package keeps its own word rules, table, checkpoints and thresholds,
and follows neither `paralsw.text` nor any preset. Changing any of them makes a new format; docs/formats.md specifies
this one.
"""

FORMAT = 1
