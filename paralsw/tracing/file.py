"""The plan file: a list of sites for people to edit, then a record whose every line carries a check."""

import base64
import hashlib
import json
import os
import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..files.decoding import encoding_of
from ..files.locks import output_lock
from ..files.outputs import check_destination, remove_leftovers, write_atomically
from ..text.checks import MAX_CHARACTERS
from . import FORMAT
from .sites import PlanSite
from .words import Words, tokens_of

MAX_FILE_BYTES = 100_000_000
_HEADING = re.compile(r"paralsw plan (\d{1,9})")
_HELP = """\
# Confidential: this file holds the whole document, and with the key it makes anyone's copy.
#
# Each copy has the original word or one of its substitutes at each site below. Before you make copies:
# - to strike a site out, delete its line or put # before it;
# - to choose its substitutes, change the words after the arrow, with commas between them.
# A sentence and its rewordings stand in double quotes.
#"""
_DIVIDER = "==== paralsw keeps the rest of this file. Do not change it. ===="
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_SITE = re.compile(rf"([0-9]{{1,9}})\. +words? +([0-9][0-9, ]*): *(?:({_QUOTED}) *|([^>]*))->(.*)")
_REWORDINGS = re.compile(rf" *((?:{_QUOTED}(?: *, *{_QUOTED})*)?)[ ,]*(?:#.*)?")
SPARE, _DOUBT = "spare ", "# less sure"
_TEXT_COLUMNS = 96
_SECONDS_TO_WAIT = 10
_AGAIN = "run it again, or in Python load the plan again"

# How many wordings the planner chose at a site, and all that it found.
_Offer = tuple[int, tuple[tuple[str, float], ...]]


@dataclass
class Content:
    """`review` is the editable part as it was loaded, so that saving keeps its owner's comments.

    `known_reviews` are the digests of those that were loaded or saved. A file with any other was edited meanwhile.
    """

    id: str
    words: Words
    sites: tuple[PlanSite, ...]
    copies: int
    excerpt: int | None
    merged: int
    alpha: float
    fingerprint: str | None = None
    recipients: dict[str, None] = field(default_factory=dict)
    review: list[str] | None = None
    known_reviews: set[str] = field(default_factory=set)
    spares: tuple[PlanSite, ...] = ()
    format: int = FORMAT


def site_line(site: PlanSite) -> str:
    places = f"word{'s' * (len(site.places) > 1)} {', '.join(str(place + 1) for place in site.places)}"
    old, *new = (json.dumps(own, ensure_ascii=False) if site.reworded else own for own in site.wordings)
    return f"{site.number}. {places}: {old} -> {', '.join(new)}".rstrip()


def in_use(review: Iterable[str], numbers: Collection[int]) -> list[str]:
    """The editable lines, with these spares made sites."""
    marks = tuple(f"{SPARE}{number}." for number in numbers)
    return [line.lstrip().removeprefix(SPARE) if line.lstrip().startswith(marks) else line for line in review]


def write_plan(path: str | os.PathLike, content: Content, review: Callable[[], Iterable[str]]) -> None:
    path, editable = Path(path), content.review or [*_HELP.splitlines(), *review(), ""]
    lines, check = [f"paralsw plan {content.format}", *editable, _DIVIDER], ""
    for entry in _entries(content):
        check = _next_check(check, entry)
        lines.append(f"{check} {entry}")
    data = "\n".join([*lines, ""]).encode()
    if not (path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data):
        check_destination(path, replacing="plan")
        # Two programs must not both pass the check, and lose each other's recipients.
        with output_lock(path.resolve().with_name(f".{path.resolve().name}.lock"), path, _SECONDS_TO_WAIT):
            check_replaceable(path, content)
            remove_leftovers(path)
            write_atomically(path, data, private=True, replacing="plan")
    content.known_reviews.add(_review_digest(editable))


