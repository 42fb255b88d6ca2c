"""Decide whether a swap would pass unnoticed. No format depends on this, so it can improve in any release."""

# The least probability, as the gate estimates it, that an edit keeps meaning, grammar and register.
STRENGTHS = {"light": 0.9, "normal": 0.78, "strong": 0.6}
DEFAULT_STRENGTH = "normal"


def threshold_for(strength: str | None) -> float:
    name = DEFAULT_STRENGTH if strength is None else strength
    if not isinstance(name, str) or name not in STRENGTHS:
        raise ValueError(f"Unknown strength {strength!r}; use one of {', '.join(STRENGTHS)}.")
    return STRENGTHS[name]
