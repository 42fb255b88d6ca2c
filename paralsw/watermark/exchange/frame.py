"""The bits of a mark: a header that gives the length, the payload, and a checksum."""

import codecs
import hashlib
import re
from collections.abc import Iterator
from itertools import islice

from ..payload import Payload

MAX_MESSAGE_BYTES = 251  # headers above this announce an id of one to four bytes
CHECKSUM_BITS = 20  # unmarked text passes less than once in a million
OVERHEAD_BITS = 8 + CHECKSUM_BITS
_DOMAIN = b"paralsw-exchange-1"
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


def _bits(data: bytes) -> str:
    return "".join(f"{byte:08b}" for byte in data)


def _checksum(data: bytes) -> str:
    return _bits(hashlib.sha256(_DOMAIN + data).digest())[:CHECKSUM_BITS]


def message_bytes_in(bits: int) -> int:
    """The longest message that this many sites hold."""
    return min(MAX_MESSAGE_BYTES, max(0, bits - OVERHEAD_BITS) // 8)


def encode(payload: Payload) -> str:
    if payload.id is None:
        body = (payload.message or "").encode("utf-8")
        if len(body) > MAX_MESSAGE_BYTES:
            raise ValueError(f"The message has {len(body)} bytes; the limit is {MAX_MESSAGE_BYTES}.")
        data = bytes([len(body)]) + body
    else:
        body = payload.id.to_bytes(max(1, (payload.id.bit_length() + 7) // 8), "big")
        data = bytes([MAX_MESSAGE_BYTES + len(body)]) + body
    return _bits(data) + _checksum(data)


def decode(bits: Iterator[str], text_only: bool = False) -> Payload | None:
    """The payload at the start of `bits`, or None. Bits cost model time, so it takes no more than it needs.

    `text_only` gives up sooner still, at a control character that nobody would type into a message.
    """

    def next_byte() -> bytes:
        digits = "".join(islice(bits, 8))
        if len(digits) < 8:
            raise EOFError
        return bytes([int(digits, 2)])

    try:
        data = next_byte()
        is_id = data[0] > MAX_MESSAGE_BYTES
        utf8 = codecs.getincrementaldecoder("utf-8")()
        for _ in range(data[0] - MAX_MESSAGE_BYTES if is_id else data[0]):
            data += next_byte()
            if not is_id and _CONTROL.match(utf8.decode(data[-1:])) and text_only:
                return None
        payload = Payload(id=int.from_bytes(data[1:], "big")) if is_id else Payload(data[1:].decode("utf-8") or None)
    except (EOFError, UnicodeDecodeError):
        return None
    return payload if "".join(islice(bits, CHECKSUM_BITS)) == _checksum(data) else None
