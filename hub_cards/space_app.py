"""The Space's `app.py`. `make space` puts it beside the package."""

import os
import threading

from paralsw.demo.app import LOOPBACK, Page
from paralsw.demo.models import Models

if __name__ == "__main__":
    # A Space's proxy reaches the app from outside its container. SPACE_ID is set only there.
    page = Page(Models(), "0.0.0.0" if os.environ.get("SPACE_ID") else LOOPBACK)
    print(page.address, flush=True)
    threading.Event().wait()
