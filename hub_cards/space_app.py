"""The Space's `app.py`. `make space` puts it beside the package."""

import os

from paralsw.demo.app import LOOPBACK, build_page, serve
from paralsw.demo.models import Models

demo = build_page(Models())

if __name__ == "__main__":
    # A Space's proxy reaches the app from outside its container. SPACE_ID is set only there.
    print(serve(demo, "0.0.0.0" if os.environ.get("SPACE_ID") else LOOPBACK), flush=True)
    demo.block_thread()
