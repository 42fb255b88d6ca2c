"""Refuse what cannot be a user's text."""

MAX_CHARACTERS = 20_000_000


def check_text(text: object) -> str:
    if not isinstance(text, str):
        raise TypeError(f"The text must be a string, got {type(text).__name__}.")
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"The text has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}.")
    try:
        text.encode("utf-8")
    except UnicodeEncodeError as error:
        raise ValueError(f"The text is not valid Unicode at offset {error.start}; was it decoded wrongly?") from None
    return text
