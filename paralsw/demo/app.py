"""Put the tabs together, and serve them."""

from pathlib import Path

import gradio as gr

from .keys import KeyBar
from .marking import MarkingTab
from .models import Models
from .paraphrasing import ParaphrasingTab
from .parts import MAX_UPLOAD_MEGABYTES, panel
from .substituting import SubstitutingTab
from .tracing import TracingTab

LOOPBACK = "127.0.0.1"
_HEADER = "<header><h1>paralsw</h1><p>Change a text’s words without changing its meaning.</p></header>"
_WAITING_JOBS = 64
_REMEMBERED_VISITORS = 200


def build_page(models: Models) -> gr.Blocks:
    # An upload is deleted when it is read. `delete_cache` is for those that never are.
    with gr.Blocks(title="paralsw", analytics_enabled=False, fill_width=True, delete_cache=(600, 600)) as page:
        panel("header", _HEADER)
        keys = KeyBar(page)
        with gr.Tab("Substitute"):
            SubstitutingTab(models)
        with gr.Tab("Mark"):
            MarkingTab(models, keys)
        with gr.Tab("Trace"):
            TracingTab(models, keys)
        with gr.Tab("Paraphrase"):
            ParaphrasingTab(models)
    return page.queue(max_size=_WAITING_JOBS, api_open=False, default_concurrency_limit=4)


def serve(page: gr.Blocks, host: str = LOOPBACK, port: int | None = None) -> str:
    """Start serving in the background, and give the address. No GRADIO_* variable can widen what is set here."""
    system_fonts = {"font": ["system-ui", "sans-serif"], "font_mono": ["ui-monospace", "monospace"]}
    _, address, _ = page.launch(
        server_name=host,
        server_port=port,
        share=False,
        enable_monitoring=False,
        run_history=False,
        mcp_server=False,
        ssr_mode=False,
        pwa=False,
        footer_links=[],
        max_file_size=f"{MAX_UPLOAD_MEGABYTES}mb",
        state_session_capacity=_REMEMBERED_VISITORS,
        theme=gr.themes.Base(primary_hue="indigo", neutral_hue="slate", **system_fonts),
        css_paths=Path(__file__).with_name("page.css"),
        quiet=True,
        prevent_thread_lock=True,
    )
    return address
