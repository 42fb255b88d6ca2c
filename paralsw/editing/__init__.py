"""Decide what may change and whether an edit would pass unnoticed. No format depends on this, so it can improve."""

# The least probability, as the gate estimates it, that an edit keeps meaning, grammar and register.
STRENGTHS = {"light": 0.95, "normal": 0.91, "strong": 0.85}
DEFAULT_STRENGTH = "normal"
# Suggestions for this much text take about an hour on one core.
MAX_SUGGESTION_CHARACTERS = 500_000


def check_suggestion_length(text: str) -> str:
    if len(text) > MAX_SUGGESTION_CHARACTERS:
        raise ValueError(
            f"The text has {len(text):,} characters, and the limit for suggestions is "
            f"{MAX_SUGGESTION_CHARACTERS:,}: pass it in parts."
        )
    return text


def threshold_for(strength: str | None) -> float:
    name = DEFAULT_STRENGTH if strength is None else strength
    if not isinstance(name, str) or name not in STRENGTHS:
        raise ValueError(f"Unknown strength {strength!r}; use one of {', '.join(STRENGTHS)}.")
    return STRENGTHS[name]
