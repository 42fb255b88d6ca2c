"""The strip above the tabs, in which a visitor downloads their key or uploads one."""

from markupsafe import Markup

from ..watermark.key import Key
from .desk import Desk, Part, Question, action
from .markup import download, note, row, tag
from .uploads import Upload

_SHOWN_DIGITS = 12


class Keys(Part):
    def __init__(self, desk: Desk):
        self.desk, self.origin = desk, "It is new, and lasts as long as this browser tab."

    @action("key-notice")
    def upload(self, upload: Upload) -> None:
        desk, key = self.desk, upload.load(Key.load)
        if key != desk.key and desk.key.fingerprint in desk.used_keys:
            detail = "The marks and copies that you made here can be read only with the key that you have now."
            desk.ask(Question("Replace your key?", detail, "Replace my key", "Keep my key", row(key_link(desk))))
        desk.set_key(key)
        self.origin = f"It is from {upload.name}."
        desk.saved.add(key.fingerprint)

    def panels(self) -> dict[str, Markup]:
        key = self.desk.key
        about = tag("p", f"Your key is {key.fingerprint[:_SHOWN_DIGITS]}. {self.origin}")
        link = key_link(self.desk, "Download my key", id="my-key")
        return {"key": about + link, "key-notice": Markup()}


def is_at_stake(desk: Desk) -> bool:
    return desk.key.fingerprint in desk.used_keys - desk.saved


def reminder(desk: Desk, purpose: str) -> Markup:
    """Asks the user to save the key, until they have."""
    if not is_at_stake(desk):
        return Markup()
    advice = f"Save your key too, and keep it secret. Without it, nobody can {purpose}."
    return row(note(advice, "warning"), key_link(desk))


def key_link(desk: Desk, label: str = "Save the key", **attributes: object) -> Markup:
    saving = {"data_action": "saved", "data_value": desk.key.fingerprint, "data_unsaved": is_at_stake(desk)}
    return download(label, "owner.key", desk.key_file, **saving, **attributes)
