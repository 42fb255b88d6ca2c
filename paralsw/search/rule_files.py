"""Read PPDB 2.0 and plain rule files, gzipped or not, one line at a time."""

import math
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from ..files.streams import TextStream, encoding_fault
from ..files.tables import Record, Table, read_records, table_suffix

Entry = tuple[str, str, float]  # phrase, paraphrase, score

MAX_PHRASE_WORDS = 6
_MAX_LINE_CHARACTERS = 100_000
# PPDB's labels for phrases that are unrelated or opposed.
_NOT_PARAPHRASES = ("Independent", "Exclusion")
_PPDB_SCORE = re.compile(r"(?:^| )PPDB2\.0Score=(\S+)")
_SYMBOL = re.compile(r"\[[^\s\[\]]+,\d+\]")
_HEADER = re.compile(
    r"(?i)(?:(?:phrase|word|term|original),(?:paraphrase|synonym|replacement|substitute)"
    r"|source,target|old,new|from,to|find,replace|[^,]*,[^,]*(?=,score))(?:,[a-z ]*)*"
)
_DECIMAL_COMMA = re.compile(r"(?<=\b0),|,(?!\d{3}\b)")  # 1,000 could be either
_NUMBER = re.compile(r"-?\d*\.\d+|-?\d+")


def read_rule_file(path: Path) -> Iterator[Entry]:
    """The entries in lower case. The first line sets the format: PPDB, columns, or a word list."""
    file, parse = TextStream(path), None
    table = Table(file, path.name, _is_header)
    for number, line in enumerate(file, 1):
        if len(line) >= _MAX_LINE_CHARACTERS or "\0" in line:
            raise ValueError(f"{path} is not a rule file: it holds binary data or an overlong line.")
        if not line.strip(" \t\r\n,;") or line.startswith("# ") or (table.header and number <= table.header.line):
            continue
        if fault := encoding_fault(line, number):
            raise ValueError(f"{path}: {fault}")
        parse = parse or _parser(line, table, path)
        try:
            entries = parse(line.strip(" \r\n"))
        except ValueError as error:
            raise ValueError(f"{path}, line {number}: {error}; got {line.strip()[:60]!r}.") from None
        for *sides, score in entries:
            phrase, paraphrase = (str(side).lower().split() for side in sides)
            if phrase != paraphrase and 0 < len(phrase) <= MAX_PHRASE_WORDS and paraphrase:
                yield " ".join(phrase), " ".join(paraphrase), float(score)


def _is_header(records: list[Record], at: int) -> bool:
    headings = ",".join(cell.strip() for cell in records[at].cells)
    return all(record.is_remark for record in records[:at]) and bool(_HEADER.fullmatch(headings))


def _parser(first_line: str, table: Table, path: Path) -> Callable[[str], list[Entry]]:
    if " ||| " in first_line:
        return _ppdb
    if "\t" in first_line:
        return partial(_columns, "\t")
    if table.header or (table_suffix(path) == ".csv" and re.search("[,;]", first_line)):
        return partial(_columns, table.delimiter or ",")
    return _word_list


def _score(text: str) -> float:
    try:
        if math.isfinite(score := float(_DECIMAL_COMMA.sub(".", text))):
            return score
    except ValueError:
        pass
    raise ValueError("the score is not a number")


def _ppdb(line: str) -> list[Entry]:
    fields = line.split("|||")
    if len(fields) not in (5, 6):
        raise ValueError("expected PPDB's label, phrase, paraphrase, features, alignment and entailment")
    if fields[-1].strip() in _NOT_PARAPHRASES:
        return []
    phrase, paraphrase = fields[1].split(), fields[2].split()
    # A syntactic rule is a plain one if its symbols only stand around the words, the same on both sides.
    for edge in (0, -1):
        while phrase and paraphrase and phrase[edge] == paraphrase[edge] and _SYMBOL.fullmatch(phrase[edge]):
            del phrase[edge], paraphrase[edge]
    sides = " ".join(phrase), " ".join(paraphrase)
    score = _PPDB_SCORE.search(fields[3])
    return [] if any(map(_SYMBOL.search, sides)) else [(*sides, _score(score[1]) if score else 0.0)]


def _columns(delimiter: str, line: str) -> list[Entry]:
    fields = next(read_records([line.strip(delimiter)], delimiter)).cells
    if len(fields) not in (2, 3):
        raise ValueError("expected a phrase, its paraphrase and perhaps a score, each in a column of its own")
    return [(fields[0], fields[1], _score(fields[2]) if fields[2:] else 0.0)]


def _word_list(line: str) -> list[Entry]:
    word, *others = line.split()
    if len(others) == 2 and _NUMBER.fullmatch(others[1]):
        return [(word, others[0], float(others[1]))]
    return [(word, other, 0.0) for other in others]
