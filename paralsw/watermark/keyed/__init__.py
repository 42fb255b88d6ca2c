"""The keyed scheme. docs/formats.md specifies it. Reading a mark needs no model, so only embedding imports one."""

FORMAT = 1
DEFAULT_ALPHA = 1e-6
