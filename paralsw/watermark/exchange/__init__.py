"""The paper's watermark (section 4). Format 2 is written, and format 1 is only read.

Marked text has to decode years from now. So each format keeps its own word rules, checkpoints and thresholds, and
follows neither `paralsw.text` nor any preset. Changing any of them, or what the formats share here, makes a new
format; docs/formats-exchange.md specifies both.
"""
