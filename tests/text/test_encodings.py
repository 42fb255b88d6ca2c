import pytest

from paralsw.text.encodings import stream_encoding

TEXT = "\n“Café” is a word.\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_byte_order_mark_is_read_and_dropped(encoding):
    data = f"\ufeff{TEXT}".encode(encoding)
    assert data.decode(stream_encoding(data)) == TEXT


def test_without_a_mark_only_utf_16_is_evident():
    encodings = ["utf-16-le", "utf-16-be", "utf-8", "cp1252"]
    assert [stream_encoding(TEXT.encode(encoding)) for encoding in encodings] == [*encodings[:2], None, None]
    assert stream_encoding(b"") is None
