"""The ZIP archive around a Word document, read within limits and written again with a few members replaced."""

import copy
import io
import shutil
import zipfile
import zlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager

MAX_MEMBERS = 10_000
MAX_UNPACKED_BYTES = 500_000_000
MAX_XML_BYTES = 100_000_000  # of the members that are read, together
_DIRECTORY_ENTRY = b"PK\x01\x02"
_ENCRYPTED = 0x1


class Archive:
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

    def without(self, paths: Collection[str]) -> bytes:
        """An archive of the other members, to which `completed` adds. So pictures are packed once for all copies."""
        buffer = io.BytesIO()
        with self._reporting_damage(), zipfile.ZipFile(buffer, "w") as archive:
            archive.comment = self._zip.comment
            for path, member in self.members.items():
                if path not in paths:
                    with self._zip.open(member) as source, archive.open(copy.copy(member), "w") as target:
                        shutil.copyfileobj(source, target)
        return buffer.getvalue()

    def completed(self, others: bytes, parts: Mapping[str, bytes]) -> bytes:
        """Members keep their order and their dates, so a copy does not show when it was made."""
        buffer = io.BytesIO(others)
        with zipfile.ZipFile(buffer, "a") as archive:
            for path, data in parts.items():
                archive.writestr(copy.copy(self.members[path]), data)
            order = {name: number for number, name in enumerate(self._zip.namelist())}
            archive.infolist().sort(key=lambda member: order[member.filename])
        return buffer.getvalue()
