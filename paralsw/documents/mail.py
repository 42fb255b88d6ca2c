"""E-mail, which is read but never written: the bodies of a message, and the documents attached to it."""

import codecs
import email
import email.policy
import re
from collections.abc import Iterator
from contextlib import suppress
from email.errors import MessageError
from email.message import EmailMessage
from functools import cached_property
from typing import cast

from ..files.decoding import WINDOWS, browser_codec, decode
from ..files.kinds import is_readable_picture
from ..text.checks import MAX_CHARACTERS
from ..text.words import Span
from .base import Document
from .extra_text import ExtraText
from .html import Html
from .ocr import MAX_SCANS
from .plain import PlainText

MAX_PARTS = 1000
_HEAD_BYTES = 1 << 18
_HEADERS = re.compile(rb"(?:From [^\r\n]*(?:\r?\n|\r))?((?:(?:[!-9;-~]+:|[ \t]+\S)[^\r\n]*(?:\r?\n|\r))+)")
_MIME = re.compile(
    rb"^content-(?:transfer-encoding:\s*(?:base64|quoted-printable)|type:\s*(?:multipart/|message/|text/html))",
    re.IGNORECASE | re.MULTILINE,
)
_PADDED_HEADER = re.compile(rb"^content-transfer-encoding: *[\w-]+[ \t]+[\r\n]", re.IGNORECASE | re.MULTILINE)
_NEXT_MESSAGE = re.compile(rb"^(?=From \S+ +\w{3} \w{3} )", re.MULTILINE)  # in a mailbox


def is_mail(data: bytes) -> bool:
    """Tell whether `data` is an e-mail that has to be unpacked. Any other is plain text as it stands."""
    head = data[:_HEAD_BYTES].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe").lstrip()
    headers = _HEADERS.match(head)
    return bool(headers and _MIME.search(data if _NEXT_MESSAGE.match(head) else headers[1].replace(b"\r", b"\n")))


class Mail(Document):
    kind = "e-mail"
    suffixes = (".eml", ".mbox", ".mht", ".mhtml")
    read_only = "is an e-mail, which cannot be marked: mark its text or attachment, then send it"

    def _read(self, data: bytes) -> tuple[str, list[Span]]:
        if b"\0" in data[:4]:  # an editor has saved it again
            data = decode(data, self.name).text.encode()
        data = data.removeprefix(codecs.BOM_UTF8).lstrip()
        if b"\n" not in data:  # in quoted-printable, "=\r" would swallow the rest of the body
            data = data.replace(b"\r", b"\n")
        if _PADDED_HEADER.search(data):  # copied from a terminal, say; the parser would leave the body packed
            data = re.sub(rb"(?<![ \t])[ \t]+(?=[\r\n])", b"", data)
        self._contents: list[Document] = []
        self._pictures = 0
        try:
            for document in self._documents(_NEXT_MESSAGE.split(data) if _NEXT_MESSAGE.match(data) else [data]):
                self._contents.append(document)
                self.warnings += document.warnings
                self.extra_texts += document.extra_texts
                if sum(len(own.text) for own in self._contents) > MAX_CHARACTERS:
                    break  # it is refused for its length
        except (RecursionError, MessageError, IndexError, AttributeError):  # the header parser raises the last two
            raise ValueError(f"{self.name} is damaged: it cannot be read as an e-mail.") from None
        self.by_ocr = any(own.by_ocr for own in self._contents)
        typed = [own for own in self._contents if own.text.strip() and not own._text_is_ocr]
        pictured = [own for own in self._contents if own._text_is_ocr]
        self._text_is_ocr = not typed
        if typed:  # `text` is then the same with the `ocr` extra and without it
            self.extra_texts += [ExtraText("pictures", own.text) for own in pictured]
        # A message often says the same in plain text and in HTML.
        texts = {"".join(own.text.split()): own.text for own in typed or pictured}
        if not texts:
            raise ValueError(" ".join([f"{self.name} holds no text that can be read.", *self.warnings[:3]]))
        return "\n\n".join(texts.values()), []

    def _documents(self, messages: list[bytes]) -> Iterator[Document]:
        parsed = (email.message_from_bytes(message, policy=email.policy.default) for message in messages)
        for number, part in enumerate(part for message in parsed for part in message.walk()):
            if number >= MAX_PARTS:
                raise ValueError(f"{self.name} has more than the limit of {MAX_PARTS:,} parts.")
            try:
                if not part.is_multipart():
                    yield self._document(cast(EmailMessage, part))
            except ValueError as error:
                self.warnings.append(f"Not read: {error}")

    def _document(self, part: EmailMessage) -> Document:
        from .formats import open_document  # which imports this module

        data, attached = cast(bytes, part.get_payload(decode=True)), part.get_filename()
        name = f"{self.name}: {attached}" if attached else f"the body of {self.name}"
        charset, is_text = part.get_content_charset() or "", part.get_content_maintype() == "text"
        codec = charset if charset.startswith("utf-") and not attached else browser_codec(charset)
        # An attachment's label is only the mailer's guess, unless it names an encoding that bytes do not show.
        # Some mailers put one on binary files too.
        if codec != WINDOWS and is_text:
            with suppress(LookupError):
                data = data.decode(codec, "replace").encode()
        if str(part.get_param("delsp")).lower() == "yes":
            data = re.sub(rb" \r?\n", b"", data)
        if is_readable_picture(data):
            self._pictures += 1
            if self._pictures > MAX_SCANS:
                raise ValueError(f"{name} is past the limit of {MAX_SCANS} pictures in an e-mail.")
        if attached or not is_text:
            return open_document(data, name if attached else f"{self.name}: a part of type {part.get_content_type()}")
        return (Html if part.get_content_subtype() == "html" else PlainText)(data, name)

    @cached_property
    def parts(self) -> list[Document]:
        return [part for document in self._contents for part in document.parts]

    @cached_property
    def first_reading(self) -> Document:
        """The first release read an e-mail as plain text."""
        with suppress(ValueError):
            return PlainText(self._data, self.name)
        return self
