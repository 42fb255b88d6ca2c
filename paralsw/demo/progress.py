"""Show the package's tqdm bars in the page.

Gradio's own `track_tqdm` patches tqdm for the whole process, and fails when a finished bar is iterated again.
"""

import contextvars
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import gradio as gr
from tqdm import tqdm

_SECONDS_BETWEEN_LOOKS = 0.25


def announce(step: str) -> None:
    gr.Progress()(0, desc=step)


@contextmanager
def bars_shown() -> Iterator[None]:
    """Slow jobs run one at a time, so any open bar is the running job's."""
    done = threading.Event()

    def watch() -> None:
        while not done.wait(_SECONDS_BETWEEN_LOOKS):
            with tqdm.get_lock():
                bars = [bar for bar in tqdm._instances if getattr(bar, "total", None)]  # type: ignore[attr-defined]
            for bar in bars[:1]:
                gr.Progress()(bar.n / bar.total, desc=bar.desc)

    watcher = threading.Thread(target=contextvars.copy_context().run, args=[watch], daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()
