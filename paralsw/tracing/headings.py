"""What the headings of a list of recipients say about its columns."""

import re
import unicodedata
from functools import lru_cache

from ..files.tables import DELIMITERS, Record, is_below_titles

_PEOPLE = (
    "person|people|employee|customer|client|member|contact|user|buyer|reader|reviewer|student|participant|attendee"
    "|guest|subscriber|addressee|investor|shareholder|director|partner|candidate|applicant|author|colleague|delegate"
    "|invitee|journalist|licensee|owner|stakeholder|bidder|tester|staff|who|to"
    "|empfanger|kunde|mitarbeiter|teilnehmer|destinataire|destinatario|cliente"
)
_BODIES = "company|companies|organi[sz]ation|firm|firma|vendor|supplier|account|department|team|group|office"
_OWNER = f"(?:recipient|{_PEOPLE})?s?"
# Each heading is reduced to its letters. The first pattern that fits gives its kind.
_KINDS = {
    "recipient": "recipients?|recipientnames?|fullnames?|displayname",
    "given": f"{_OWNER}(?:(?:first|given|fore|christian)names?|first|fname)|vorname|voornaam|prenom|nombre",
    "middle": f"{_OWNER}middle(?:names?|initials?)?",
    "family": f"{_OWNER}(?:(?:last|family|sur)names?|last|lname)|(?:nach|familien)name|achternaam|apellidos?|cognome",
    "name": "names?|nom|nome|naam|namesurname|(?:first|last)(?:name)?(?:and)?(?:first|last)(?:name)?",
    "person's name": f"{_OWNER}fullnames?|(?:{_PEOPLE})s?names?|nameof(?:the)?(?:recipient|{_PEOPLE})s?",
    "e-mail": f"(?:recipient|work|primary|{_PEOPLE})?e?mails?(?:add?ress(?:e|es)?)?",
    "person": f"(?:{_PEOPLE})s?|(?:recipient|distribution|mailing|{_PEOPLE})s?list|list(?:of.*)?",
    "body": f"(?:{_BODIES})s?(?:names?)?",
    "number": f"(?:recipient|{_PEOPLE}|{_BODIES})?(?:id|no|nr|number|code)",
}
# These are headings wherever they stand. The others can be data too, as in "Cy Orr,Email".
_SURE = ("recipient", "given", "family", "name", "person's name")
_COLLECTIVE = re.compile(f"(?:{_PEOPLE}|vendor|supplier|account)s|staff|people")
_DEPARTMENT = re.compile("(?:the)?(?:legal|finance|board|sales|press|hr|it|marketing|management|engineering|audit)")
_HEADING_WORD = re.compile(
    rf"\b(?:{_PEOPLE}|{_BODIES}|name|id|no|nr|number|code|date|phone|title|address|mail|email|type|status|manager)s?\b"
)
_NO_VALUE = re.compile("|na|none|null|tb[cd]|unknown")
_NUMBER = re.compile(r"[\W_]*\d[\d\W_]*")


def letters(heading: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", heading.casefold()))


@lru_cache(maxsize=4096)
def column_kind(heading: str) -> str | None:
    """What a column with this heading holds, if that can name a recipient."""
    plain = letters(re.sub(r"\([^()]*\)", "", heading[:100]))
    if "@" in heading or not plain or any(mark in heading for mark in DELIMITERS):
        return None
    return next((kind for kind, pattern in _KINDS.items() if re.fullmatch(pattern, plain)), None)


def is_group(cell: str) -> bool:
    """Whether this is a name such as "Investors" or "Legal", which can be one recipient or head a list of them."""
    return bool(_COLLECTIVE.fullmatch(letters(cell)) or _DEPARTMENT.fullmatch(letters(cell)))


def is_number(cell: str) -> bool:
    """Whether a cell holds a number, a date, a price or a telephone number."""
    return bool(_NUMBER.fullmatch(cell))


def is_sure_heading(cell: str) -> bool:
    return column_kind(cell) in _SURE and letters(cell) not in ("first", "last")


def is_header(records: list[Record], at: int) -> bool:
    """Whether this record is a header: by its words, or since the columns below it hold numbers and addresses."""
    cells, below = [cell.strip() for cell in records[at].cells], records[at + 1 :]
    if records[at].is_remark or not is_below_titles(records, at) or any("@" in cell for cell in cells):
        return False
    columns = [
        [row.cells[place].strip() for row in below if "".join(row.cells[place : place + 1]).strip()]
        for place in range(len(cells))
    ]
    if records[at].filled == 1 and any(_has_sure_heading(row) for row in below[:2]):
        return False  # a title, such as "Recipients"
    if any(map(is_sure_heading, cells)):
        return True
    if any(map(_has_sure_heading, below)) or any(map(is_number, cells)):
        return False
    if len(cells) == 1:
        return not at and bool(column_kind(cells[0])) and not is_group(cells[0]) and not _has_roles(columns[0])
    worded = [not _NO_VALUE.fullmatch(letters(cell)) for cell in cells]
    if any(is_word and _are_data(column) for is_word, column in zip(worded, columns, strict=True)):
        return records[at].filled > 1 and not _is_full_name(cells[0])
    if any(map(_is_full_name, cells)):
        return False
    kinds = [column_kind(cell) for cell in cells]
    return {"given", "family"} <= set(kinds) or any(
        kind in ("person", "body") and not _has_roles(column) for kind, column in zip(kinds, columns, strict=True)
    )


def _has_sure_heading(row: Record) -> bool:
    """Whether any cell is certainly a heading, whichever the delimiter."""
    return any(map(is_sure_heading, re.split(f"[{DELIMITERS}]", row.text)))


def _has_roles(column: list[str]) -> bool:
    """Whether a column lists roles: above "Supplier", "Customer" is no heading."""
    return any(column_kind(cell) and not is_group(cell) for cell in column)


def _are_data(column: list[str]) -> bool:
    return 2 * sum(is_number(cell) or "@" in cell for cell in column) > len(column)


def _is_full_name(cell: str) -> bool:
    words = cell.split()
    return len(words) > 1 and all(word[0].isupper() for word in words) and not _HEADING_WORD.search(cell.lower())


def name_columns(headings: list[str]) -> list[int]:
    """The columns that together tell one recipient from another. Empty if the headings leave that open."""
    kinds = [column_kind(heading) for heading in headings]
    wholes = ("name", "person's name")
    choices = [
        ["recipient"],
        ["given", "family"],
        *(["given", whole] for whole in wholes),
        *([whole, "family"] for whole in wholes),
        *([kind] for kind in (*wholes, "e-mail")),
    ]
    # Beside half a name, "Customer" or "Company" more likely describes the person.
    if "given" not in kinds and "family" not in kinds:
        choices += [["person"], ["body"]]
    for choice in choices:
        if set(choice) <= set(kinds):
            if choice[0] not in ("recipient", "e-mail") and any(kinds.count(kind) > 1 for kind in choice):
                return []
            parts = [choice[0], "middle", choice[1]] if len(choice) > 1 and "middle" in kinds else choice
            return [kinds.index(kind) for kind in parts]
    return []
