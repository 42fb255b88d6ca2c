"""Tracing with a plan. docs/formats-plans.md specifies it. Only `planner` and `candidates` need a model."""

FORMAT = 1
DEFAULT_COPIES = 1000
MAX_RECIPIENTS = 100_000
