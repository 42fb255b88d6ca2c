"""Parse the XML of a Word document as a stream of events, with byte offsets and without a DTD."""

from collections.abc import Mapping
from functools import lru_cache
from xml.parsers import expat

from ..base import too_deep

MAX_DEPTH = 1000
_PREFIXES = {
    "http://schemas.openxmlformats.org/wordprocessingml/2006/main": "w:",
    "http://purl.oclc.org/ooxml/wordprocessingml/main": "w:",
    "http://schemas.openxmlformats.org/officeDocument/2006/math": "m:",
    "http://purl.oclc.org/ooxml/officeDocument/math": "m:",
    "http://schemas.openxmlformats.org/markup-compatibility/2006": "mc:",
}


@lru_cache(maxsize=4096)
def _short(name: str) -> str:
    """A name with its usual prefix, whichever the file chose."""
    namespace, _, local = name.rpartition(" ")
    return _PREFIXES.get(namespace, "") + local


class XmlReader:
    """A parser whose subclasses take its events. `path` holds the names of the open elements, the current one last."""

    def __init__(self, name: str):
        self.name = name
        self.path: list[str] = []
        self.namespaces: dict[str, str] = {}  # by prefix

    def read(self, xml: bytes) -> None:
        self.parser = expat.ParserCreate(namespace_separator=" ")
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end
        self.parser.CharacterDataHandler = self.characters
        self.parser.StartNamespaceDeclHandler = self.namespaces.__setitem__
        self.parser.StartDoctypeDeclHandler = self._refuse_dtd
        try:
            self.parser.Parse(xml, True)
        except (expat.ExpatError, LookupError) as error:
            raise ValueError(f"{self.name} is damaged: its XML cannot be read ({error}).") from None
        finally:
            del self.parser  # it holds a copy of the XML

    def _refuse_dtd(self, *_: object) -> None:
        raise ValueError(f"{self.name} declares a DTD or XML entities, which no Word document does.")

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self.path.append(_short(name))
        if len(self.path) > MAX_DEPTH:
            raise too_deep(self.name, MAX_DEPTH)
        self.start(self.path[-1], attributes and {_short(key): value for key, value in attributes.items()})

    def _end(self, _name: str) -> None:
        self.end(self.path[-1])
        self.path.pop()

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        pass

    def end(self, tag: str) -> None:
        pass

    def characters(self, text: str) -> None:
        pass
