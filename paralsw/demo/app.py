"""Serve the page, with Gradio in its server mode."""

import json
import os
from collections.abc import Awaitable, Callable
from pathlib import Path

import gradio as gr
from fastapi import Request, Response

from .models import Models
from .visits import Message, Visits

LOOPBACK = "127.0.0.1"
_MAX_REQUEST_BYTES = 32_000_000  # an upload in base64, and every box full
_FILES = {
    "": ("page.html", "text/html"),
    "page.css": ("page.css", "text/css"),
    "page.js": ("page.js", "text/javascript"),
}
_HEADERS = {"Content-Security-Policy": "default-src 'self'; img-src data:", "Cache-Control": "no-store"}


class Page:
    """Serves in the background from when it is made. No GRADIO_* variable can widen what is set here."""

    def __init__(self, models: Models, host: str = LOOPBACK, port: int | None = None):
        self.visits = Visits(models)
        os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"  # the server mode has no argument for it
        self.server = gr.Server(openapi_url=None, docs_url=None, redoc_url=None)
        self.server.middleware("http")(_refuse_large_requests)
        self.server.post("/visit")(self._answer)
        for path, (name, kind) in _FILES.items():
            self.server.api_route(f"/{path}", methods=["GET", "HEAD"])(_sending(name, kind))
        _, self.address, _ = self.server.launch(
            server_name=host,
            server_port=port,
            share=False,
            enable_monitoring=False,
            run_history=False,
            mcp_server=False,
            ssr_mode=False,
            pwa=False,
            max_file_size=1,  # uploads come inside a message, so Gradio's own store of files stays empty
            quiet=True,
            prevent_thread_lock=True,
        )

    def _answer(self, message: Message) -> Response:
        return Response(json.dumps(self.visits.answer(message)), headers=_HEADERS, media_type="application/json")

    def close(self) -> None:
        self.visits.close()
        self.server.get_blocks().close(verbose=False)


def _sending(name: str, kind: str) -> Callable[[], Response]:
    content = Path(__file__).with_name(name).read_bytes()
    return lambda: Response(content, headers=_HEADERS, media_type=kind)


async def _refuse_large_requests(request: Request, proceed: Callable[[Request], Awaitable[Response]]) -> Response:
    if "transfer-encoding" in request.headers or int(request.headers.get("content-length", 0)) > _MAX_REQUEST_BYTES:
        return Response(status_code=413)
    return await proceed(request)
