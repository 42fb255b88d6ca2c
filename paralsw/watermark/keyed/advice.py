"""What to say when a mark does not fit. Each suggestion has been tried on this text with this key."""

from collections.abc import Callable, Iterator

from ...editing import STRENGTHS
from ...errors import TooShortError
from ..payload import Payload
from .checks import encode
from .draft import Draft

Fits = Callable[[Draft, Payload, float], bool]

# About what the default strength needs in ordinary prose.
_WORDS_FOR_PRESENCE, _WORDS_PER_BLOCK = 800, 200
_SMALL_ID = 1


def words_needed(size: int) -> int:
    return _WORDS_FOR_PRESENCE + _WORDS_PER_BLOCK * size


def too_short(draft: Draft, payload: Payload, threshold: float, fits: Fits) -> TooShortError:
    words, needed = len(draft.words.normal), words_needed(encode(payload)[1])
    ways = _ways(draft, payload, threshold, fits)
    message = f"The text is too short for this mark: its {words:,} words have too few that can change safely."
    if ways:
        message += f" With this key, it would fit with {', or with '.join(ways)}."
    elif words < needed:
        message = (
            f"The text is too short: it has {words:,} words, and this mark needs about {needed:,} words of prose."
        )
    else:
        message += f" About {needed:,} words of English prose usually do; here it takes more text."
    return TooShortError(message, words, needed, tuple(ways))


def _ways(draft: Draft, payload: Payload, threshold: float, fits: Fits) -> list[str]:
    """Every single change that is enough, and failing those, the least of several changes together."""
    stronger = {f'strength "{name}"': least for name, least in STRENGTHS.items() if least < threshold}
    quoted = [(["edit_quotations"], draft.with_quotations())] if draft.rules.spares_quotations else []
    strengths = [([name], draft, least) for name, least in stronger.items()]
    quotations = [(names, own, threshold) for names, own in quoted]
    both = [([name, *names], own, least) for names, own in quoted for name, least in stronger.items()]

    def first(wanted: Payload, settings: list[tuple[list[str], Draft, float]], *also: str) -> list[str]:
        fitting = (names for names, own, least in settings if fits(own, wanted, least))
        return next(([" and ".join([*also, *names])] for names in fitting), [])

    ways = first(payload, strengths) + first(payload, quotations) or first(payload, both)
    shorter = (name for name, lesser in _shorter_messages(payload) if fits(draft, lesser, threshold))
    ways += [name] if (name := next(shorter, None)) else []
    lesser = _lesser_payloads(payload)
    ways += [name for name, own in lesser.items() if fits(draft, own, threshold)]
    for name, own in lesser.items():
        ways = ways or first(own, [*strengths, *quotations, *both], name)
    return ways


def _shorter_messages(payload: Payload) -> Iterator[tuple[str, Payload]]:
    """The longest beginning of each smaller size. The advice does not quote it."""
    message, size = payload.message or "", encode(payload)[1]
    for length in range(len(message) - 1, 0, -1):
        shorter = Payload(message[:length])
        if encode(shorter)[1] < size:
            size = encode(shorter)[1]
            yield f"a shorter message (its first {length} character{'s' * (length > 1)})", shorter


def _lesser_payloads(payload: Payload) -> dict[str, Payload]:
    size, kind = encode(payload)[1], "id" if payload.message is None else "message"
    lesser = {
        f"a small id (such as {_SMALL_ID})": Payload(id=_SMALL_ID),
        f"presence alone (no {kind})": Payload(),
    }
    return {name: own for name, own in lesser.items() if encode(own)[1] < size}
