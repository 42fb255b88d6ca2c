"""The ZIP archive around a Word document, read within limits and written again with a few members replaced."""

import copy
import io
import struct
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

MAX_MEMBERS = 10_000
MAX_UNPACKED_BYTES = 500_000_000
MAX_XML_BYTES = 100_000_000  # of the members that are read, together
_DIRECTORY_ENTRY = b"PK\x01\x02"
_ENCRYPTED = 0x1
_ZIP64_FIELD, _PLAIN_VERSION = 1, 20
Packed = tuple[zipfile.ZipInfo, bytes]  # a member's entry in the directory, and its header and data


class Archive:
    """A ZIP file that has passed the limits. `members` has its files by their paths in lower case."""

    def __init__(self, data: bytes, name: str):
        self.name, self._bytes_read = name, 0
        if data.count(_DIRECTORY_ENTRY) > MAX_MEMBERS:  # counted first, since listing them all would be slow
            raise ValueError(f"{name} holds more than the limit of {MAX_MEMBERS:,} files.")
        with self._reporting_damage():
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        members = self._zip.infolist()
        # Word takes no notice of case, nor of the backslashes that some Windows tools write.
        self.members = {member.filename.replace("\\", "/").lower(): member for member in members}
        if any(member.flag_bits & _ENCRYPTED for member in members):
            raise ValueError(f"{name} is encrypted; save a copy without the password.")
        if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
            raise ValueError(f"{name} unpacks to more than the limit of {MAX_UNPACKED_BYTES // 1_000_000} MB.")
        if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
            raise ValueError(f"{name} is compressed in a way that Word does not use.")
        if len(self.members) < len(members):
            raise ValueError(f"{name} is damaged: two of its parts have the same name.")

    @contextmanager
    def _reporting_damage(self) -> Iterator[None]:
        try:
            yield
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OverflowError, ValueError):
            raise ValueError(f"{self.name} is damaged or incomplete: it cannot be unpacked.") from None

    def read(self, path: str) -> bytes:
        if path not in self.members:
            raise ValueError(f"{self.name} is damaged: its part {path!r} is missing.")
        member = self.members[path]
        self._bytes_read += member.file_size
        if self._bytes_read > MAX_XML_BYTES:
            raise ValueError(f"{self.name} unpacks to more than the limit of {MAX_XML_BYTES // 1_000_000} MB of XML.")
        with self._reporting_damage(), self._zip.open(member) as file:
            return file.read(member.file_size + 1)  # without a size, a member that lies about its own is unpacked

    def unpacked(self) -> Iterator[tuple[str, bytes]]:
        for path, member in self.members.items():
            with self._reporting_damage(), self._zip.open(member) as file:
                yield path, file.read(member.file_size + 1)

    def packed(self, path: str, data: bytes) -> Packed:
        """Compress a member's new data. It keeps its date and attributes, so no copy shows when or what changed."""
        original, buffer = self.members[path], io.BytesIO()
        member = copy.copy(original)
        member.extra, member.extract_version = _without_zip64(member.extra), _PLAIN_VERSION
        with self._reporting_damage(), zipfile.ZipFile(buffer, "w") as archive:
            archive.writestr(member, data)
            member.external_attr = original.external_attr
            return member, buffer.getvalue()

    def assembled(self, members: Mapping[str, Packed]) -> bytes:
        """Write the archive again, with its members in their order, both in the file and in its directory."""
        buffer, entries = io.BytesIO(), {}
        for path in sorted(self.members, key=lambda path: self.members[path].header_offset):
            entries[path] = copy.copy(members[path][0])
            entries[path].header_offset = buffer.tell()
            buffer.write(members[path][1])
        with zipfile.ZipFile(buffer, "w") as archive:
            archive.comment = self._zip.comment
            archive.filelist += [entries[path] for path in self.members]
        return buffer.getvalue()


def _without_zip64(extra: bytes) -> bytes:
    """Drop the ZIP64 field. It holds the member's old sizes and place, and nothing within the limits needs it."""
    kept, position = [], 0
    while position + 4 <= len(extra):
        kind, size = struct.unpack_from("<HH", extra, position)
        if kind != _ZIP64_FIELD:
            kept.append(extra[position : position + 4 + size])
        position += 4 + size
    return b"".join(kept)
