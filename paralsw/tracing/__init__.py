"""Tracing with a plan. docs/formats-plans.md specifies it. Only `planner` and `candidates` need a model."""

FORMAT = 2
DEFAULT_COPIES = 1000
MAX_RECIPIENTS = 100_000
# Evidence that an innocent recipient gets no more often than this is a lead.
LEAD_ALPHA = 0.01
