"""Labelled spans and tagged tokens, in the forms that data sets have them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from .checks import check_text
from .edits import Edit, edits_between
from .words import Span, check_span, piece_spans, token_spans

TAG_COLUMNS = ("ner_tags", "tags", "labels")
_JOINS_BEFORE = re.compile(r"[,.;:!?%)\]]+|n['’]t|['’](?:s|re|ve|ll|d|m)", re.IGNORECASE)
_JOINS_AFTER = ("(", "[", "$", "£", "€")


@dataclass(frozen=True)
class LabelledText:
    """`entries` are the caller's spans: dicts with `start` and `end`, or lists that begin with them."""

    text: str
    spans: list[Span]
    entries: list[Any]

    @classmethod
    def of(cls, text: str, given: Any) -> "LabelledText":
        if isinstance(given, Mapping):  # `datasets` may hold a list of dicts as a dict of lists
            if not all(map(_is_list, given.values())):
                raise ValueError("spans must be a list of spans, got one span: put it in a list.")
            given = [dict(zip(given, values, strict=True)) for values in zip(*given.values(), strict=True)]
        if isinstance(given, str | int | float):
            raise ValueError(f"spans must be a list of dicts with start and end, got {given!r:.60}.")
        entries = [] if given is None else list(given)
        return cls(text, [_span_of(text, entry) for entry in entries], entries)

    def variant(self, text: str, spans: Sequence[Span], edits: list[Edit]) -> dict[str, Any]:
        moved = [
            {**entry, "start": start, "end": end} if isinstance(entry, Mapping) else [start, end, *entry[2:]]
            for entry, (start, end) in zip(self.entries, spans, strict=True)
        ]
        return {"text": text, "spans": moved, "edits": edits}


def _span_of(text: str, entry: Any) -> Span:
    if isinstance(entry, Mapping) and {"start", "end"} <= entry.keys():
        return check_span(text, entry["start"], entry["end"])
    if _is_list(entry) and len(entry) >= 2:
        return check_span(text, *entry[:2])
    raise ValueError(f"A span needs a start and an end, got {entry!r:.60}.")


@dataclass(frozen=True)
class TaggedTokens(LabelledText):
    """Each span is a run of tagged tokens, which keep their tags. So any tagging scheme stays as it is."""

    tokens: list[str]
    tags: list[Any]
    runs: list[range]
    column: str
    outside: Any

    @classmethod
    def from_row(cls, row: Mapping[str, Any], tag_names: Sequence[str] | None) -> "TaggedTokens":
        column = tag_column(row)
        if column is None or not _is_list(row["tokens"]):
            raise ValueError(f"tokens must be a list, beside a list of tags named {' or '.join(TAG_COLUMNS)}.")
        tokens, tags = list(map(check_text, row["tokens"])), list(row[column])
        if len(tokens) != len(tags):
            raise ValueError(f"The row has {len(tokens)} tokens and {len(tags)} {column}.")
        if not all(token.strip() for token in tokens):
            raise ValueError("The row has an empty token.")
        names, outside = _names_of(tokens, tags, tag_names)
        text, starts = "", []
        for before, token in pairwise(["", *tokens]):
            text += " " * bool(before and before not in _JOINS_AFTER and not _JOINS_BEFORE.fullmatch(token))
            starts.append(len(text))
            text += token
        runs: list[range] = []
        for at, name in enumerate(names):
            if name != "O":
                goes_on = runs and runs[-1].stop == at and not _opens(name, names[at - 1])
                runs.append(range(runs.pop().start if goes_on else at, at + 1))
        spans = [(starts[run[0]], starts[run[-1]] + len(tokens[run[-1]])) for run in runs]
        entries = [{"label": re.sub(r"^[BIESLU]-", "", names[run[0]])} for run in runs]
        return cls(text, spans, entries, tokens, tags, runs, column, outside)

    def variant(self, text: str, spans: Sequence[Span], edits: list[Edit]) -> dict[str, Any]:
        """Its text, spans and edits are those of the tokens joined by spaces, which the caller can do too."""
        tokens, tags, position, moved = list[str](), [], 0, {}
        ends = [*sorted(zip(spans, self.runs, strict=True), key=lambda pair: pair[0]), ((len(text), 0), range(0))]
        for (start, end), run in ends:
            plain = [token for chunk in text[position:start].split() for token in self._cut(chunk)]
            tokens += [*plain, *self.tokens[run.start : run.stop]]
            tags += [*[self.outside] * len(plain), *self.tags[run.start : run.stop]]
            joined, position = " ".join(tokens), end
            moved[run] = (len(joined) - len(" ".join(self.tokens[run.start : run.stop])), len(joined))
        own = super().variant(joined, [moved[run] for run in self.runs], edits_between(" ".join(self.tokens), joined))
        return {**own, "tokens": tokens, self.column: tags}

    def _cut(self, chunk: str) -> list[str]:
        """Text between two spaces, cut as the row's own tokens are."""
        own = {token.lower() for token in self.tokens}
        if chunk.lower() in own:
            return [chunk]
        if chunk[0] in _JOINS_AFTER and chunk[0] in own:
            return [chunk[0], *self._cut(chunk[1:])]
        for cut in reversed(range(1, len(chunk))):
            if chunk[:cut].lower() in own and _JOINS_BEFORE.match(chunk, cut):
                return [chunk[:cut], *self._cut(chunk[cut:])]
        splits_endings = not own.isdisjoint(["n't", "'s", "'m", "'re", "'ve", "'ll", "'d"])
        return [chunk[start:end] for start, end in (token_spans if splits_endings else piece_spans)(chunk)]


