"""The bits of a mark: a header that gives the length, the payload, and a checksum."""

import codecs
import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from ..payload import Payload

MAX_MESSAGE_BYTES = 251  # headers above this announce an id of one to four bytes
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


def _bits(data: bytes) -> str:
    return "".join(f"{byte:08b}" for byte in data)


@dataclass(frozen=True)
class Frame:
    domain: bytes
    checksum_bits: int

    @property
    def fewest_bits(self) -> int:
        return 8 + self.checksum_bits

    def message_bytes_in(self, bits: int) -> int:
        """The longest message that this many sites hold."""
        return min(MAX_MESSAGE_BYTES, max(0, bits - self.fewest_bits) // 8)

    def _checksum(self, data: bytes) -> str:
        return _bits(hashlib.sha256(self.domain + data).digest())[: self.checksum_bits]

    def encode(self, payload: Payload) -> str:
        if payload.id is None:
            body = (payload.message or "").encode("utf-8")
            if len(body) > MAX_MESSAGE_BYTES:
                raise ValueError(f"The message has {len(body)} bytes; the limit is {MAX_MESSAGE_BYTES}.")
            data = bytes([len(body)]) + body
        else:
            body = payload.id.to_bytes(max(1, (payload.id.bit_length() + 7) // 8), "big")
            data = bytes([MAX_MESSAGE_BYTES + len(body)]) + body
        return _bits(data) + self._checksum(data)

    def decode(self, bits: Iterator[str], text_only: bool = False) -> Payload | None:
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
            payload = Payload(id=int.from_bytes(data[1:], "big")) if is_id else Payload(data[1:].decode() or None)
        except (EOFError, UnicodeDecodeError):
            return None
        return payload if "".join(islice(bits, self.checksum_bits)) == self._checksum(data) else None


FRAME_1 = Frame(b"paralsw-exchange-1", 20)
# The fewest bits with which unmarked text passes either checksum less than once in a million.
FRAME_2 = Frame(b"paralsw-exchange-2", 25)
