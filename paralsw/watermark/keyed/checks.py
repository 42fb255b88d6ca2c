"""The voting coding: what the key asks of each site, for each payload."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from ...batching import batches
from ..key import Key
from ..payload import Payload
from .formats import KeyedFormat
from .hadamard import parity_signs, scores
from .sites import KeyedSite
from .table import WEIGHT_UNIT

BLOCK_BITS = 11
# The numbers of blocks that a payload may have. Presence alone has none.
SIZES = (0, 1, 2, 3, 4, 6, 8, 12, 16, 24)
# The tag gets as many sites as this many blocks do.
TAG_SLOTS = 3
# Each salt writes the same payload another way. 0 is the plain one.
SALTS = 2**BLOCK_BITS
# Presence has no blocks to search, so a detector can afford more.
PRESENCE_SALTS = 2**16
_SALTS_AT_ONCE = 128
MAX_MESSAGE_BYTES = 32
_FIRST_MESSAGE = 2**32


def encode(payload: Payload) -> tuple[int, int]:
    """The payload as a number, and its size in blocks."""
    if payload.message is not None:
        data = payload.message.encode("utf-8")
        if len(data) > MAX_MESSAGE_BYTES:
            raise ValueError(f"The message has {len(data)} bytes; the keyed scheme's limit is {MAX_MESSAGE_BYTES}.")
        value = _FIRST_MESSAGE + int.from_bytes(b"\1" + data, "big")
    elif payload.id is not None:
        value = payload.id
    else:
        return 0, 0
    return value, next(size for size in SIZES[1:] if value < 2 ** (BLOCK_BITS * size))


def decode(value: int, size: int) -> Payload | None:
    """The payload that `encode` turns into these, if there is one."""
    if value < _FIRST_MESSAGE:
        payload = Payload(id=value) if size else Payload()
    else:
        number = value - _FIRST_MESSAGE
        try:
            payload = Payload(message=number.to_bytes((number.bit_length() + 7) // 8, "big")[1:].decode("utf-8"))
            encode(payload)
        except ValueError:
            return None
    return payload if encode(payload) == (value, size) else None


def message_bytes_in(size: int) -> int:
    fitting = (count for count in range(1, MAX_MESSAGE_BYTES + 1) if encode(Payload("\x7f" * count))[1] <= size)
    return max(fitting, default=0)


def salted(value: int, size: int, salt: int) -> int:
    """The number that the blocks carry. Salting it again gives the value back."""
    return value ^ salt * (SALTS**size - 1) // (SALTS - 1)  # the salt once in each block


def tag_of(key: Key, format: KeyedFormat, value: int, size: int) -> int:
    return int.from_bytes(key.digest(f"paralsw-keyed-{format.number} tag {size} {value}".encode())[:8], "big")


def tagger(key: Key, format: KeyedFormat) -> Callable[[int, int], int]:
    """`tag_of` with a memory: searches come back to the same payloads."""
    return cache(partial(tag_of, key, format))


def log_ratio(signed_weights: np.ndarray) -> np.ndarray:
    """How much likelier each site's side is in a marked text than in another."""
    return np.log(2) - np.logaddexp(0, -WEIGHT_UNIT * signed_weights)


@dataclass(frozen=True)
class ParityChecks:
    """A row for each site. A site agrees with a payload if its sign is that of the parity which its mask picks."""

    format: KeyedFormat
    tag_of: Callable[[int, int], int]
    masks: np.ndarray
    slots: np.ndarray
    signs: np.ndarray
    weights: np.ndarray  # (sites, 2)
    earlier: np.ndarray  # the last site before it that has its context, or -1

    @classmethod
    def of(cls, sites: Sequence[KeyedSite], format: KeyedFormat, key: Key) -> "ParityChecks":
        last: dict[str, int] = {}
        earlier = np.empty(len(sites), np.int64)
        for number, site in enumerate(sites):
            earlier[number], last[site.context] = last.get(site.context, -1), number
        digests = b"".join(key.digest(f"paralsw-keyed-{format.number} site {site.context}".encode()) for site in sites)
        numbers = np.frombuffer(digests, ">u8").reshape(-1, 4).astype(np.uint64)
        sides = np.array([site.form.side for site in sites], np.uint64)
        signs = 1 - 2 * ((numbers[:, 2] ^ sides) & 1).astype(np.int64)
        weights = np.array([site.form.weights for site in sites], np.int64).reshape(-1, 2)
        return cls(format, tagger(key, format), numbers[:, 0], numbers[:, 1], signs, weights, earlier)

    def __len__(self) -> int:
        return len(self.masks)

    @property
    def distinct(self) -> int:
        """The number of contexts."""
        return int((self.earlier < 0).sum())

    def window(self, first: int, stop: int) -> "ParityChecks":
        """These sites less the repeats among them, which are no fresh evidence."""
        return self.take(first + np.flatnonzero(self.earlier[first:stop] < first))

    def take(self, rows: np.ndarray) -> "ParityChecks":
        """These sites, none of them taken for a repeat."""
        columns = {name: getattr(self, name)[rows] for name in ("masks", "slots", "signs", "weights")}
        return replace(self, earlier=np.full(len(rows), -1), **columns)

    def blocks(self, size: int) -> np.ndarray:
        """Each site's block. Those from `size` on check the tag."""
        return (self.slots % np.uint64(size + TAG_SLOTS)).astype(np.int64)

    def agreement(self, value: int, size: int, salt: int = 0) -> np.ndarray:
        """+1 where a site agrees with the payload, and -1 where it does not."""
        return self.agreements(value, size, [salt])[0]

    def agreements(self, value: int, size: int, salts: Sequence[int]) -> np.ndarray:
        """A row of `agreement` for each salt."""
        blocks = [value >> (BLOCK_BITS * number) & (2**BLOCK_BITS - 1) for number in range(size)]
        tags = [self.tag_of(salted(value, size, salt), size) for salt in salts]
        checked = np.empty((len(salts), size + TAG_SLOTS), np.uint64)
        checked[:, :size], checked[:, size:] = blocks, np.array(tags, np.uint64)[:, None]
        checked ^= np.array(salts, np.uint64)[:, None]
        return self.signs * parity_signs(self.masks, checked[:, self.blocks(size)])

    def salt_scores(self, value: int, size: int, gains: np.ndarray) -> np.ndarray:
        """For every salt, the sum of each site's `agreement` times its gain."""
        if not size:
            return scores(self.agreement(0, 0) * gains, self.masks, PRESENCE_SALTS)[0]
        return np.concatenate(
            [self.agreements(value, size, some) @ gains for some in batches(range(SALTS), _SALTS_AT_ONCE)]
        )
