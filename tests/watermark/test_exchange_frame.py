import hashlib
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paralsw.watermark.exchange.frame import FRAME_1, FRAME_2
from paralsw.watermark.payload import Payload

pytestmark = pytest.mark.parametrize("frame", [FRAME_1, FRAME_2], ids=["1", "2"])
PAYLOADS = st.builds(Payload, message=st.text(min_size=1, max_size=60)) | st.builds(
    Payload, id=st.integers(0, 2**32 - 1)
)


@pytest.mark.parametrize(
    ("payload", "data"),
    [
        (Payload(), b"\x00"),
        (Payload("Aé"), b"\x03A\xc3\xa9"),
        (Payload(id=0), b"\xfc\x00"),
        (Payload(id=258), b"\xfd\x01\x02"),
    ],
)
def test_frames_follow_the_specification(frame, payload, data):
    domain, length = {FRAME_1: (b"paralsw-exchange-1", 20), FRAME_2: (b"paralsw-exchange-2", 25)}[frame]
    whole = data + hashlib.sha256(domain + data).digest()
    assert frame.encode(payload) == format(int(whole.hex(), 16), f"0{8 * len(whole)}b")[: 8 * len(data) + length]


@given(payload=PAYLOADS, rest=st.text("01"))
def test_a_frame_reads_back_and_no_further(frame, payload, rest):
    bits = iter(frame.encode(payload) + rest)
    assert frame.decode(bits) == payload
    assert "".join(bits) == rest


@given(payload=PAYLOADS, data=st.data())
def test_a_damaged_frame_gives_nothing(frame, payload, data):
    bits = frame.encode(payload)
    at = data.draw(st.integers(0, len(bits) - 1))
    assert frame.decode(iter(bits[:at] + "10"[int(bits[at])] + bits[at + 1 :])) is None
    assert frame.decode(iter(bits[:at])) is None


def test_unmarked_bits_give_nothing(frame):
    streams = [format(random.Random(seed).getrandbits(400), "0400b") for seed in range(5000)]
    assert {frame.decode(iter(bits)) for bits in [*streams, "0" * 400, "1" * 400]} == {None}


@pytest.mark.parametrize(
    "fields", [{"message": ""}, {"id": -1}, {"id": 2**32}, {"id": 1, "message": "a"}, {"message": "é" * 126}]
)
def test_bad_payloads_are_refused(frame, fields):
    with pytest.raises(ValueError, match="message|id"):
        frame.encode(Payload(**fields))
