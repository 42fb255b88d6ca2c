"""The list of recipients, and how it was read."""

import re
from collections.abc import Collection

from markupsafe import Markup

from ..tracing.recipients import Recipients, parse_recipients
from .desk import Desk, Part, action, check_length
from .markup import button, legend, row
from .refusals import Refusal, refusal

MAX_RECIPIENTS = 100
EXAMPLE = "Legal\nFinance\nThe board"
_MAX_CHARACTERS = 50_000
_SEVERAL = re.compile(r"The list, line (\d+): is .* one recipient or several\?")


class RecipientList(Part):
    """`recorded` are those who have a copy already."""

    def __init__(self, desk: Desk):
        self.fields = desk.fields
        self.fields.update(recipients=EXAMPLE, column="")
        self.recorded: Collection[str] = ()

    @property
    def state(self) -> object:
        return self.fields["recipients"].strip(), self.fields["column"].strip()

    def fill(self, names: list[str]) -> None:
        if names or self.fields["recipients"] == EXAMPLE:
            self.fields.update(recipients="\n".join(names), column="")

    def read(self) -> Recipients:
        text, column = self.fields["recipients"], self.fields["column"].strip() or None
        if not text.strip():
            raise ValueError("List the recipients first, one a line.")
        try:
            listed = parse_recipients(check_length(text, _MAX_CHARACTERS), "The list", column, self.recorded)
        except ValueError as error:
            if not (found := _SEVERAL.match(str(error))):
                raise
            line = text.split("\n")[int(found[1]) - 1]
            answers = button("They are several", "list.split", line), button("It is one", "list.keep_whole", line)
            raise Refusal(found[0], row(*answers)) from None
        if len(listed.names) > MAX_RECIPIENTS:
            raise ValueError(f"The page makes {MAX_RECIPIENTS} copies at a time. List the others afterwards.")
        return listed

    @action("listed")
    def split(self, line: str) -> None:
        self._replace(line, "\n".join(filter(None, map(str.strip, line.split(";" if ";" in line else ",")))))

    @action("listed")
    def keep_whole(self, line: str) -> None:
        self._replace(line, '"{}"'.format(line.strip().replace('"', '""')))

    def _replace(self, line: str, new: str) -> None:
        self.fields["recipients"] = "\n".join(
            new if own == line else own for own in self.fields["recipients"].split("\n")
        )

    def panels(self) -> dict[str, Markup]:
        try:
            listed = self.read() if self.fields["recipients"].strip() else None
        except ValueError as error:
            return {"listed": refusal(error)}
        # One name a line speaks for itself.
        lines = [line.strip() for line in self.fields["recipients"].split("\n") if line.strip()]
        return {"listed": legend(" ".join(listed.summary)) if listed and listed.names != lines else Markup()}
