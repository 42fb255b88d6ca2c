"""Tell what a file is by its first bytes: a key, a plan, or a kind that is not text."""

import re
from pathlib import Path

_HEAD_BYTES = 1 << 16
# Looser than their readers, since a key or a plan that an editor has damaged can still be mended.
_SECRETS = {
    "key": re.compile(r'"paralsw_key"\s*:\s*\d'),
    "plan": re.compile(r"(?:\A|[\r\n])[ \t]*paralsw plan \d+[ \t]*[\r\n]"),
}
_AS_DOCX = "save it as DOCX, or as plain text"
_AS_CSV = "save the sheet as CSV (UTF-8)"
_ZIP = rb"PK(?:\x03\x04|\x05\x06)"
_OLE = rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_READABLE_PICTURE = rb"\x89PNG\r\n|\xff\xd8\xff|II\*\0|MM\0\*|RIFF.{4}WEBP"
_OPEN_DOCUMENT = _ZIP + rb".{26,200}vnd\.oasis\.opendocument\."


def _ole_with(stream: str) -> bytes:
    return _OLE + b".*?" + stream.encode("utf-16-le")


# The first that matches counts. A signature in letters includes a byte that no text has.
_KINDS = [
    (_READABLE_PICTURE, "a picture", "type its words into a text file"),
    (rb"GIF8[79]a.{0,20}\0|BM.{4}\0{4}|\0.{3}ftyp(?:hei|mif|avif)",
     "a GIF, BMP, HEIC or AVIF picture", "save it as PNG or JPEG, which OCR can read"),
    (rb"\0.{3}ftyp|RIFF.{4}(?:WAVE|AVI )|ID3[\x02-\x04]|OggS\0|fLaC\0|\x1a\x45\xdf\xa3",
     "sound or video", "give a transcript of it"),
    (rb"%PDF-", "a PDF", "copy its text into a plain text file"),
    (rb"\{\\rtf", "RTF", _AS_DOCX),
    (_ole_with("EncryptedPackage"), "encrypted", "save a copy without the password"),
    (_ole_with("__substg1"), "an Outlook message (.msg)", "save it as .eml, or save its text and its attachments"),
    (_ole_with("WordDocument"), "an old Office file (.doc)", _AS_DOCX),
    (_ole_with("Workbook"), "an old Excel workbook (.xls)", _AS_CSV),
    (_OLE, "an old Office file or an encrypted one", "save it as DOCX, CSV or plain text, with no password"),
    (_OPEN_DOCUMENT + b"spreadsheet", "an OpenDocument spreadsheet (.ods)", _AS_CSV),
    (_ZIP + rb".{26,200}application/epub", "an e-book (EPUB)", "convert it to DOCX or plain text"),
    (_ZIP + rb".*?word/document", "a Word document", "copy its text into a plain text file"),
    (_ZIP + rb".*?xl/workbook", "an Excel workbook (.xlsx)", _AS_CSV),
    (_ZIP + rb".*?ppt/presentation", "a PowerPoint presentation", "export it to PDF, or copy its text"),
    (_ZIP + rb".*?Index/Document\.iwa", "a Pages, Numbers or Keynote file", "export it to DOCX, CSV or PDF"),
    (_ZIP + rb".*?content\.xml", "an OpenDocument file", _AS_DOCX),
    (_ZIP, "a ZIP archive", "unpack it, and give the file that is inside"),
    (rb"\x1f\x8b|BZh[1-9]1AY&SY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar[\0 ]{1,2}\0?[\x000]",
     "a compressed file or an archive", "unpack it, and give the file that is inside"),
    (rb"PAR1\x15|ARROW1\0|SQLite format 3\0", "a database or a Parquet or Arrow table", "export it as CSV (UTF-8)"),
]  # fmt: skip


def refuse_other_kinds(data: bytes, name: str) -> None:
    """Raise a ValueError if `data` begins a known kind of file other than text. A ZIP's kind needs the whole of it."""
    for signature, kind, remedy in _KINDS:
        if re.match(signature, data, re.DOTALL):
            raise ValueError(f"{name} is {kind}, which cannot be read as text; {remedy}.")


def is_readable_picture(data: bytes) -> bool:
    """Whether `data` begins a PNG, JPEG, TIFF or WebP file."""
    return bool(re.match(_READABLE_PICTURE, data, re.DOTALL))


def secret_kind(data: bytes) -> str | None:
    """Return "key" or "plan" if a file that starts with `data` is one, in any encoding and under any name."""
    head = ascii_only(data[:_HEAD_BYTES])
    return next((kind for kind, sign in _SECRETS.items() if sign.search(head)), None)


def secret_kind_of(path: Path) -> str | None:
    with path.open("rb") as file:
        return secret_kind(file.read(_HEAD_BYTES))


def ascii_only(data: bytes) -> str:
    """Keep only the ASCII characters, so that a signature is found whatever the file's encoding."""
    return data.replace(b"\0", b"").decode("ascii", errors="ignore")
