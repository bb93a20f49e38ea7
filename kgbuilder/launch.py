"""Starts the SPARQL endpoint and the dashboard, each on the loopback interface alone."""

import os
import socket
import subprocess
import sys
import time
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ontology.errors import MetaphorKGError
from ontology.sparql.messages import Answer, Request

HOST = "127.0.0.1"
# Left to itself, Streamlit binds every interface, looks up its public address and sends statistics.
_STREAMLIT = {
    "server.address": HOST,
    "browser.serverAddress": HOST,
    "browser.gatherUsageStats": "false",
    "server.headless": "true",
    "server.enableCORS": "true",
    "server.enableXsrfProtection": "true",
    "server.fileWatcherType": "none",
    "client.toolbarMode": "minimal",
    "client.disableDataExport": "true",  # its CSV would let a text run as a formula
    "client.showErrorLinks": "false",
    "logger.hideWelcomeMessage": "true",
    "logger.level": "warning",
    "server.maxUploadSize": "1000",
    "theme.light.primaryColor": "#a8324e",
    "theme.dark.primaryColor": "#d9607d",
}


def _listening(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except (OSError, OverflowError) as error:
        cause = f"Port {port} is in use, or not allowed."
        raise MetaphorKGError(cause, "Choose another with --port.") from error


def serve(ask: Callable[[Request], Answer], port: int, tell: Callable[[str], None]) -> None:
    import uvicorn

    from ontology.sparql.server import MAX_REQUEST, application

    config = uvicorn.Config(
        application(ask),
        http="h11",
        log_level="warning",
        h11_max_incomplete_event_size=MAX_REQUEST,
        timeout_graceful_shutdown=1,
    )
    with _listening(port) as listener:
        # asyncio sets this only on sockets that it made. Without it each answer waits 40 ms.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        tell(f"SPARQL endpoint: http://{HOST}:{listener.getsockname()[1]}/sparql (Ctrl+C stops it)")
        uvicorn.Server(config).run([listener])


def _free_port(wanted: int | None) -> int:
    if wanted is None:
        with suppress(MetaphorKGError):
            return _free_port(8501)
    with _listening(wanted or 0) as probe:
        return int(probe.getsockname()[1])


def dashboard(
    project: Path, port: int | None, tell: Callable[[str], None], *, browser: bool
) -> None:
    port = _free_port(port)
    options = [f"--{name}={value}" for name, value in _STREAMLIT.items()]
    options += [f"--server.port={port}", f"--server.allowedHosts={HOST}"]
    options += ["--server.allowedHosts=localhost"]
    command = [sys.executable, "-P", "-m", "dashboards", *options]
    environment = os.environ | {"METAPHORKG_PROJECT": str(project)}
    # It ends when its standard input closes, and so never outlives us.
    with subprocess.Popen(command, env=environment, stdin=subprocess.PIPE) as process:
        while process.poll() is None and not _accepts(port):
            time.sleep(0.1)
        if process.poll() is None:
            tell(f"Dashboard: http://{HOST}:{port} (Ctrl+C stops it)")
            if browser:
                webbrowser.open(f"http://{HOST}:{port}")
        if process.wait():
            raise MetaphorKGError("The dashboard stopped.", "Its own message is above.")


def _accepts(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0