def check_replaceable(path: str | os.PathLike, content: Content | None = None) -> None:
    """A plan replaces only its own earlier self, and loses neither a recipient nor an edit. None is a new plan."""
    if not os.path.exists(path) or not os.path.getsize(path):
        return
    try:
        _, review, record = _parts(path)
    except ValueError as error:
        raise FileExistsError(f"Will not write over {path}. {error}") from None
    if content is None or record["id"] != [content.id]:
        raise FileExistsError(f"{path} is another plan, and a plan is never written over; name another file.")
    if record["recipient"] and (record["key"], record["used"]) != ([content.fingerprint], _used(content)):
        raise FileExistsError(f"{path} records copies that could no longer be traced if it were written over.")
    if not content.recipients.keys() >= set(record["recipient"]):
        raise FileExistsError(f"{path} has gained recipients since it was read, and is left as it is; {_AGAIN}.")
    if _review_digest(line for _, line in review) not in content.known_reviews:
        raise FileExistsError(f"{path} was edited since it was read, and is left as it is; {_AGAIN}.")


def _review_digest(lines: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(filter(None, map(str.strip, lines))).encode()).hexdigest()


def _used(content: Content) -> list[str]:
    return [site_line(site) for site in content.sites if site.substitutes]


def _entries(content: Content) -> Iterator[str]:
    yield f"id {content.id}"
    yield f"asked {content.copies} {content.excerpt or 0} {content.merged} {content.alpha!r}"
    packed = base64.b64encode(zlib.compress(content.words.text.encode())).decode()
    yield from (f"text {packed[at : at + _TEXT_COLUMNS]}" for at in range(0, len(packed), _TEXT_COLUMNS))
    for site in (*content.sites, *content.spares):
        if site.offered:
            yield f"offer {site.number} {site.planned} {json.dumps(dict(site.offered))}"
    yield "end"
    if content.recipients:
        yield f"key {content.fingerprint}"
        yield from (f"used {line}" for line in _used(content))
        yield from (f"recipient {name}" for name in content.recipients)
        yield "end"


def _next_check(previous: str, entry: str) -> str:
    return hashlib.sha256(f"{previous} {entry}".encode()).hexdigest()[:8]


