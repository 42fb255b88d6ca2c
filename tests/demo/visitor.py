"""A browser tab, as the server sees it."""

import base64
import html
import io
import re
import secrets
import zipfile

from paralsw.demo.uploads import Upload
from paralsw.demo.visits import Message, Step

# What belongs to the commands and to Python, and not on the page.
JARGON = re.compile(r"`|--[a-z]|\bbits?\b|\b[a-z]+_[a-z]+\b|paralsw\.|\de-\d")


class Visitor:
    """Each step waits for the work that it starts, unless `patient` is off."""

    def __init__(self, visits, name=""):
        self.visits, self.name, self.patient = visits, name, True
        self.shown, self.fields, self.panels = {}, {}, {}
        self.send()

    def send(self, *steps, id=None):
        answer = self.visits.answer(Message(self.name, id or secrets.token_hex(), list(steps), self.shown))
        self.name = answer["visit"]
        for kept, changes in ((self.fields, answer["fields"]), (self.panels, answer["panels"])):
            for name, (self.shown[name], value) in changes.items():
                kept[name] = kept[name] if value is None else value
        for said in re.findall(r"<(?:p|button)\b[^>]*>(.*?)</(?:p|button)>", "".join(self.panels.values()), re.DOTALL):
            assert said.count("<mark") or not JARGON.search(said), said
        return self.send() if answer["busy"] and self.patient else self

    def wait(self):
        self.patient = True
        return self.send()

    def type(self, name, value):
        self.fields[name] = value
        return self.send(Step(name, value))

    def upload(self, action, name, data):
        return self.send(Step(action, file=Upload(name, len(data), base64.b64encode(data).decode())))

    def do(self, action, value=""):
        return self.send(Step(action, value))

    def controls(self, panel):
        """The text, action and value of each thing that can be clicked."""
        found = re.findall(r'data-action="([^"]+)" data-value="([^"]*)"[^>]*>([^<]*)', self.panels[panel])
        return [tuple(map(html.unescape, (text, action, value))) for action, value, text in found]

    def click(self, panel, label="", nth=0):
        return self.do(*[own[1:] for own in self.controls(panel) if label in own[0]][nth])

    def text(self, panel):
        assert "<img" not in self.panels[panel] and "<b>" not in self.panels[panel]
        return html.unescape(re.sub("<[^>]+>", "", self.panels[panel]))

    def files(self):
        links = re.findall(r'download="([^"]+)"[^>]* href="data:[^,]+,([^"]*)"', "".join(self.panels.values()))
        return {html.unescape(name): base64.b64decode(data) for name, data in links}

    def copies(self):
        with zipfile.ZipFile(io.BytesIO(self.files()["copies.zip"])) as archive:
            return {name: archive.read(name).decode() for name in archive.namelist()}
