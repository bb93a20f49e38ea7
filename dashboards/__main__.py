"""Runs the dashboard under Streamlit, with the given options, until standard input closes."""

import os
import sys
import threading
from pathlib import Path

from streamlit.web import cli


def _follow_parent() -> None:
    while os.read(sys.stdin.fileno(), 1024):
        pass
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=_follow_parent, daemon=True).start()
    cli.main(["run", str(Path(__file__).with_name("app.py")), *sys.argv[1:]], "streamlit")
