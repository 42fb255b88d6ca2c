"""Build small DOCX and PDF files from text, for measurements and tests."""

import io
import zipfile
import zlib
from collections.abc import Mapping, Sequence

NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
)
_RELATIONSHIP = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def run(text: str, properties: str = "") -> str:
    space = ' xml:space="preserve"' if text != text.strip() else ""
    return f"<w:r>{properties and f'<w:rPr>{properties}</w:rPr>'}<w:t{space}>{text}</w:t></w:r>"


def paragraph(*runs: str, style: str = "") -> str:
    properties = style and f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>'
    return f"<w:p>{properties}{''.join(part if part.startswith('<') else run(part) for part in runs)}</w:p>"


def zipped(members: Mapping[str, str | bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def relationships(targets: Mapping[str, str]) -> str:
    rows = (f'<Relationship Id="{kind}" Type="{_RELATIONSHIP}/{kind}" Target="{to}"/>' for kind, to in targets.items())
    return f'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{"".join(rows)}</Relationships>'


def docx(body: str, **parts: str) -> bytes:
    """`parts` are the contents of styles, footnotes, comments and so on."""
    members: dict[str, str | bytes] = {
        "_rels/.rels": relationships({"officeDocument": "word/document.xml"}),
        "word/document.xml": f'<?xml version="1.0"?>\r\n<w:document {NAMESPACES}><w:body>{body}</w:body></w:document>',
        "word/_rels/document.xml.rels": relationships({kind: f"{kind}.xml" for kind in parts}),
        **{f"word/{kind}.xml": f"<w:{kind} {NAMESPACES}>{xml}</w:{kind}>" for kind, xml in parts.items()},
        "word/media/image1.png": bytes(range(256)),
    }
    return zipped(members)


def pdf(pages: Sequence[Sequence[str] | bytes], trailer: str = "") -> bytes:
    """Each page is a list of lines, or the bytes of its drawing commands."""
    font = "<</Type/Font/Subtype/Type1/BaseFont/Times-Roman/Encoding<</Differences[1/fi/fl]>>>>"
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>".encode()]
    for page in pages:
        if not isinstance(page, bytes):
            lines = (line.replace("ﬁ", "\1").replace("ﬂ", "\2").encode("ascii", "replace").hex() for line in page)
            page = f"BT /F 10 Tf 14 TL 60 780 Td {' '.join(f'<{line}> Tj T*' for line in lines)} ET".encode()
        stream, contents = zlib.compress(page, 1), f"/Contents {len(objects) + 2} 0 R"
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F{font}>>>>{contents}>>".encode(),
            b"<</Length %d/Filter/FlateDecode>>\nstream\n%b\nendstream" % (len(stream), stream),
        ]
    data, table = bytearray(b"%PDF-1.4\n"), []
    for number, body in enumerate(objects, 1):
        table.append(f"{len(data):010} 00000 n \n")
        data += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    size = len(objects) + 1
    end = f"xref\n0 {size}\n0000000000 65535 f \n{''.join(table)}trailer<</Size {size}/Root 1 0 R{trailer}>>\n"
    return bytes(data) + f"{end}startxref\n{len(data)}\n%%EOF\n".encode()
