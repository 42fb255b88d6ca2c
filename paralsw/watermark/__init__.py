"""Hide a payload in the choice of words, and read it back."""

SCHEMES = ("keyed", "exchange")
