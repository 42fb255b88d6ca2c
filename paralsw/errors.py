"""The errors that a caller may want to tell apart."""


class TooShortError(ValueError):
    """The text has too few words that can change safely.

    Attributes:
        words: How many words it has.
        words_needed: About how many words of ordinary prose the request takes.
        remedies: Changes to the request with which this very text would do, such as 'strength "strong"'.
    """

    def __init__(self, message: str, words: int = 0, words_needed: int = 0, remedies: tuple[str, ...] = ()):
        super().__init__(message)
        self.words, self.words_needed, self.remedies = words, words_needed, remedies


def first_line(error: Exception) -> str:
    """What to tell a user about an error. Libraries put tracebacks and lists after the first line."""
    return next(iter(str(error).strip().splitlines()), type(error).__name__)
