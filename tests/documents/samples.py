"""Look into a document, and edit it."""

import io
import re
import zipfile

from paralsw.documents import open_document
from paralsw.text.edits import Edit, apply_edits


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def open_matches(document, pattern):
    matches = re.finditer(pattern, document.text)
    return [m for m in matches if not any(start < m.end() and m.start() < end for start, end in document.locked)]


def replaced(data, name, old, new):
    """The file with `new` wherever `old` is not locked. It must read back as the edited text."""
    document = open_document(data, name)
    matches = open_matches(document, rf"\b{old}\b")
    edits = [Edit(start=match.start(), end=match.end(), old=match[0], new=new) for match in matches]
    written = document.with_edits(edits)
    assert open_document(written, name).text == apply_edits(document.text, edits)
    return written
