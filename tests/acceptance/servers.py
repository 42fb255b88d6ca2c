"""The page, served on loopback in a process of its own."""

import socket
import subprocess
from contextlib import contextmanager


@contextmanager
def serving(command, folder, variables):
    """Gives the address that the command prints. Gradio's files go to `folder / "cache"`."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    environment = {**variables, "GRADIO_SERVER_PORT": str(port), "GRADIO_TEMP_DIR": str(folder / "cache")}
    with (
        (folder / "errors").open("w") as errors,
        subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=errors) as server,
    ):
        try:
            address = f"http://127.0.0.1:{port}/"
            assert address in server.stdout.readline().decode(), (folder / "errors").read_text()
            yield address
        finally:
            server.terminate()
    logged = (folder / "errors").read_text()
    assert "Traceback" not in logged and "Warning" not in logged, logged
