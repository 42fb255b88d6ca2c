"""Each visitor's own key, and the plan that the tabs share."""

import tempfile
from pathlib import Path

import gradio as gr

from ..watermark.key import Key
from . import markup
from .parts import Changes, on, panel, uploaded


class KeyBar:
    """The strip above the tabs in which a visitor downloads their key, or uploads one."""

    def __init__(self, page: gr.Blocks):
        # Not `gr.State(Key.generate)`: that also makes one key at start-up, which visitors could come to share.
        self.key = gr.State()
        self.plan = gr.State()
        with gr.Row(elem_id="key-bar"):
            with gr.Column(scale=1):
                self.view = panel("key")
                self.notice = panel("key-notice")
            button = gr.UploadButton("Use a key of mine", size="sm", scale=0, min_width=150, elem_id="key-upload")
        on(page.load, self.generate, [], [self.notice, self.view, self.key])
        on(button.upload, self.upload, [button], [self.notice, self.view, self.key])

    def generate(self) -> Changes:
        return self._use(Key.generate(), "It is new, and lasts until you leave this page.")

    def upload(self, name: str) -> Changes:
        with uploaded(name) as path:
            return self._use(Key.load(path), f"It is from {path.name}.")

    def _use(self, key: Key, origin: str) -> Changes:
        with tempfile.TemporaryDirectory() as folder:
            key.save(path := Path(folder) / "owner.key")
            link = markup.download("Download my key", path.name, path.read_bytes())
        about = markup.note(f"Your key has the fingerprint {key.fingerprint[:12]}. {origin}")
        return {self.key: key, self.view: f'<div class="spread">{about}{link}</div>', self.notice: ""}


def own_key(key: Key | None) -> Key:
    if key is None:
        raise ValueError("The server no longer has your key. Upload it, or reload the page for a new one.")
    return key