def _lines(path: str | os.PathLike) -> list[str]:
    with open(path, "rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise ValueError(f"{path} is larger than a plan's limit of {MAX_FILE_BYTES // 1_000_000} MB.")
    # A stray byte in a comment does no harm, and anywhere else it fails that line's own check.
    text = data.decode(encoding_of(data), "replace")
    return re.split(r"\r*\n|\r", text.lstrip("\ufeff"))


def _parts(path: str | os.PathLike) -> tuple[int, list[tuple[int, str]], dict[str, list[str]]]:
    """The format, the editable lines with their numbers, and the record's values for each kind of entry."""
    lines = [(number, line.rstrip()) for number, line in enumerate(_lines(path), 1)]
    first = next((number for number, line in lines if line), 1)
    heading = _HEADING.fullmatch(lines[first - 1][1].strip())
    if not heading:
        raise ValueError(f"{path} is not a paralsw plan; `paralsw plan` makes one.")
    if not 1 <= int(heading[1]) <= FORMAT:
        raise ValueError(
            f"{path} is a plan of format {heading[1]}, and this paralsw reads up to {FORMAT}: upgrade it."
        )
    divider = next((number for number, line in lines if line.strip() == _DIVIDER), len(lines))
    record, check, kind = defaultdict(list), "", ""
    for number, line in ((number, line) for number, line in lines[divider:] if line):
        written, _, entry = line.strip().partition(" ")
        check, (kind, _, value) = _next_check(check, entry), entry.partition(" ")
        if written != check:
            raise ValueError(f"{path}, line {number}: this line was changed, or one before it removed; put it back.")
        record[kind].append(value)
    if kind != "end":
        raise ValueError(f"{path} is cut short, or lacks the line that begins with ====.")
    return int(heading[1]), lines[first : divider - 1], record


def read_plan(path: str | os.PathLike) -> Content:
    version, review, record = _parts(path)
    try:
        (plan_id,), (asked,) = record["id"], record["asked"]
        *counts, rate = asked.split()
        (copies, excerpt, merged), alpha = map(int, counts), float(rate)
        unpacker = zlib.decompressobj()
        text = unpacker.decompress(base64.b64decode("".join(record["text"])), 4 * MAX_CHARACTERS).decode()
        offers = dict(map(_parse_offer, record["offer"]))
        whole = unpacker.eof and len(text) <= MAX_CHARACTERS and copies > 0 and 0 < alpha < 1
    except (ValueError, TypeError, AttributeError, RecursionError, zlib.error):
        whole = False
    if not whole:
        raise ValueError(f"{path} is damaged: its record cannot be read.")
    words, sites, spares, taken = Words(text), dict[int, PlanSite](), set[int](), set[int]()
    recorded = {line.partition(".")[0]: line for line in record["used"]}
    for number, line in ((number, line.strip()) for number, line in review):
        if line and not line.startswith("#"):
            try:
                is_spare = version > 1 and line.startswith(SPARE)
                site = _parse_site(line.removeprefix(SPARE * is_spare), words, version, offers)
                if sites.setdefault(site.number, site) is not site:
                    raise ValueError(f"There are two sites with the number {site.number}.")
                if is_spare:
                    spares.add(site.number)
                    continue
                if site.substitutes:
                    _take(site, taken)
                if record["recipient"]:
                    _check_unchanged(site, recorded.pop(str(site.number), None))
            except ValueError as error:
                raise ValueError(f"{path}, line {number}: {error}") from None
    if recorded:
        raise ValueError(f"{path}: a site was removed after copies were made; put back: {min(recorded.values())}")
    ordered, lines = sorted(sites.values(), key=lambda site: site.places), [line for _, line in review]
    return Content(
        id=plan_id,
        words=words,
        sites=tuple(site for site in ordered if site.number not in spares),
        copies=copies,
        excerpt=excerpt or None,
        merged=merged,
        alpha=alpha,
        fingerprint=next(iter(record["key"]), None),
        recipients=dict.fromkeys(record["recipient"]),
        review=lines,
        known_reviews={_review_digest(lines)},
        spares=tuple(site for site in ordered if site.number in spares and site.substitutes),
        format=version,
    )


def _parse_offer(entry: str) -> tuple[int, _Offer]:
    number, planned, wordings = entry.split(" ", 2)
    return int(number), (int(planned), tuple((own, float(safety)) for own, safety in json.loads(wordings).items()))


def _parse_site(line: str, words: Words, version: int, offers: dict[int, _Offer]) -> PlanSite:
    found = _SITE.fullmatch(line)
    if not found:
        raise ValueError("Expected a site, such as `7. word 120: nearly -> almost`, or a comment that begins with #.")
    places = tuple(sorted(int(number) - 1 for number in re.findall(r"\d{1,9}", found[2])))
    reworded, written = version > 1 and bool(found[3]), found[3] or found[4]
    old, number = tokens_of(_unquoted(written)[0] if reworded else written), int(found[1])
    for place in places:
        if not old or place < 0 or words.tokens[place : place + len(old)] != old:
            raise ValueError(f"Word {place + 1} is not {written.strip()[:40]!r}; change only what follows the arrow.")
    if not 0 < number <= len(words):
        raise ValueError(f"A site's number runs from 1 to {len(words)}.")
    start, end = words.span(places[0], places[0] + len(old))
    site = PlanSite(number, places, " ".join(words.text[start:end].split()), (), _DOUBT in found[5], reworded)
    planned, offered = offers.get(number, (0, ()))
    substitutes = _unquoted(found[5]) if reworded else found[5].partition("#")[0].split(",")
    return replace(site, planned=planned, offered=offered).with_substitutes(substitutes)


def _unquoted(written: str) -> list[str]:
    found = _REWORDINGS.fullmatch(written)
    try:
        return json.loads(f"[{found[1] if found else ','}]")
    except ValueError:
        raise ValueError(
            'Each rewording stands in double quotes, with commas between them. Inside one, write \\" for a quote.'
        ) from None


def _take(site: PlanSite, taken: set[int]) -> None:
    """`taken` gathers the words that the sites in use cover."""
    for place in site.places:
        if not taken.isdisjoint(range(place, place + site.width)):
            raise ValueError(f"Word {place + 1} belongs to another site already.")
        taken.update(range(place, place + site.width))


def _check_unchanged(site: PlanSite, recorded: str | None) -> None:
    if (site_line(site) if site.substitutes else None) != recorded:
        cure = f"put back: {recorded}" if recorded else "strike it out again."
        raise ValueError(f"Site {site.number} was changed after copies were made; {cure}")