def _opens(name: str, before: str) -> bool:
    """Whether a tag begins an entity right after another's. Of mere numbers, none can be known to."""
    return name.startswith(("B-", "S-", "U-")) or (name.startswith("I-") and name[2:] != before[2:])


def is_tagged(row: Mapping[str, Any]) -> bool:
    """Whether the row's labels are tags of its tokens, rather than spans of its text."""
    return row.get("tokens") is not None and (not row.get("text") or tag_column(row) is not None)


def variant_row(row: Mapping[str, Any], variant: Mapping[str, Any]) -> dict[str, Any]:
    """The row with the variant's text and labels in its own columns.

    Other columns with a value for each token, such as `pos_tags`, would be wrong, and are None.
    """
    new = {name: variant[name] if name in variant and name != "edits" else row[name] for name in row}
    if isinstance(row.get("spans"), Mapping):
        new["spans"] = {name: [span.get(name) for span in variant["spans"]] for name in row["spans"]}
    if _is_list(row.get("protect")) and not all(isinstance(entry, str) for entry in row["protect"]):
        new["protect"] = None  # its offsets are into the old text
    if _is_list(row.get("tokens")):
        stale = {name for name in row if _is_list(row[name]) and len(row[name]) == len(row["tokens"])} | {"spans"}
        stale -= {"tokens", tag_column(row)} if is_tagged(row) else {"spans"}
        new |= dict.fromkeys(stale & row.keys())
    return new


def _is_list(value: object) -> bool:
    return hasattr(value, "__len__") and not isinstance(value, str | Mapping)


def tag_column(row: Mapping[str, Any]) -> str | None:
    return next((name for name in TAG_COLUMNS if _is_list(row.get(name))), None)


def _names_of(tokens: Sequence[str], tags: Sequence[Any], tag_names: Sequence[str] | None) -> tuple[list[str], Any]:
    """Each tag's name, and the tag of a token outside all entities."""
    if all(isinstance(tag, str) for tag in tags):
        return list(tags), "O"
    if not all(hasattr(tag, "__index__") for tag in tags):
        raise ValueError("Tags must be all names, such as B-city and O, or all whole numbers.")
    if tag_names is None:
        if tokens[-1] in ".?!" and tags[-1] != 0 and 2 * list(tags).count(0) < len(tags):
            raise ValueError(f"The closing {tokens[-1]!r} has tag {tags[-1]}, so tag 0 is not O: give tag_names.")
        return [str(tag) if tag else "O" for tag in tags], 0
    if "O" not in tag_names or not all(0 <= tag < len(tag_names) for tag in tags):
        raise ValueError("tag_names must name every tag, and include O.")
    return [tag_names[tag] for tag in tags], list(tag_names).index("O")
