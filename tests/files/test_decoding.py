import codecs
import gzip
import io

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from evaluation.sample_files import docx, zipped
from paralsw.files.decoding import decode, stream_encoding

SAVED_AS = [(b"", "utf_8"), (b"", "cp1252"), (b"", "utf_16_le"), (b"", "utf_16_be")] + [
    ("\ufeff".encode(codec), codec) for codec in ("utf_8", "utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be")
]
WORDS = ["Ann", "Hm.", "a", "Zoë", "José", "€5", "©2020", "½", "“CAFÉ”", "It’s", "—", "=1+1", "\t", "\r\n", "####"]


@pytest.mark.parametrize(("mark", "codec"), SAVED_AS)
@given(st.lists(st.sampled_from(WORDS), min_size=2, max_size=8))
@example(["Zoë", "=1+1"])
@example(["€5", "©2020", "½"])
def test_short_texts_read_back_in_every_encoding(mark, codec, words):
    text = " ".join(words)
    data = mark + text.encode(codec)
    decoded = decode(data, "a.txt")
    assert decoded.text == text and decoded.bom + text.encode(decoded.encoding) == data
    assert data.decode(stream_encoding(io.BytesIO(data))) == text


@pytest.mark.parametrize("codec", ["cp1252", "utf-8"])
@pytest.mark.parametrize("text", ["“Café”\r\n\x1a", "Café." + "\x1a" * 123, "Café\fThé\f\f", "\x1b[1mCafé\x1b[0m"])
def test_the_control_characters_of_old_text_files_are_text(codec, text):
    data = text.encode(codec)
    assert decode(data, "a.txt").text == data.decode(stream_encoding(io.BytesIO(data))) == text


@pytest.mark.parametrize("codec", ["utf-8", "utf-16"])
@pytest.mark.parametrize("padding", [*range(32_764, 32_769), *range(65_532, 65_537)])
def test_a_stream_whose_block_ends_inside_a_character(codec, padding):
    assert stream_encoding(io.BytesIO(("a" * padding + "😀" * 20_000).encode(codec))) == codec


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("One\n“Two”\n".encode() + b"\xa9 2020", "line 3 has another encoding mixed in.*save it again as UTF-8"),
        ("It’s".encode() + b" caf\xe9", "line 1 has another encoding mixed in"),
        (b"Ren\xe9e\r\n" + "José".encode(), "line 1 has another encoding mixed in"),
        (codecs.BOM_UTF8 + b"caf\xe9 au lait", "mixed in"),
        ("It ends in ’".encode()[:-1], "cut inside a character"),
        ("It ends in é".encode()[:-1], "cut inside a character"),
        ("’s the start, isn’t it".encode()[1:], "cut inside a character"),
        ("Some text".encode("utf-16")[:-1], "UTF-16.*cut short"),
        ("東京は大きい。".encode("sjis"), "unknown or mixed encoding"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF", "a picture"),
        (zipped({"xl/workbook.xml": ""}), "an Excel workbook.*as CSV"),
        (zipped({"ppt/presentation.xml": "", "ppt/embeddings/a.xlsx": ""}), "PowerPoint"),
        (docx(""), "a Word document"),
        (gzip.compress(b"Some text", mtime=0), "compressed.*unpack"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_text_is_told_why(data, message):
    with pytest.raises(ValueError, match=f"^a.txt .*{message}"):
        decode(data, "a.txt")


@pytest.mark.parametrize("text", ["BMW cars", "GIF89a is a format", "ID3 tags", "PAR1 golf", "PKs", "OggS and RIFFs"])
def test_text_that_begins_like_a_signature_is_text(text):
    assert decode(text.encode(), "a.txt").text == text
